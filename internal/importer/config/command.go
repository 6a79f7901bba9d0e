package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

var (
	comment      = regexp.MustCompile(`(?m)(?:^|\s)#.*`)
	continuation = regexp.MustCompile("[\\\\`^] *\n")
	// assignment is key=value. A comma ends the value, unless what follows is no assignment.
	assignment = regexp.MustCompile(`([\w-]+)[ \t]*=[ \t]*` +
		`("[^"\n]*"|'[^'\n]*'|(?:[^\s,"'=]|,[a-z-]+(?:[\s"']|$)|,[a-z-]+,)*)`)
)

// command reads command lines: the autoscaler's own, or those that set it up.
func (r *reader) command(text string) {
	text = continuation.ReplaceAllString(comment.ReplaceAllString(text, ""), " ")
	switch {
	case strings.Contains(text, "az aks ") || strings.Contains(text, "--cluster-autoscaler-profile"):
		for line := range strings.Lines(text) {
			r.azCommand(strings.Fields(line))
		}
	case strings.Contains(text, "helm install ") || strings.Contains(text, "helm upgrade "):
		r.helmCommand(strings.Fields(text))
	default:
		r.found, r.AllFlags = r.found+1, true
		r.commandLine(wordsOf([]*tree.Node{tree.Text(text)}, nil))
	}
}

// option is a flag of a command, with the words up to the next.
type option struct {
	name   string
	values []string
}

func optionsOf(words []string) []option {
	var all []option
	for _, w := range words {
		if strings.HasPrefix(w, "-") {
			name, value, hasValue := strings.Cut(w, "=")
			if all, w = append(all, option{name: strings.TrimLeft(name, "-")}), value; !hasValue {
				continue
			}
		}
		if len(all) > 0 {
			all[len(all)-1].values = append(all[len(all)-1].values, strings.Trim(w, `"'`))
		}
	}
	return all
}

// azCommand reads the profile. A command says what changes in a pool, and not what the pool is.
func (r *reader) azCommand(words []string) {
	for _, o := range optionsOf(words) {
		switch o.name {
		case "cluster-autoscaler-profile", "ca-profile":
			r.assignments(strings.Join(o.values, " "))
		case "kubernetes-version", "k":
			r.version(strings.Join(o.values, ""), ControlPlane)
		case "min-count", "max-count", "node-count", "node-vm-size":
			r.warn("the pools in its az commands are left out; %s gives them", showCluster)
			r.hint = notReadError("an az command for a pool", "the output of "+showCluster)
		}
	}
}

func (r *reader) helmCommand(words []string) {
	values := &tree.Node{Kind: tree.Map}
	for _, o := range optionsOf(words) {
		switch {
		case len(o.values) == 0:
		case o.name == "set" || o.name == "set-string":
			for _, m := range helmAssignment.FindAllStringSubmatch(o.values[0], -1) {
				setValue(values, strings.Trim(m[1], `"'`), tree.Text(strings.Trim(m[2], `"'`)))
			}
		case slices.Contains([]string{"f", "values", "set-file", "set-json"}, o.name):
			r.warn("what its helm command takes from other files is left out; " +
				"give those too, or the output of helm get values")
		}
	}
	if isChartValues(values) {
		r.document(values)
	}
}

var helmAssignment = regexp.MustCompile(`([^=,]+)=((?:\{[^}]*\}|\\,|[^,])*)`)

// assignments reads the profile as the CLI takes it, or the variables of an environment.
func (r *reader) assignments(text string) {
	const most = 10_000
	profile := &tree.Node{Kind: tree.Map}
	for i, line := range strings.Split(text, "\n") {
		for _, m := range assignment.FindAllStringSubmatch(comment.ReplaceAllString(line, ""), most) {
			value := tree.Text(strings.Trim(m[2], `"', `))
			value.Line = i + 1
			if r.at(value); m[1] != strings.ToUpper(m[1]) && len(profile.Items) < most {
				profile.Add(m[1], value)
			} else if r.variable(m[1], value.Text) {
				r.found++
			}
		}
	}
	if slices.ContainsFunc(profile.Items, func(item *tree.Node) bool { return profileFlag(item.Key) != "" }) {
		r.found++
		r.profile(profile)
	}
}
