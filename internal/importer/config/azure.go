package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// The limits on what the files say together.
const (
	MaxPools = 2000
	maxCount = 100_000
)

// Pool is what one file says of a pool. What it does not say is nil or empty.
type Pool struct {
	// Name is text of the file's: check it before showing it.
	Name                     string
	Min, Max, Count, MaxPods *int
	Size                     *Size
	Zones                    []int
	Spot, Deallocates        bool
	// Fixed says that autoscaling is off for it.
	Fixed bool
	File  File
}

func count(text string) *int {
	n, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || n < 0 || n > maxCount {
		return nil
	}
	return &n
}

func (r *reader) addPool(p Pool) {
	if r.found++; len(r.Pools) == 4*MaxPools {
		r.err = fmt.Errorf("its pools are %w of %d", ErrLimit, MaxPools)
	} else {
		p.File = r.file
		r.Pools = append(r.Pools, p)
	}
}

// cluster reads the rest of `az aks show`, or of a Terraform resource.
func (r *reader) cluster(n *tree.Node) {
	if n.Find("agentpoolprofiles", "autoscalerprofile", "defaultnodepool") == nil {
		return
	}
	r.Managed, r.found = true, r.found+1
	r.version(cmp.Or(n.Find("currentkubernetesversion").Value(), n.Find("kubernetesversion").Value()), ControlPlane)
}

// agentPool reads a pool of AKS as the CLI, ARM or Terraform spells it.
func (r *reader) agentPool(n *tree.Node) bool {
	name := n.Find("name").Value()
	if properties := n.Find("properties"); properties != nil {
		n = properties
	}
	if name == "" || n.Find("vmsize", "mincount", "maxcount", "enableautoscaling", "autoscalingenabled") == nil {
		return false
	}
	number := func(keys ...string) *int {
		value := n.Find(keys...)
		if value.Value() != "" && count(value.Value()) == nil {
			r.warn("a pool's %s is left out: it is not a number from 0 to %d", keys[0], maxCount)
		}
		return count(value.Value())
	}
	priority := strings.ToLower(n.Find("scalesetpriority", "priority").Value())
	if !slices.Contains([]string{"", "regular", "spot"}, priority) {
		r.warn("a pool's priority is left out: it is neither Regular nor Spot")
	}
	p := Pool{
		Name: name[strings.LastIndexByte(name, '/')+1:],
		Min:  number("mincount"), Max: number("maxcount"), Count: number("count", "nodecount"), MaxPods: number("maxpods"),
		Size:        parseSize(n.Find("vmsize").Value()),
		Spot:        priority == "spot",
		Deallocates: strings.EqualFold(n.Find("scalesetevictionpolicy", "evictionpolicy").Value(), "deallocate"),
	}
	scaling := n.Find("enableautoscaling", "autoscalingenabled")
	p.Fixed = strings.EqualFold(scaling.Value(), "false") || scaling != nil && scaling.Value() == "" && p.Max == nil
	for _, item := range n.Find("availabilityzones", "zones").Children() {
		if zone := count(item.Value()); zone != nil && 1 <= *zone && *zone <= scenarios.MaxZone && !slices.Contains(p.Zones, *zone) {
			p.Zones = append(p.Zones, *zone)
		}
	}
	if strings.EqualFold(n.Find("scaledownmode").Value(), "deallocate") {
		r.warn("a pool's scale-down mode is Deallocate, which only AKS's fork has; the scenario deletes its VMs")
	}
	r.Managed = true
	r.version(cmp.Or(n.Find("currentorchestratorversion").Value(), n.Find("orchestratorversion").Value()), NodePool)
	r.addPool(p)
	return true
}

// terraformKeys are those that Terraform has renamed.
var terraformKeys = map[string]string{
	"scaledownunneeded":       "scale-down-unneeded-time",
	"scaledownunready":        "scale-down-unready-time",
	"maxnodeprovisioningtime": "max-node-provision-time",
	"maxunreadynodes":         "ok-total-unready-count",
	"maxunreadypercentage":    "max-total-unready-percentage",
	"emptybulkdeletemax":      "max-empty-bulk-delete",
}

// profile reads the AKS profile, in any of its spellings.
func (r *reader) profile(n *tree.Node) bool {
	const whole = 10 // so many keys are the output of a command, not somebody's changes
	keys := 0
	for _, item := range n.Items {
		key := tree.FoldKey(item.Key)
		name := cmp.Or(profileKeys()[key], terraformKeys[key])
		if name == "" || strings.HasPrefix(item.Key, "-") {
			continue
		}
		if keys++; item.Value() != "" {
			r.keep(&r.Profile, release.CheckFlag, name, item.Value())
		}
	}
	if keys > 0 {
		r.Managed, r.AllFlags, r.found = true, r.AllFlags || keys >= whole, r.found+1
	}
	return keys > 0
}

// profileKeys maps each key, folded, to its flag.
var profileKeys = sync.OnceValue(func() map[string]string {
	keys := map[string]string{}
	idle := []string{"skip-nodes-with-local-storage", "skip-nodes-with-system-pods", "ignore-daemonsets-utilization"}
	for _, flag := range append(release.AKSKeys(), idle...) {
		keys[tree.FoldKey(flag)] = flag
	}
	return keys
})

// configFile reads azure.json.
func (r *reader) configFile(n *tree.Node) bool {
	modelled := func(item *tree.Node) bool {
		if !release.Modelled(item.Key) {
			return false
		}
		name, _ := release.CheckConfig(item.Key, "0") // or else it is a flag
		return name != ""
	}
	if n.Find("aadclientid", "vmtype", "usemanagedidentityextension") == nil && (n.Find("cloud") == nil || n.Find("subscriptionid") == nil) &&
		!slices.ContainsFunc(n.Items, modelled) {
		return false
	}
	r.ConfigFile, r.found = true, r.found+1
	r.vmType(n.Find("vmtype").Value())
	for _, item := range n.Items {
		if item.Value() != "" && release.Modelled(item.Key) {
			r.keep(&r.Config, release.CheckConfig, item.Key, item.Value())
		}
	}
	return true
}

// assignments reads Terraform, the profile as the CLI takes it, a command line, or variables.
func (r *reader) assignments(text string) {
	root, err := r.parseAssignments(text)
	if err != nil {
		r.err = err
		return
	}
	ownCommand := strings.Contains(text, "--cloud-provider") || strings.Contains(text, "--nodes=") || strings.HasPrefix(strings.TrimSpace(text), "--") && !strings.Contains(text, "-profile")
	if ownCommand {
		r.found, r.AllFlags = r.found+1, true
		r.commandLine(strings.Fields(text))
	}
	for _, item := range root.Items {
		if r.variable(item.Key, item.Value()) {
			r.found++
		}
	}
	if !ownCommand {
		r.visit(root)
	}
}
