package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// evaluation is what the modules of a configuration share.
type evaluation struct {
	Configuration
	root      string // the folder from which relative paths start
	instances int
	templates int // how many files deep templatefile is
	err       error
}

func (e *evaluation) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// module is one instance of a module.
type module struct {
	*evaluation
	dir     string
	address string // "" for the root, or else as "module.a."
	depth   int
	inputs  map[string]value

	// blocks has the variables, resources and module calls, in order, and byName the same under
	// the names by which expressions know them.
	blocks []*hclsyntax.Block
	byName map[string]*hclsyntax.Block
	locals map[string]hclsyntax.Expression
	known  map[string]value
	// others are the resources that are not read. Like all else, they are evaluated only once every file is parsed.
	others []*hclsyntax.Block
}

func nameOf(b *hclsyntax.Block) string {
	name := strings.Join(b.Labels, ".")
	switch b.Type {
	case "variable":
		return "var." + name
	case "module":
		return "module." + name
	}
	return name
}

func placeOf(b *hclsyntax.Block) string {
	return fmt.Sprintf("%s: line %d", b.TypeRange.Filename, b.TypeRange.Start.Line)
}

func (m *module) parse(files []File) error {
	m.byName, m.known = map[string]*hclsyntax.Block{}, map[string]value{}
	m.locals = map[string]hclsyntax.Expression{}
	for _, f := range files {
		body, err := parse(f)
		if err != nil {
			return err
		}
		m.dir = filepath.Dir(f.Path)
		for _, b := range wrapPasted(body.Blocks) {
			switch name := nameOf(b); {
			case slices.ContainsFunc(b.Labels, func(label string) bool { return !hclsyntax.ValidIdentifier(label) }):
				return fmt.Errorf("%s: invalid Terraform: a block's label is no name", placeOf(b))
			case b.Type == "locals":
				for name, attribute := range b.Body.Attributes {
					m.locals[name] = attribute.Expr
				}
			case b.Type == "resource" && len(b.Labels) == 2 && !isRead(b.Labels[0]):
				m.others = append(m.others, b)
			case b.Type == "resource" && len(b.Labels) == 2,
				(b.Type == "variable" || b.Type == "module") && len(b.Labels) == 1:
				if first := m.byName[name]; first != nil {
					const format = "%s: %s is also declared in %s. Give one configuration, or for overrides %s"
					return fmt.Errorf(format, placeOf(b), name, first.TypeRange.Filename, GiveThePlan)
				}
				m.blocks, m.byName[name] = append(m.blocks, b), b
			}
		}
	}
	return nil
}

// GiveThePlan ends a message about something that only Terraform itself can work out.
const GiveThePlan = "the plan: terraform plan -out plan && terraform show -json plan"

// wrapPasted puts blocks that were cut out of a cluster back into one.
func wrapPasted(blocks hclsyntax.Blocks) hclsyntax.Blocks {
	cluster := &hclsyntax.Block{Type: "resource", Labels: []string{Cluster, "pasted"}, Body: &hclsyntax.Body{}}
	for _, b := range blocks {
		if b.Type == "auto_scaler_profile" || b.Type == "default_node_pool" {
			cluster.TypeRange, cluster.Body.Blocks = b.TypeRange, append(cluster.Body.Blocks, b)
		}
	}
	if len(cluster.Body.Blocks) == 0 {
		return blocks
	}
	return append(blocks, cluster)
}

// related matches the name of a module or a resource that may hold a cluster, a pool or the autoscaler.
var related = regexp.MustCompile(`(?i)\baks|_aks|managedclusters?|agentpools|node.?pool|cluster.?autoscaler`)

// noteOther names a resource that may make a cluster or run the autoscaler in a way that is not read.
func (m *module) noteOther(b *hclsyntax.Block) {
	argument := func(name string) string {
		if b.Body.Attributes[name] == nil {
			return ""
		}
		return m.eval(b.Body.Attributes[name].Expr, nil).node().Flow()
	}
	isRelated := false
	switch resourceType := b.Labels[0]; {
	case resourceType == "azapi_resource":
		isRelated = related.MatchString(argument("type"))
	case strings.HasPrefix(resourceType, "azapi_"):
		isRelated = related.MatchString(argument("type")) && scalingKey.MatchString(argument("body"))
	case strings.HasPrefix(resourceType, "kubernetes_deployment"), strings.HasSuffix(resourceType, "_manifest"),
		strings.HasPrefix(resourceType, "kubernetes_config_map"):
		isRelated = strings.Contains(b.Labels[1], "autoscaler") || strings.Contains(b.Labels[1], "expander")
	}
	if isRelated {
		m.skip(b, "its type is not read. Give the output of az aks show, or of kubectl get with -o yaml")
	}
}

var scalingKey = regexp.MustCompile(`(?i)autoScal|minCount|maxCount|scaleDown|vmSize|nodeTaints|nodeProvisioning`)

func (m *module) skip(b *hclsyntax.Block, why string) {
	text := fmt.Sprintf("line %d: %s is left out: %s", b.TypeRange.Start.Line, nameOf(b), why)
	m.Skipped = append(m.Skipped, Skipped{b.TypeRange.Filename, text})
}

// expand adds the resources of the module, and of those that it calls.
func (m *module) expand() {
	for _, b := range m.others {
		m.noteOther(b)
	}
	for _, b := range m.blocks {
		switch b.Type {
		case "module":
			m.call(b)
		case "resource":
			r := Resource{Type: b.Labels[0], File: b.TypeRange.Filename, Line: b.TypeRange.Start.Line}
			all, count := m.instancesOf(b)
			if !count.IsKnown() {
				r.Address, r.Values = m.address+nameOf(b), m.withoutCount(b, count)
				m.Resources = append(m.Resources, r)
			}
			for _, i := range all {
				r.Address, r.Values = m.address+nameOf(b)+i.index(), m.body(b.Body, i.scope)
				m.Resources = append(m.Resources, r)
			}
		}
	}
}

// withoutCount stands for a resource that may or may not exist. A chart's name still tells whether that matters.
func (m *module) withoutCount(b *hclsyntax.Block, count value) *tree.Node {
	n := count.node()
	if chart := b.Body.Attributes["chart"]; chart != nil {
		n.Add("chart", m.eval(chart.Expr, nil).node())
	}
	return n
}

// instance is one of the copies that count or for_each makes.
type instance struct {
	key   cty.Value // cty.NilVal for a block that has neither
	scope scope
}

func (i instance) index() string {
	if i.key == cty.NilVal {
		return ""
	}
	n := value{Value: i.key}.node()
	if n.Quoted {
		return "[" + tree.Quote(n.Text) + "]"
	}
	return "[" + n.Text + "]"
}

// instancesOf also returns the count or for_each, which is unknown if the instances are.
func (m *module) instancesOf(b *hclsyntax.Block) ([]instance, value) {
	if forEach := b.Body.Attributes["for_each"]; forEach != nil {
		return m.each(m.eval(forEach.Expr, nil), "each", nil)
	}
	attribute := b.Body.Attributes["count"]
	if attribute == nil {
		return []instance{{}}, value{Value: cty.True}
	}
	count := m.eval(attribute.Expr, nil)
	n, err := strconv.Atoi(count.node().Text)
	if err != nil || !m.allow(n) {
		return nil, unknown(count.needs...)
	}
	var all []instance
	for i := range n {
		index := cty.NumberIntVal(int64(i))
		all = append(all, instance{index, scope{"count": {Value: cty.ObjectVal(map[string]cty.Value{"index": index})}}})
	}
	return all, count
}

func (m *module) each(over value, iterator string, outer scope) ([]instance, value) {
	isOpenSet := over.Type().IsSetType() && !over.IsWhollyKnown()
	if !over.IsKnown() || over.IsNull() || !over.CanIterateElements() || isOpenSet || !m.allow(over.LengthInt()) {
		return nil, unknown(over.needs...)
	}
	var all []instance
	for key, element := range over.Elements() {
		inner := scope{}
		maps.Copy(inner, outer)
		inner[iterator] = value{cty.ObjectVal(map[string]cty.Value{"key": key, "value": element}), over.needs}
		all = append(all, instance{key, inner})
	}
	return all, over
}

func (m *module) allow(instances int) bool {
	if m.instances += min(max(instances, 0), maxInstances+1); m.instances > maxInstances {
		m.fail("%s: the copies that count and for_each make are %w of %d", m.dir, tree.ErrLimit, maxInstances)
	}
	return m.err == nil
}

// body works out the arguments and the nested blocks.
func (m *module) body(b *hclsyntax.Body, s scope) *tree.Node {
	n := &tree.Node{Kind: tree.Map, Line: b.SrcRange.Start.Line}
	for _, name := range slices.Sorted(maps.Keys(b.Attributes)) {
		item := m.eval(b.Attributes[name].Expr, s).node()
		for part := range item.All {
			part.Line = b.Attributes[name].SrcRange.Start.Line
		}
		n.Add(name, item)
	}
	add := func(blockType string, item *tree.Node) {
		if n.Get(blockType) == nil {
			n.Add(blockType, &tree.Node{Kind: tree.List, Line: item.Line})
		}
		list := n.Get(blockType)
		list.Items = append(list.Items, item)
	}
	for _, block := range b.Blocks {
		forEach := block.Body.Attributes["for_each"]
		if block.Type != "dynamic" || len(block.Labels) != 1 || forEach == nil || len(block.Body.Blocks) != 1 {
			add(block.Type, m.body(block.Body, s))
			continue
		}
		iterator := block.Labels[0]
		if named := block.Body.Attributes["iterator"]; named != nil {
			iterator = cmp.Or(hcl.ExprAsKeyword(named.Expr), iterator)
		}
		all, over := m.each(m.eval(forEach.Expr, s), iterator, s)
		if !over.IsKnown() {
			item := over.node()
			item.Line = forEach.SrcRange.Start.Line
			add(block.Labels[0], item)
		}
		for _, i := range all {
			add(block.Labels[0], m.body(block.Body.Blocks[0].Body, i.scope))
		}
	}
	return n
}

// call expands a module that lies in a folder. One from a registry would have to be fetched.
func (m *module) call(b *hclsyntax.Block) {
	const deepest = 10
	source := ""
	if attribute := b.Body.Attributes["source"]; attribute != nil {
		source = m.eval(attribute.Expr, nil).node().Text
	}
	skip := func(why string) {
		if related.MatchString(source + " " + b.Labels[0]) {
			m.skip(b, why+". Give "+GiveThePlan)
		}
	}
	if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
		skip("its source is not a local folder")
		return
	}
	files, err := readModule(filepath.Join(m.dir, source))
	if err != nil || m.depth == deepest {
		skip("its folder cannot be read")
		return
	}
	all, count := m.instancesOf(b)
	if !count.IsKnown() {
		all = []instance{{}}
	}
	for _, i := range all {
		child := &module{evaluation: m.evaluation, depth: m.depth + 1, inputs: map[string]value{}}
		child.address = m.address + nameOf(b) + i.index() + "."
		for name, attribute := range b.Body.Attributes {
			child.inputs[name] = m.eval(attribute.Expr, i.scope)
		}
		if err := child.parse(files); err != nil {
			m.fail("%w", err)
		}
		if !m.allow(1) {
			return
		}
		first := len(m.Resources)
		child.expand()
		for j := first; j < len(m.Resources) && !count.IsKnown(); j++ {
			whole := count.node()
			if chart := m.Resources[j].Values.Find("chart"); chart != nil {
				whole.Add("chart", chart)
			}
			m.Resources[j].Values = whole
		}
	}
}

// cluster is what expressions may use of a cluster. Its address stands for its id.
func (m *module) cluster(b *hclsyntax.Block) value {
	all, count := m.instancesOf(b)
	var list []cty.Value
	byKey := map[string]cty.Value{}
	for _, i := range all {
		attributes := map[string]cty.Value{"id": cty.StringVal(m.address + nameOf(b) + i.index())}
		for _, name := range []string{"name", "location", "kubernetes_version"} {
			if attributes[name] = cty.DynamicVal; b.Body.Attributes[name] != nil {
				attributes[name] = m.eval(b.Body.Attributes[name].Expr, i.scope).Value
			}
		}
		list = append(list, cty.ObjectVal(attributes))
		if i.key == cty.NilVal {
			return value{Value: list[0]}
		}
		if key, err := convert.Convert(i.key, cty.String); err == nil && !key.IsNull() {
			byKey[key.AsString()] = cty.ObjectVal(attributes)
		}
	}
	switch {
	case !count.IsKnown():
		return count
	case b.Body.Attributes["for_each"] != nil:
		return value{Value: cty.ObjectVal(byKey)}
	}
	return value{Value: cty.TupleVal(list)}
}
