package apiserver

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A selector is the tests that an object must pass to be in a list or a watch.
type selector []func(*object) bool

func (s selector) has(o *object) bool {
	return o != nil && !slices.ContainsFunc(s, func(test func(*object) bool) bool { return !test(o) })
}

var (
	// terms splits at the commas outside parentheses.
	terms     = regexp.MustCompile(`(?:[^,(]|\([^)]*\)?)+`)
	fieldTerm = regexp.MustCompile(`^([\w.]+)(==?|!=)(.*)$`)
	labelTerm = regexp.MustCompile(
		`^\s*(?:(!?)([\w./-]+)|([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([\w.,\s-]*)\)))\s*$`)
)

func parseSelector(r *resource, namespace string, query url.Values) (s selector, refused *reply) {
	if namespace != "" {
		s = append(s, func(o *object) bool { return o.Namespace == namespace })
	}
	for _, term := range terms.FindAllString(query.Get("fieldSelector"), -1) {
		m := fieldTerm.FindStringSubmatch(term)
		if m == nil {
			return nil, failure(http.StatusBadRequest, "BadRequest", "%.80q is no field selector", term)
		}
		field := r.field(m[1])
		if field == nil {
			return nil, failure(http.StatusBadRequest, "BadRequest", "field label not supported: %.80s", m[1])
		}
		s = append(s, func(o *object) bool { return (field(o) == m[3]) != (m[2] == "!=") })
	}
	for _, term := range terms.FindAllString(query.Get("labelSelector"), -1) {
		m := labelTerm.FindStringSubmatch(term)
		if m == nil {
			return nil, failure(http.StatusBadRequest, "BadRequest", "%.80q is no label selector", term)
		}
		key, negated := m[2]+m[3], m[1] == "!" || m[4] == "!=" || m[6] == "notin"
		values := strings.Split(strings.Join(strings.Fields(m[5]+m[7]), ""), ",")
		s = append(s, func(o *object) bool {
			value, found := o.Labels[key]
			return (found && (m[2] != "" || slices.Contains(values, value))) != negated
		})
	}
	return s, nil
}

// field returns how to read a field that can be selected by, or nil.
func (r *resource) field(name string) func(*object) string {
	switch {
	case name == "metadata.name":
		return func(o *object) string { return o.Name }
	case name == "metadata.namespace":
		return func(o *object) string { return o.Namespace }
	case name == "spec.nodeName" && r.name == "pods":
		return func(o *object) string { return o.nodeName }
	case name == "status.phase" && r.name == "pods":
		return func(o *object) string { return o.phase }
	case r.kind == "" || r.name == "events": // there is nothing to select from
		return func(*object) string { return "" }
	}
	return nil
}
