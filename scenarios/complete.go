package scenarios

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
)

// Complete returns the ways to go on with the start of a path=value, a step at a time: paths that end
// in "." or "=", and after the "=" the values, where there are few.
func (s *Scenario) Complete(typed string) []string {
	return complete(codec.Describe[Scenario](format()), s.encode(), "", typed)
}

// complete goes through what lies below a path, which is empty or ends in a dot.
func complete(schema codec.Schema, n *tree.Node, path, typed string) (offers []string) {
	for _, step := range pathSteps(schema, n) {
		next := path + step.name
		deeper := len(pathSteps(step.schema, step.node)) > 0
		switch {
		case strings.HasPrefix(typed, next+"."):
			offers = append(offers, complete(step.schema, step.node, next+".", typed)...)
		case strings.HasPrefix(typed, next+"="):
			for _, value := range usualValues(step.schema) {
				offers = append(offers, next+"="+value)
			}
		case deeper:
			offers = append(offers, next+".")
		default:
			offers = append(offers, next+"=")
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, typed) })
}

// pathStep is a key of a mapping, or an item of a list. Its node is nil if the scenario leaves it out.
type pathStep struct {
	name   string
	schema codec.Schema
	node   *tree.Node
}

func pathSteps(schema codec.Schema, n *tree.Node) (steps []pathStep) {
	for _, key := range slices.Sorted(maps.Keys(schema.Properties)) {
		steps = append(steps, pathStep{key, schema.Properties[key], n.Get(key)})
	}
	if schema.Items != nil && len(schema.Items.Properties) > 0 {
		for i, item := range n.Children() {
			steps = append(steps, pathStep{cmp.Or(item.Name(), strconv.Itoa(i)), *schema.Items, item})
		}
	}
	return steps
}

func usualValues(schema codec.Schema) []string {
	values := slices.Concat(schema.Enum, schema.Examples)
	for _, form := range schema.AnyOf {
		values = append(values, form.Enum...)
	}
	if slices.Contains(schema.Type, "boolean") {
		values = append(values, "false", "true")
	}
	return values
}
