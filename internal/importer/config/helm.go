package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

const chartName = "cluster-autoscaler"

// isChartValues reports whether n has values of upstream's chart.
func isChartValues(n *tree.Node) bool {
	repository := n.Get("image").Get("repository").Value()
	switch {
	case strings.Contains(repository, chartName), find(n, ownValues...) != nil,
		n.Get("cloudProvider").Value() == "azure", n.Get("autoDiscovery").Get("clusterName") != nil:
		return true
	case repository != "":
		return false
	case n.Key == "" && len(n.Items) == 1 && n.Get("image").Get("tag") != nil: // a file that only sets the release
		return true
	}
	extras := slices.Concat(n.Get("extraArgs").Children(), n.Get("customArgs").Children(), n.Get("extraEnv").Children())
	return slices.ContainsFunc(extras, func(item *tree.Node) bool {
		name, _, _ := strings.Cut(cmp.Or(item.Key, item.Text), "=")
		_, isVariable := release.KeyOfVariable(name)
		name, _, _ = strings.Cut(name, "_")
		flag, _ := release.CheckFlag(name, "")
		// Many programs have some of the flags, so a part of a larger file needs one of the autoscaler's own.
		isOwn := release.Modelled(flag) && !strings.HasPrefix(flag, "leader-elect")
		return isVariable || isOwn || flag != "" && n.Key == ""
	})
}

// ownValues are those that no other chart is likely to have.
var ownValues = []string{
	"autoscalingGroups", "expanderPriorities", "azureVMType", "azureEnableForceDelete", "azureEnableVMSSEtag",
	"azureClientID",
}

// chartValues reads values once the ConfigMaps that they may name have been.
func (r *reader) chartValues(n *tree.Node) { r.claim(owner{}, func(r *reader) { r.render(n) }) }

// render follows the chart's template of the Deployment.
func (r *reader) render(n *tree.Node) {
	probe := true
	r.SelfHosted, r.AllFlags, r.Probe = true, true, &probe
	r.noteSecrets(n)
	r.version(cmp.Or(n.Get("image").Get("tag").Value(), n.Get("image.tag").Value()), Autoscaler)
	if n.Get("replicaCount").Value() == "0" {
		r.warn("its autoscaler has no replicas; the scenario runs one all the same")
	}
	if provider := r.at(n.Get("cloudProvider")); provider != "" {
		r.flag("cloud-provider", provider)
	}
	r.chartGroups(n)
	if name := n.Get("autoDiscovery").Get("clusterName").Value(); name != "" {
		r.flag("node-group-auto-discovery", name)
	}
	r.vmType(n.Get("azureVMType").Value())
	variables := r.environment(r.chartVariables(n))
	// The template takes the keys in order, and drops a suffix, which lets a flag be given twice.
	args := slices.Clone(r.listOf(n, "extraArgs", r.warn))
	slices.SortStableFunc(args, func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
	var words []word
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Key, "_")
		switch {
		case name == "":
			words = append(words, wordsOf([]*tree.Node{arg}, variables)...)
		case arg.Kind == tree.Null:
			words = append(words, word{"--" + name, arg.Line})
		default:
			first := wordsOf([]*tree.Node{{Text: "--" + name + "=" + arg.Value(), Line: arg.Line}}, variables)[0]
			words = append(words, first)
		}
	}
	r.commandLine(append(words, wordsOf(r.listOf(n, "customArgs", r.warn), variables)...))
	if priorities := n.Get("expanderPriorities"); priorities.Value() != "" || len(priorities.Children()) > 0 {
		r.priorities(priorities)
	}
}

// chartGroups reads the pools. As in Helm, the list replaces that of an earlier file.
func (r *reader) chartGroups(values *tree.Node) {
	first := len(r.Pools)
	for _, group := range r.listOf(values, "autoscalingGroups", r.fail) {
		r.at(group)
		spec := group.Get("minSize").Value() + ":" + group.Get("maxSize").Value() + ":" + group.Get("name").Value()
		r.nodeGroup(cmp.Or(group.Value(), spec))
	}
	added := slices.Clone(r.Pools[first:])
	r.Pools = slices.DeleteFunc(r.Pools[:first], func(old Pool) bool {
		isKept := len(added) == 0 || slices.ContainsFunc(added, func(p Pool) bool { return p.Name == old.Name })
		if old.ofChart && !isKept {
			r.warn("pool %s is left out: its autoscalingGroups replace those of an earlier file", shown(old.Name))
		}
		return old.ofChart && !isKept
	})
	for _, p := range added {
		p.ofChart = true
		r.Pools = append(r.Pools, p)
	}
}

// listOf returns the items of a value, and tells if they are not to be had.
func (r *reader) listOf(values *tree.Node, key string, tell func(string, ...any)) []*tree.Node {
	n := values.Get(key)
	if why := unresolved(r.at(n)); why != "" {
		tell("%s cannot be worked out: %s", key, why)
		return nil
	}
	return r.within(n, key).Children()
}

func (r *reader) chartVariables(n *tree.Node) []variable {
	env := slices.Concat(r.allOf("Secret", n.Get("envFromSecret").Value()),
		r.allOf("ConfigMap", n.Get("envFromConfigMap").Value()))
	for _, v := range [][2]string{
		{"AZURE_ENABLE_FORCE_DELETE", "azureEnableForceDelete"}, {"AZURE_ENABLE_VMSS_ETAG", "azureEnableVMSSEtag"},
	} {
		if value := n.Get(v[1]); value != nil {
			env = append(env, variable{v[0], value.Value(), value.Line})
		}
	}
	for _, item := range r.listOf(n, "extraEnv", r.warn) {
		value := cmp.Or(item.Value(), item.Get("value").Value())
		env = append(env, variable{cmp.Or(item.Key, item.Name()), value, item.Line})
	}
	for _, kind := range []string{"ConfigMap", "Secret"} {
		for _, item := range r.listOf(n, "extraEnv"+kind+"s", r.warn) {
			env = append(env, variable{item.Key, cmp.Or(r.keyOf(kind, item), elsewhere), item.Line})
		}
	}
	return env
}

// A helmRelease gathers the values that Argo CD, Flux or Terraform hands to a chart.
type helmRelease struct {
	*reader
	values *tree.Node
}

// helmRelease claims a release, if it is of the autoscaler's chart or has its values.
func (r *reader) helmRelease(o owner, chart string, gather func(helmRelease)) {
	if !strings.Contains(chart, chartName) {
		// What goes wrong with the values of some other chart is not to be told.
		other := helmRelease{(&Setup{data: r.data}).reader(0), &tree.Node{Kind: tree.Map}}
		if gather(other); other.values.Find("autoscalinggroups", "azurevmtype", tree.FoldKey(chartName)) == nil {
			return
		}
	}
	r.found++
	r.claim(o, func(r *reader) {
		h := helmRelease{r, &tree.Node{Kind: tree.Map}}
		gather(h)
		r.render(cmp.Or(h.values.Get(chartName), h.values))
	})
}

// merge lays values, or a text that holds them, over those so far.
func (h helmRelease) merge(n *tree.Node) {
	if why := unresolved(h.at(n)); why != "" && !strings.Contains(n.Text, ":") {
		h.fail("its values cannot be worked out: %s", why)
	} else if n = h.within(n, "values"); n != nil {
		mergeValues(h.values, n)
	}
}

// mergeValues is Helm's merge: that of two maps goes deep, and anything else replaces.
func mergeValues(into, over *tree.Node) {
	for _, item := range over.Items {
		if into.Get(item.Key) == nil {
			into.Add(item.Key, &tree.Node{Kind: item.Kind})
		}
		old := into.Get(item.Key)
		if old.Line = item.Line; old.Kind == tree.Map && item.Kind == tree.Map {
			mergeValues(old, item)
		} else {
			old.Become(item)
		}
	}
}

// pathStep is a key, in which a backslash protects a dot, or an index.
var pathStep = regexp.MustCompile(`\[(\d{1,3})\]|((?:\\.|[^.\[\\])+)`)

// setValue is Helm's --set.
func setValue(n *tree.Node, path string, value *tree.Node) {
	for _, step := range pathStep.FindAllStringSubmatch(path, maxDepth) {
		if i, err := strconv.Atoi(step[1]); err == nil {
			if n.Kind != tree.List {
				n.Become(&tree.Node{Kind: tree.List})
			}
			for len(n.Items) <= i {
				n.Items = append(n.Items, &tree.Node{Line: value.Line})
			}
			n = n.Items[i]
			continue
		}
		if n.Kind != tree.Map {
			n.Become(&tree.Node{Kind: tree.Map})
		}
		key := strings.ReplaceAll(step[2], `\`, "")
		if n.Get(key) == nil {
			n.Add(key, &tree.Node{Line: value.Line})
		}
		n = n.Get(key)
	}
	switch text := value.Value(); {
	case text == "null":
		n.Become(&tree.Node{})
	case strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && !strings.HasPrefix(text, "{{"):
		n.Become(&tree.Node{Kind: tree.List})
		for item := range strings.SplitSeq(text[1:len(text)-1], ",") {
			n.Items = append(n.Items, tree.Text(item))
		}
	case value.Kind == tree.Scalar:
		n.Become(tree.Text(strings.ReplaceAll(value.Text, `\,`, ",")))
	default:
		n.Become(value)
	}
}

// set applies a list of names and values.
func (h helmRelease) set(list *tree.Node) {
	for _, item := range append([]*tree.Node{list}, list.Children()...) {
		why := unresolved(cmp.Or(item.Value(), item.Get("name").Value()))
		switch value := item.Get("value"); {
		case why != "":
			h.at(item)
			h.fail("the values that it sets cannot be worked out: %s", why)
		case value != nil:
			setValue(h.values, item.Get("name").Value(), value)
		}
	}
}

func ownerOf(object *tree.Node) owner {
	metadata := object.Get("metadata")
	return owner{sort: autoscalers, group: metadata.Get("namespace").Value(), name: metadata.Get("name").Value()}
}

// argo reads an Application of Argo CD. Its parameters outrank valuesObject, which replaces values.
func (r *reader) argo(n *tree.Node) {
	spec := cmp.Or(n.Get("spec").Get("template").Get("spec"), n.Get("spec"))
	for _, source := range append([]*tree.Node{spec.Get("source")}, spec.Get("sources").Children()...) {
		helm := source.Get("helm")
		r.helmRelease(ownerOf(n), source.Get("chart").Value()+source.Get("path").Value(), func(h helmRelease) {
			h.merge(cmp.Or(helm.Get("valuesObject"), helm.Get("values")))
			h.set(helm.Get("parameters"))
			if len(helm.Get("valueFiles").Children()) > 0 {
				h.warn("its valueFiles are left out, unless they are given too")
			}
		})
	}
}

// flux reads a HelmRelease of Flux, or a HelmChart of k3s.
func (r *reader) flux(n *tree.Node) {
	spec := n.Get("spec")
	named := spec.Get("chart")
	chart := cmp.Or(named.Get("spec").Get("chart").Value(), named.Value(), named.Get("name").Value(),
		spec.Get("chartRef").Get("name").Value(), ownerOf(n).name)
	r.helmRelease(ownerOf(n), chart, func(h helmRelease) {
		targets := map[string]*tree.Node{}
		for _, from := range spec.Get("valuesFrom").Children() {
			kind, name := from.Get("kind").Value(), from.Get("name").Value()
			text, found := h.data[dataKey{kind, name, cmp.Or(from.Get("valuesKey").Value(), "values.yaml")}]
			switch path := from.Get("targetPath").Value(); {
			case path != "":
				targets[path] = tree.Text(cmp.Or(text, elsewhere))
			case found:
				h.merge(tree.Text(text))
			default:
				h.warn("its values from the %s %s are left out, as no file has it", shown(strings.ToLower(kind)),
					shown(name))
			}
		}
		h.merge(cmp.Or(spec.Get("values"), spec.Get("valuesContent")))
		for _, path := range slices.Sorted(maps.Keys(targets)) {
			setValue(h.values, path, targets[path])
		}
	})
}
