package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/demand"
	"github.com/azscalesim/azscalesim/internal/importer/terraform"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// document reads a document in JSON or YAML, whose keys tell what it is. One that is
// none of these may hold one: as a list does, or a parent chart's values.
func (r *reader) document(n *tree.Node) {
	r.at(n)
	r.noteSecrets(n)
	r.shape(n)
}

func (r *reader) shape(n *tree.Node) {
	switch {
	case len(n.Items) == 0:
		return
	case terraform.IsPlan(n):
		r.resources(terraform.Planned(n))
		return
	case isObject(n):
		r.object(n)
		return
	case n.Get("apiVersion") != nil && n.Get("metadata") != nil && !isCluster(n):
		r.at(n)
		r.fail("an object of Kubernetes has no kind")
	case n.Key == "" && n.Get("duration") != nil && n.Get("pools") != nil:
		r.hint = fmt.Errorf("%w. It is a scenario already, which simrun run takes", ErrUnknown)
		return
	case isTemplate(n):
		r.template(n)
		return
	case demand.IsRangeQuery(n):
		curves, err := demand.ReadRangeQuery(n)
		r.Demand, r.err = append(r.Demand, curves...), err
	case isCluster(n):
		r.cluster(n)
	case isAgentPool(n):
		r.agentPoolAlone(n)
	case isScaleSet(n):
		r.scaleSet(n)
	case isChartValues(n):
		r.chartValues(n)
	case isAutoscaler(n):
		r.containers = append(r.containers, container{reader: *r, node: n})
	case isFlagList(n):
		r.commandLine(wordsOf(n.Items, nil))
	case n.Find("autoscalerstatus", "nodegroups") != nil && (n.Find("autoscalerstatus") != nil || hasHealth(n)):
		r.statusDocument(n)
	case isConfigFile(n):
		r.configFile(n)
	case slices.ContainsFunc(n.Items, func(item *tree.Node) bool { return profileFlag(item.Key) != "" }):
		r.profile(n)
	default:
		for _, item := range n.Items {
			r.entry(item)
		}
		return
	}
	r.found++
}

// entry reads a part of a document that is of no known kind.
func (r *reader) entry(n *tree.Node) {
	switch tree.FoldKey(n.Key) {
	case "annotations", "managedfields", "extraargs": // the first two repeat the rest, or an older state of it
	case "priorities", "status", "azure.json", "cloudconfig":
		r.dataEntry(n.Key, n)
	default:
		r.shape(n)
	}
}

func (r *reader) noteSecrets(n *tree.Node) {
	for part := range n.All {
		r.noteSecret(part.Key, part.Value())
		if name := part.Get("name"); name != nil {
			r.noteSecret(name.Text, part.Get("value").Value())
		}
	}
}

func isFlagList(n *tree.Node) bool {
	return n.Kind == tree.List && slices.ContainsFunc(n.Items, func(item *tree.Node) bool {
		name, _, _ := strings.Cut(item.Text, "=")
		return (strings.HasPrefix(name, "--scale-down-") || name == "--scan-interval") && release.Modelled(name)
	})
}
