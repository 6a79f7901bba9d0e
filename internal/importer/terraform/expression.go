package terraform

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/secret"
)

// scope has the names that only part of a module knows: each, count, and the iterators of dynamic blocks.
type scope map[string]value

// eval works out as much of an expression as can be.
func (m *module) eval(expr hclsyntax.Expression, s scope) value {
	if m.err != nil {
		return unknown()
	}
	var needs []string
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	objects := map[string]map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root, name := traversal.RootName(), stepName(traversal, 1)
		v, inScope := s[root]
		if inScope {
			ctx.Variables[root] = v.Value
		} else {
			if v = m.lookup(root, name); root == "data" {
				v = unknown("data." + name + "." + stepName(traversal, 2))
			}
			if objects[root] == nil {
				objects[root] = map[string]cty.Value{}
			}
			objects[root][name] = v.Value
		}
		if !v.IsWhollyKnown() {
			needs = append(needs, v.needs...)
		}
	}
	for root, attributes := range objects {
		ctx.Variables[root] = cty.ObjectVal(attributes)
	}
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n := n.(type) {
		case *hclsyntax.FunctionCallExpr:
			ctx.Functions[n.Name] = m.function(n.Name, &needs)
		case *hclsyntax.TemplateExpr:
			if spansLines(n) {
				m.keepKnownParts(n, ctx, &needs)
			}
		}
		return nil
	})
	v, diags := expr.Value(ctx)
	if v == cty.NilVal || diags.HasErrors() && v.IsWhollyKnown() {
		v = cty.DynamicVal
	}
	if !fits(v) {
		r := expr.Range()
		m.fail("%s: line %d: the value's size is %w of %d MiB", r.Filename, r.Start.Line, tree.ErrLimit,
			maxValueSize>>20)
		return unknown()
	}
	slices.Sort(needs)
	return value{v, slices.Compact(needs)}
}

func stepName(t hcl.Traversal, i int) string {
	if i < len(t) {
		switch step := t[i].(type) {
		case hcl.TraverseAttr:
			return step.Name
		case hcl.TraverseIndex:
			return value{Value: step.Key}.node().Text
		}
	}
	return ""
}

// lookup works out a named value on its first use, as they may be declared in any order.
func (m *module) lookup(root, name string) value {
	full := root + "." + name
	if v, done := m.known[full]; done {
		return v
	}
	v := unknown(full)
	m.known[full] = v // which a cycle finds
	switch b := m.byName[full]; {
	case root == "var":
		v = m.variable(name, b)
	case root == "local" && m.locals[name] != nil:
		if v = m.eval(m.locals[name], nil); len(v.needs) == 0 {
			v.needs = []string{full}
		}
	case root == Cluster && b != nil:
		v = m.cluster(b)
	case full == "path.module":
		if relative, err := filepath.Rel(m.root, m.dir); err == nil {
			v = value{Value: cty.StringVal(filepath.ToSlash(relative))}
		}
	case full == "path.root":
		v = value{Value: cty.StringVal(".")}
	}
	m.known[full] = v
	return v
}

// variable also takes a value for one whose declaration is in a file that was not given.
func (m *module) variable(name string, declared *hclsyntax.Block) value {
	var attributes hclsyntax.Attributes
	if declared != nil {
		attributes = declared.Body.Attributes
	}
	is := func(name, want string) bool {
		return attributes[name] != nil && m.eval(attributes[name].Expr, nil).node().Text == want
	}
	v, given := m.inputs[name]
	if !given || v.IsNull() && is("nullable", "false") {
		if attributes["default"] == nil {
			return unknown("var." + name)
		}
		v = m.eval(attributes["default"].Expr, nil)
	}
	if constraint := attributes["type"]; constraint != nil {
		if t, defaults, diags := typeexpr.TypeConstraintWithDefaults(constraint.Expr); !diags.HasErrors() {
			if defaults != nil && !v.IsNull() {
				v.Value = defaults.Apply(v.Value)
			}
			var err error
			if v.Value, err = convert.Convert(v.Value, t); err != nil {
				at := constraint.SrcRange
				m.fail("%s: line %d: the value of var.%s is not of its type", at.Filename, at.Start.Line, name)
				return unknown()
			}
		}
	}
	if is("sensitive", "true") || secret.IsName(name) && !strings.HasSuffix(name, "name") {
		m.Secrets = append(m.Secrets, v.node().Text)
	}
	return v
}

func spansLines(t *hclsyntax.TemplateExpr) bool { return t.SrcRange.End.Line > t.SrcRange.Start.Line }

// keepKnownParts makes a template put a placeholder for each unknown part, so that one
// client ID in a Helm release's values does not hide all the others.
func (m *module) keepKnownParts(t *hclsyntax.TemplateExpr, ctx *hcl.EvalContext, needs *[]string) {
	ctx.Functions[orPlaceholder] = m.function(orPlaceholder, needs)
	for i, part := range t.Parts {
		switch part := part.(type) {
		case *hclsyntax.LiteralValueExpr:
			continue
		case *hclsyntax.FunctionCallExpr:
			if part.Name == orPlaceholder { // an earlier instance has been here
				continue
			}
		}
		t.Parts[i] = &hclsyntax.FunctionCallExpr{Name: orPlaceholder, Args: []hclsyntax.Expression{part}}
	}
}
