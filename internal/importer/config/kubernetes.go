package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// container reads the autoscaler's, in whatever kind of object it stands.
func (r *reader) container(n *tree.Node) bool {
	image, command, args := n.Find("image"), n.Find("command"), n.Find("args")
	if image.Value() == "" && command == nil && args == nil {
		return false
	}
	var words []string
	for _, item := range slices.Concat(command.Children(), args.Children()) {
		words = append(words, strings.Fields(expand(item.Text, n.Find("env")))...) // a shell may get them all in one
	}
	name, tag, _ := strings.Cut(image.Value()[strings.LastIndexByte(image.Value(), '/')+1:], ":")
	own := func(word string) bool {
		return strings.HasSuffix(word, "cluster-autoscaler") && !strings.HasPrefix(word, "-") || strings.HasPrefix(word, "--nodes=") || strings.HasPrefix(word, "--node-group-auto-discovery")
	}
	if !strings.Contains(name, "cluster-autoscaler") && n.Find("name").Value() != "cluster-autoscaler" && !slices.ContainsFunc(words, own) {
		return false
	}
	probe := n.Find("livenessprobe") != nil
	r.found, r.AllFlags, r.Probe = r.found+1, true, &probe
	r.version(tag, Autoscaler)
	r.commandLine(words)
	r.variables(n.Find("env"))
	if len(n.Find("envfrom").Children()) > 0 {
		r.warn("envFrom may set variables that this file does not show")
	}
	return true
}

var reference = regexp.MustCompile(`\$\$|\$\(\w{1,100}\)`)

// expand fills in $(NAME) from the container's variables, as the kubelet does.
func expand(text string, env *tree.Node) string {
	const most = 200 // variables, and bytes in each
	variables := env.Children()
	return reference.ReplaceAllStringFunc(text, func(name string) string {
		for _, v := range slices.Backward(variables[:min(len(variables), most)]) {
			if value := v.Find("value"); "$("+v.Find("name").Value()+")" == name && value != nil && len(value.Value()) <= most {
				return value.Value()
			}
		}
		return name
	})
}

func (r *reader) commandLine(words []string) {
	const most = 5000
	if len(words) > most {
		r.err = fmt.Errorf("the words of its command line are %w of %d", ErrLimit, most)
		return
	}
	for i, word := range words {
		name, value, hasValue := strings.Cut(strings.Trim(word, `"'`), "=")
		if !strings.HasPrefix(name, "-") || strings.Trim(name, "-") == "" || name == "-c" {
			continue
		}
		// Only a flag that is no switch takes the next word.
		if _, err := release.CheckFlag(name, "true"); !hasValue {
			if value = "true"; (err != nil || !release.Modelled(name)) && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				value = words[i+1]
			}
		}
		r.flag(name, strings.Trim(value, `"'`))
	}
}

func (r *reader) flag(typed, value string) {
	const mostUnknown = 200
	if r.unknownFlags >= mostUnknown { // each takes a search for a name like it
		return
	}
	if !r.keep(&r.Flags, release.CheckFlag, typed, value) {
		r.unknownFlags++
		if near := suggest.Nearest(strings.TrimLeft(typed, "-"), release.FlagNames()); release.Modelled(near) {
			r.warn("a flag that no release has is left out; did you mean %s?", near)
		}
		return
	}
	switch name, _ := release.CheckFlag(typed, value); {
	case name == "nodes":
		for spec := range strings.FieldsSeq(value) {
			r.nodeGroup(spec)
		}
	case name == "cloud-config":
		r.ConfigFile = r.ConfigFile || value != ""
	case name == "cloud-provider" && !strings.EqualFold(value, "azure"):
		r.warn("its cloud provider is not azure; the scenario uses Azure's scale sets all the same")
	case name == "node-group-auto-discovery":
		r.warn("pools are found by their tags, which hold their min and max; this file does not show them")
	case release.Unmodelled(name, value):
		r.warn("flag %s is left out: it can bear on sizes, but is not modelled", name)
	}
}

func (r *reader) nodeGroup(spec string) {
	parts := strings.SplitN(spec, ":", 3)
	if len(parts) == 3 && count(parts[0]) != nil && count(parts[1]) != nil {
		r.addPool(Pool{Name: parts[2], Min: count(parts[0]), Max: count(parts[1])})
	} else {
		r.warn("a value of --nodes is left out: it is not min:max:name")
	}
}

// variables reads a container's list, or Helm's map.
func (r *reader) variables(n *tree.Node) {
	for _, item := range n.Children() {
		name, value := cmp.Or(item.Key, item.Find("name").Value()), cmp.Or(item.Value(), item.Find("value").Value())
		if _, modelled := release.KeyOfVariable(name); modelled && item.Find("valuefrom") != nil {
			r.warn("%s is left out: its value comes from another object", name)
		}
		r.variable(name, value)
	}
}

func (r *reader) variable(name, value string) (known bool) {
	r.noteSecret(name, value)
	if name == "ARM_VM_TYPE" {
		r.vmType(value)
	}
	key, known := release.KeyOfVariable(name)
	if known && value != "" {
		r.keep(&r.Environment, release.CheckConfig, key, value)
	}
	return known
}

func (r *reader) vmType(value string) {
	if value != "" && !strings.EqualFold(value, "vmss") {
		r.warn("its VM type is not vmss; the scenario uses scale sets all the same")
	}
}

// helm reads the values of upstream's chart.
func (r *reader) helm(n *tree.Node) bool {
	ownImage := strings.Contains(n.Find("image").Find("repository").Value(), "cluster-autoscaler")
	if !ownImage && n.Find("autoscalinggroups", "autodiscovery", "expanderpriorities", "azurevmtype", "azureenableforcedelete", "azureenablevmssetag", "azureclientid") == nil &&
		!strings.EqualFold(n.Find("cloudprovider").Value(), "azure") && !hasFlags(n.Find("extraargs")) && !hasVariables(n.Find("extraenv")) {
		return false
	}
	probe := true
	r.found, r.AllFlags, r.Probe = r.found+1, true, &probe
	r.version(cmp.Or(n.Find("image").Find("tag").Value(), n.Find("image.tag").Value()), Autoscaler)
	if provider := n.Find("cloudprovider").Value(); provider != "" {
		r.flag("cloud-provider", provider)
	}
	for _, group := range n.Find("autoscalinggroups").Children() {
		r.addPool(Pool{Name: group.Find("name").Value(), Min: count(group.Find("minsize").Value()), Max: count(group.Find("maxsize").Value())})
	}
	if n.Find("autodiscovery").Find("clustername").Value() != "" && len(n.Find("autoscalinggroups").Children()) == 0 {
		r.flag("node-group-auto-discovery", "")
	}
	r.vmType(n.Find("azurevmtype").Value())
	r.variable("AZURE_ENABLE_FORCE_DELETE", n.Find("azureenableforcedelete").Value())
	r.variable("AZURE_ENABLE_VMSS_ETAG", n.Find("azureenablevmssetag").Value())
	r.variables(n.Find("extraenv"))
	args := n.Find("extraargs")
	if text := args.Value(); strings.HasPrefix(text, "{") {
		if parsed, err := r.parseJSON(text); err == nil && len(parsed.Items) > 0 {
			args = parsed.Items[0]
		}
	}
	for _, arg := range args.Children() {
		// The chart drops a suffix, which lets a flag be given twice.
		if name, _, _ := strings.Cut(arg.Key, "_"); name == "" {
			r.commandLine(strings.Fields(arg.Text))
		} else {
			r.flag(name, cmp.Or(arg.Value(), "true"))
		}
	}
	return true
}

func hasFlags(n *tree.Node) bool {
	return strings.HasPrefix(n.Value(), "{") || slices.ContainsFunc(n.Children(), func(arg *tree.Node) bool {
		name, _, _ := strings.Cut(arg.Key, "_")
		return release.Modelled(name) || name == "v"
	})
}

func hasVariables(n *tree.Node) bool {
	return slices.ContainsFunc(n.Children(), func(v *tree.Node) bool { _, known := release.KeyOfVariable(v.Key); return known })
}

// embedded reads a file that a ConfigMap or a Secret holds.
func (r *reader) embedded(text string) {
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		text = string(decoded)
	}
	if err := r.parser.Count(len(text)+MaxBytes/16, 0); err != nil { // which also bounds how deep they can be
		r.err = err
		return
	}
	_ = r.document(text) // the object may hold something else under such a key
}

func (r *reader) priorities(n *tree.Node) {
	const most, longest = 1000, 200
	if parsed, err := r.parseYAML(n.Text); n.Text != "" && err == nil && len(parsed.Items) > 0 {
		n = parsed.Items[0]
	} else if n.Text != "" {
		r.warn("the expander's priorities are left out: they are not valid YAML, or past a limit")
	}
	for _, level := range n.Items {
		rank, err := strconv.ParseInt(level.Key, 10, 32)
		if err != nil {
			continue
		}
		r.found++
		for _, item := range level.Items {
			pattern, err := regexp.Compile(item.Text[:min(len(item.Text), longest)])
			if err != nil || len(item.Text) > longest || len(r.Priorities) == most || strings.Contains(item.Text, "00}") {
				r.warn("a pattern of priority %d is left out: it is no regular expression, or past a limit", rank)
				continue
			}
			r.Priorities = append(r.Priorities, Priority{int(rank), pattern})
		}
	}
}

// status reads a node group of the status ConfigMap, as it is from 1.30 on.
func (r *reader) status(n *tree.Node) bool {
	if n.Find("autoscalerstatus") != nil {
		r.found++
	}
	health := n.Find("health")
	target := count(health.Find("cloudprovidertarget").Value())
	if target == nil {
		return false
	}
	r.addPool(Pool{Name: n.Find("name").Value(), Count: target, Min: count(health.Find("minsize").Value()), Max: count(health.Find("maxsize").Value())})
	return true
}

var groupStatus = regexp.MustCompile(`Name:\s+(\S+)\s+Health:.*cloudProviderTarget=(\d+) \(minSize=(\d+), maxSize=(\d+)\)`)

// statusText reads the status ConfigMap as it was before.
func (r *reader) statusText(text string) {
	if !strings.Contains(text, "Cluster-autoscaler status at") && !strings.Contains(text, "cloudProviderTarget=") {
		return
	}
	r.found++
	for _, m := range groupStatus.FindAllStringSubmatch(text, MaxPools+1) {
		r.addPool(Pool{Name: m[1], Count: count(m[2]), Min: count(m[3]), Max: count(m[4])})
	}
}
