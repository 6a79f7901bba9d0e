package config

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

var (
	armExpression = regexp.MustCompile(`^\[\w+\(.*\]$`)
	armReference  = regexp.MustCompile(`^\[(parameters|variables)\('([^']+)'\)\]$`)
)

func isTemplate(n *tree.Node) bool { return n.Get("resources") != nil && n.Get("$schema") != nil }

// template reads an ARM template as far as its values are written out, or are a parameter's default or a variable.
func (r *reader) template(n *tree.Node) {
	r.hint = notReadError("an ARM template with no cluster written out in it", "the output of "+showCluster)
	for part := range n.Get("resources").All {
		m := armReference.FindStringSubmatch(part.Text)
		if m == nil {
			continue
		}
		value := n.Get(m[1]).Get(m[2])
		if m[1] == "parameters" {
			value = value.Get("defaultValue")
		}
		if value != nil && !holdsReference(value) {
			if err := r.parser.Count(value.Size()*32, 0); err != nil {
				r.err = err
				return
			}
			part.Become(value)
			if m[1] == "parameters" {
				r.warn("the template's parameters are taken to have their defaults")
			}
		}
	}
	for _, resource := range n.Get("resources").Items {
		switch resourceType := strings.ToLower(resource.Get("type").Value()); {
		case strings.HasSuffix(resourceType, "/managedclusters"), strings.HasSuffix(resourceType, "/agentpools"):
			if n := resource.Find("copy", "condition"); n != nil {
				r.at(n)
				r.fail("a resource with a copy or a condition cannot be worked out; give the output of %s", showCluster)
			}
			r.shape(resource)
		case strings.HasSuffix(resourceType, "/deployments"):
			r.shape(cmp.Or(propertiesOf(resource).Get("template"), &tree.Node{}))
		}
	}
}

func holdsReference(n *tree.Node) bool {
	for part := range n.All {
		if armReference.MatchString(part.Text) {
			return true
		}
	}
	return false
}
