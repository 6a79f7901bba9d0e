package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
)

// With returns a copy of s with the changes made in order, and validates it.
// Its Expect and Variants stay as they were, unless a change names them.
func (s *Scenario) With(changes ...Change) (*Scenario, error) {
	var values []*tree.Node
	var problems []tree.Problem
	for _, c := range changes {
		value, err := c.Redacted().node()
		if err != nil {
			problems = append(problems, tree.Problem{Where: tree.Shorten(c.Path), Cause: err.Error()})
			continue
		}
		values = append(values, value)
	}
	changed, found := s.apply(values)
	if err := tree.Report("", append(problems, found...)); err != nil {
		return nil, err
	}
	return changed, nil
}

// Variant returns the named variant as a scenario of its own: with its changes
// made, its Expect and About, and no variants.
func (s *Scenario) Variant(name string) (*Scenario, error) {
	i := slices.IndexFunc(s.Variants, func(v Variant) bool { return v.Name == name })
	if i < 0 {
		i = slices.IndexFunc(s.Variants, func(v Variant) bool { return strings.EqualFold(v.Name, name) })
	}
	switch {
	case len(s.Variants) == 0:
		return nil, fmt.Errorf("unknown variant %s: the scenario has none", tree.Quote(name))
	case i < 0:
		hint := codec.Choices(name, namesOf(s.Variants, func(v *Variant) string { return v.Name }))
		return nil, fmt.Errorf("unknown variant %s%s", tree.Quote(name), term.Line(hint))
	}
	v, base := s.Variants[i], *s
	base.About, base.Expect, base.Variants = v.About, v.Expect, nil
	return base.With(v.Set...)
}

// apply puts each value at the path that is its key.
func (s *Scenario) apply(values []*tree.Node) (*Scenario, []tree.Problem) {
	root := s.encode()
	var problems []tree.Problem
	for _, value := range values {
		if err := codec.Set[Scenario](format(), root, value.Key, value); err != nil {
			problems = append(problems, tree.Problem{
				Line: value.Line, Where: tree.Shorten(value.Key), Cause: err.Error(),
			})
		}
	}
	changed, found := decode(root)
	return changed, append(problems, found...)
}

// checkVariants tries each variant of a file, and returns the problems that the base does not have.
func (s *Scenario) checkVariants(list *tree.Node) []tree.Problem {
	if v := (validator{s: s}); len(s.Variants) == 0 || !v.lengths() {
		return nil
	}
	base := *s
	base.Expect, base.Variants = nil, nil
	if size := base.encode().Size(); size*len(s.Variants) > maxVariantValues {
		cause := fmt.Sprintf("%d variants of a scenario with %d values are past the limit of %d values in all",
			len(s.Variants), size, maxVariantValues)
		return []tree.Problem{{Line: list.Line, Where: "variants", Cause: cause}}
	}
	_, inherited := base.apply(nil)
	var problems []tree.Problem
	seen := 0 // inherited problems count too, as each takes time to word
	for i, v := range s.Variants {
		if len(v.Set) == 0 || seen >= tree.MaxProblems {
			continue
		}
		set := list.Items[i].Get("set")
		_, found := base.apply(set.Items)
		seen += len(found)
		for _, p := range found {
			if !slices.ContainsFunc(inherited, func(q tree.Problem) bool { return p.Where == q.Where && p.Cause == q.Cause }) {
				p.Line = cmp.Or(p.Line, set.Items[0].Line)
				p.Where = strings.TrimSuffix("variant "+tree.Quote(v.Name)+": "+p.Where, ": ")
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// node parses the change's value, and gives it the path for a key.
func (c Change) node() (*tree.Node, error) {
	n, problems := tree.Read([]byte(c.Value))
	if len(problems) > 0 {
		return nil, fmt.Errorf("the value cannot be read: %s", problems[0].Cause)
	}
	for inner := range n.All {
		inner.Line = 0
	}
	if n.Kind == tree.Null && n.Text == "" {
		return nil, errors.New(`the value is empty; give one, or null to remove what is there`)
	}
	n.Key = c.Path
	return n, nil
}

func readChanges(n *tree.Node) ([]Change, error) {
	switch {
	case n.Kind != tree.Map:
		return nil, fmt.Errorf("must be a mapping of paths to values, such as {pools.workers.min: 3}, not %s",
			n.Describe())
	case len(n.Items) > maxChanges:
		return nil, fmt.Errorf("%d changes are past the limit of %d", len(n.Items), maxChanges)
	case n.Size() > maxChangeValues:
		return nil, fmt.Errorf("the changes are past the limit of %d values", maxChangeValues)
	}
	n.Requote()
	var changes []Change
	for _, value := range n.Items {
		redact(value.Key, value)
		changes = append(changes, Change{Path: value.Key, Value: value.Flow()})
	}
	return changes, nil
}

func writeChanges(changes []Change) *tree.Node {
	n := &tree.Node{Kind: tree.Map}
	for _, c := range changes {
		c = c.Redacted()
		value, err := c.node()
		if err != nil {
			value = tree.Text(c.Value)
		}
		n.Add(c.Path, value)
	}
	return n
}
