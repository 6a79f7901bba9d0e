package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Apply is what a value needs that a plan does not know.
const Apply = "apply"

// IsPlan reports whether a document is a plan or a state, in JSON.
func IsPlan(n *tree.Node) bool {
	return n.Get("planned_values") != nil || n.Get("resource_changes") != nil || n.Get("terraform_version") != nil &&
		(n.Get("format_version") != nil || n.Get("resources") != nil)
}

// Planned returns the resources of a plan as they will be after it, or those of a state.
func Planned(plan *tree.Node) []Resource {
	var all []Resource
	add := func(resource *tree.Node, address string, values *tree.Node) {
		resourceType := resource.Get("type").Value()
		if isRead(resourceType) && resource.Get("mode").Value() != "data" && len(values.Children()) > 0 {
			all = append(all, Resource{Type: resourceType, Address: address, Line: resource.Line, Values: values})
		}
	}
	var walk func(module *tree.Node)
	walk = func(module *tree.Node) {
		for _, r := range module.Get("resources").Children() {
			add(r, r.Get("address").Value(), r.Get("values"))
		}
		for _, child := range module.Get("child_modules").Children() {
			walk(child)
		}
	}
	walk(cmp.Or(plan.Get("planned_values"), plan.Get("values")).Get("root_module"))
	for _, r := range plan.Get("resource_changes").Children() {
		address, change := r.Get("address").Value(), r.Get("change")
		if plan.Get("planned_values") == nil {
			add(r, address, change.Get("after"))
		}
		if i := slices.IndexFunc(all, func(r Resource) bool { return r.Address == address }); i >= 0 {
			markUnknown(all[i].Values, change.Get("after_unknown"))
		}
	}
	for _, r := range plan.Get("resources").Children() { // a state file, as it is stored
		for _, i := range r.Get("instances").Children() {
			parts := []string{r.Get("module").Value(), r.Get("type").Value(), r.Get("name").Value(),
				i.Get("index_key").Value()}
			add(r, strings.Trim(strings.Join(parts, "."), "."), i.Get("attributes"))
		}
	}
	linkPools(all)
	return all
}

// fromConfiguration are the arguments that the provider never chooses. Any other is unknown
// in a plan just because it was left to its default.
var fromConfiguration = []string{
	"name", "vm_size", "min_count", "max_count", "auto_scaling_enabled", "enable_auto_scaling", "priority", "zones",
	"node_taints", "values", "set", "value",
}

func markUnknown(values, marks *tree.Node) {
	for i, mark := range marks.Children() {
		item := values.Get(mark.Key)
		if marks.Kind == tree.List && i < len(values.Items) {
			item = values.Items[i]
		}
		switch unknown := tree.Text(placeholder([]string{Apply})); {
		case mark.Value() != "true" && item != nil && (mark.Kind == tree.Map || mark.Key == "default_node_pool" ||
			slices.Contains(fromConfiguration, mark.Key)):
			markUnknown(item, mark)
		case mark.Value() != "true" || marks.Kind == tree.Map && !slices.Contains(fromConfiguration, mark.Key):
		case item != nil:
			item.Become(unknown)
		default:
			unknown.Line = values.Line
			values.Add(mark.Key, unknown)
		}
	}
}

// linkPools finds each pool's cluster by its id, or before it has one, as the only cluster of the module.
func linkPools(all []Resource) {
	moduleOf := func(r Resource) string { module, _, _ := strings.Cut(r.Address, Cluster); return module }
	for _, pool := range all {
		if pool.Type != NodePool {
			continue
		}
		id := pool.Values.Get("kubernetes_cluster_id")
		var found []string
		for _, c := range all {
			if c.Type == Cluster && strings.EqualFold(c.Values.Get("id").Value(), id.Value()) &&
				(id.Value() != "" || moduleOf(c) == moduleOf(pool)) {
				found = append(found, c.Address)
			}
		}
		switch {
		case len(found) != 1:
		case id == nil:
			pool.Values.Add("kubernetes_cluster_id", tree.Text(found[0]))
		default:
			id.Become(tree.Text(found[0]))
		}
	}
}
