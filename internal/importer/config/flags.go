package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// WouldNotStart ends the message for a setting that the autoscaler refuses.
const WouldNotStart = "so the real autoscaler would not start"

// A table is the flags or the config keys.
type table func(name, value string) (string, error)

// valid returns a modelled setting as the scenario takes it. It tells of one that is not to be had, or is wrong.
func (r *reader) valid(check table, name, value, consequence string) (Setting, bool) {
	const longest = 200
	if why := unresolved(value); why != "" {
		r.warn("%s is left out: %s", name, why)
		return Setting{}, false
	}
	// No valid value has capitals, and a tool may have written a whole number as 120.0.
	value = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value)), ".0")
	_, err := check(name, value)
	_, errWithUnit := check(name, value+"s")
	switch {
	case err == nil && len(value) <= longest:
		return Setting{name, value, r.file, r.isLog}, true
	case r.isLog:
		r.warn("%s is left out: its value is not one that the autoscaler takes", name)
	case errWithUnit == nil && strings.Trim(value, "0123456789.") == "":
		r.fail("%s is a time, and lacks a unit as in 30s, %s", name, consequence)
	default:
		r.fail("the value of %s is not valid, %s", name, consequence)
	}
	return Setting{}, false
}

func (r *reader) commandLine(words []word) {
	const most = 5000
	if len(words) > most {
		r.fail("the words of its command line are %v of %d", ErrLimit, most)
		return
	}
	// What a shell or a wrapper takes comes before the program's name, and its pipes after the flags.
	words = words[slices.IndexFunc(words, func(w word) bool { return isProgram(w.text) })+1:]
	if end := slices.IndexFunc(words, func(w word) bool { return strings.ContainsAny(w.text[:1], "|&;") }); end >= 0 {
		words = words[:end]
	}
	for i, w := range words {
		name, value, hasValue := strings.Cut(strings.Trim(w.text, `"'`), "=")
		r.line = cmp.Or(w.line, r.line)
		if why := unresolved(name); why != "" {
			r.warn("an argument is left out: %s", why)
			continue
		}
		if !strings.HasPrefix(name, "-") || strings.Trim(name, "-0123456789") == "" || name == "-c" {
			continue
		}
		// Only a flag that is no switch takes the next word.
		if _, err := release.CheckFlag(name, "true"); !hasValue {
			takesValue := err != nil || !release.Modelled(name)
			if value = "true"; takesValue && i+1 < len(words) && !strings.HasPrefix(words[i+1].text, "--") {
				value = words[i+1].text
			}
		}
		r.flag(name, strings.Trim(value, `"'`))
	}
}

func isProgram(word string) bool {
	return strings.HasSuffix(word, "cluster-autoscaler") && !strings.HasPrefix(word, "-") &&
		(strings.Contains(word, "/") || word == "cluster-autoscaler")
}

// A word is one of a command line.
type word struct {
	text string
	line int
}

// wordsOf splits arguments, as a shell may get them all in one.
func wordsOf(arguments []*tree.Node, variables map[string]string) []word {
	var words []word
	for _, n := range arguments {
		text := reference.ReplaceAllStringFunc(n.Text, func(name string) string {
			return cmp.Or(variables[strings.Trim(name, "$(){}")], name)
		})
		for field := range strings.FieldsSeq(text) {
			words = append(words, word{field, n.Line})
		}
	}
	return words
}

// reference is a variable as the kubelet or a shell fills it in.
var reference = regexp.MustCompile(`\$\$|\$\(\w{1,100}\)|\$\{\w{1,100}\}`)

func (r *reader) flag(typed, value string) {
	const most, longest = 5000, 200
	if len(r.Passed) == most {
		return
	}
	name, _ := release.CheckFlag(typed[:min(len(typed), longest)], value)
	passed := Setting{Name: cmp.Or(name, shown(strings.TrimLeft(typed, "-"))), File: r.file}
	switch {
	case name == "" && r.isLog:
		r.warn("flags that no known release has are left out")
	case name == "nodes":
		for spec := range strings.FieldsSeq(strings.Trim(value, "[]")) {
			r.nodeGroup(spec)
		}
	case name == "cloud-config":
		r.ConfigFile = r.ConfigFile || value != ""
	case name == "cloud-provider" && !strings.EqualFold(value, "azure"):
		r.warn("its cloud provider is not azure; the scenario uses Azure's scale sets all the same")
	case name == "node-group-auto-discovery" && strings.Trim(value, "[]") != "":
		r.warn("pools are found by their tags, which hold their min and max; az vmss list -o json gives those")
	case release.Modelled(name):
		if s, ok := r.valid(release.CheckFlag, name, value, WouldNotStart); ok {
			r.Flags, passed.Value = append(r.Flags, s), s.Value
		}
	case release.Unmodelled(name, value):
		r.warn("flag %s is left out: it can bear on sizes, but is not modelled", name)
	}
	if !r.isLog {
		r.Passed, r.SelfHosted = append(r.Passed, passed), r.SelfHosted || name == "nodes" || name == "cloud-provider"
	}
}

// Refusal says why a release would not start with a flag that was passed, or returns "".
func (s Setting) Refusal(r *release.Release) string {
	if name, _ := release.CheckFlag(s.Name, ""); name != "" {
		return r.Refuses(name, s.Value)
	}
	if near := suggest.Nearest(s.Name, release.FlagNames()); near != "" {
		return "no known release has the flag " + s.Name + " (did you mean " + near + "?)"
	}
	return "no known release has the flag " + s.Name
}

var nodesSpec = regexp.MustCompile(`^(\d+):(\d+):(.+)$`)

func (r *reader) nodeGroup(spec string) {
	m := nodesSpec.FindStringSubmatch(spec)
	switch why := unresolved(spec); {
	case why != "":
		r.fail("a value of --nodes cannot be worked out: %s", why)
	case m == nil && r.isLog:
	case m == nil || count(m[1]) == nil || count(m[2]) == nil:
		r.fail("a value of --nodes is not min:max:name, %s", WouldNotStart)
	case *count(m[1]) > *count(m[2]):
		r.fail("a value of --nodes has a min of %s above its max of %s, %s", m[1], m[2], WouldNotStart)
	default:
		r.addPool(Pool{Name: m[3], Min: count(m[1]), Max: count(m[2]), Scaling: OwnAutoscaler})
	}
}

// variable reads one of the autoscaler's environment, and reports whether it bears on the model.
func (r *reader) variable(name, value string) (known bool) {
	r.noteSecret(name, value)
	key, known := release.KeyOfVariable(name)
	switch {
	case name == "ARM_VM_TYPE":
		r.vmType(value)
	case unmodelledVariable.MatchString(name) && value != "" && !strings.EqualFold(value, "false"):
		r.warn("%s is left out: it can bear on sizes, but is not modelled", name)
	case known && value != "":
		if s, ok := r.valid(release.CheckConfig, key, value, WouldNotStart); ok {
			r.Environment = append(r.Environment, s)
		}
	}
	return known
}

var unmodelledVariable = regexp.MustCompile(`^AZURE_ENABLE_(?:VMSS_FLEX(?:_NODES)?|VMS_AGENT_POOLS?)$`)

func (r *reader) vmType(value string) {
	if slices.Contains([]string{"standard", "aks", "acs", "vmssflex"}, strings.ToLower(value)) {
		r.warn("its VM type is not vmss; the scenario uses scale sets all the same")
	}
}

func modelledKey(typed string) string {
	if !release.Modelled(typed) {
		return ""
	}
	name, _ := release.CheckConfig(typed, "0") // or else it is a flag
	return name
}

func isConfigFile(n *tree.Node) bool {
	return n.Find("aadclientid", "vmtype", "usemanagedidentityextension") != nil ||
		n.Find("cloud") != nil && n.Find("subscriptionid") != nil ||
		slices.ContainsFunc(n.Items, func(item *tree.Node) bool { return modelledKey(item.Key) != "" })
}

// configFile reads azure.json.
func (r *reader) configFile(n *tree.Node) {
	r.ConfigFile = true
	r.vmType(n.Find("vmtype").Value())
	for _, item := range n.Items {
		isSet := len(item.Items) > 0 || item.Value() == "true"
		if name := modelledKey(item.Key); name != "" && r.at(item) != "" {
			if s, ok := r.valid(release.CheckConfig, name, item.Value(), WouldNotStart); ok {
				r.Config = append(r.Config, s)
			}
		} else if isSet && release.UnmodelledKey(item.Key) {
			r.warn("%s is left out: it can bear on sizes, but is not modelled", item.Key)
		}
	}
}
