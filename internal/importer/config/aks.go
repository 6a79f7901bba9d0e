package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/listing"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// propertiesOf returns a resource's fields, which ARM nests and the CLI does not.
func propertiesOf(n *tree.Node) *tree.Node { return cmp.Or(n.Get("properties"), n) }

func isCluster(n *tree.Node) bool {
	return propertiesOf(n).Find("agentpoolprofiles", "autoscalerprofile") != nil
}

var clusterID = regexp.MustCompile(`(?i)/resourceGroups/([^/]+)/providers/[\w.]+/managedClusters/([^/]+)`)

func clusterOf(id string) owner {
	if m := clusterID.FindStringSubmatch(id); m != nil {
		return owner{sort: azureClusters, group: m[1], name: m[2]}
	}
	return owner{}
}

// cluster reads the output of az aks show.
func (r *reader) cluster(n *tree.Node) {
	o := owner{sort: azureClusters, group: n.Find("resourcegroup").Value(), name: n.Get("name").Value()}
	r.claim(cmp.Or(clusterOf(n.Get("id").Value()), o), func(r *reader) {
		n := propertiesOf(n)
		r.OnAKS = true
		if group := n.Find("noderesourcegroup").Value(); unresolved(group) == "" {
			r.nodeResourceGroup = cmp.Or(group, r.nodeResourceGroup)
		}
		r.version(find(n, "currentKubernetesVersion", "kubernetesVersion").Value(), ControlPlane)
		pools := n.Find("agentpoolprofiles")
		r.needed(pools)
		for _, pool := range pools.Children() {
			r.needed(pool)
			r.agentPool(pool, false)
		}
		r.profile(n.Find("autoscalerprofile"))
		r.provisioning(n.Find("nodeprovisioningprofile"))
		if strings.EqualFold(n.Find("powerstate").Get("code").Value(), "stopped") {
			r.warn("the cluster is stopped; the scenario runs it")
		}
	})
}

func (r *reader) provisioning(profile *tree.Node) {
	if strings.EqualFold(profile.Get("mode").Value(), "auto") {
		r.fail("the cluster has node auto-provisioning, which is Karpenter and not the cluster-autoscaler")
	}
}

func isAgentPool(n *tree.Node) bool {
	return n.Get("name").Value() != "" &&
		propertiesOf(n).Find("vmsize", "mincount", "maxcount", "enableautoscaling", "autoscalingenabled") != nil
}

func (r *reader) agentPoolAlone(n *tree.Node) {
	r.claim(clusterOf(n.Get("id").Value()), func(r *reader) { r.agentPool(n, false) })
}

// VMsPool is the kind of pool that has no scale set.
const VMsPool = listing.VMsPool

// agentPool reads a pool of AKS as the CLI, ARM or Terraform spells it. One that is being
// declared has the default for what it leaves out; a query may have cut any field from the others.
func (r *reader) agentPool(resource *tree.Node, isDeclared bool) {
	if resource.Kind != tree.Map {
		return
	}
	n, problems := propertiesOf(resource), len(r.Problems)
	name := resource.Get("name").Value()
	if name = name[strings.LastIndexByte(name, '/')+1:]; unresolved(name) != "" {
		r.needed(resource.Get("name"))
	}
	is := func(want string, keys ...string) bool { return strings.EqualFold(r.needed(find(n, keys...)), want) }
	p := Pool{
		Name:        name,
		VMSize:      r.vmSize(r.needed(n.Find("vmsize"))),
		Spot:        is("spot", "scaleSetPriority", "priority"),
		Deallocates: is("deallocate", "scaleSetEvictionPolicy", "evictionPolicy"),
		Parks:       is("deallocate", "scaleDownMode"),
		MaxPods:     r.number(n, "maxPods"),
		Zones:       r.zones(find(n, "availabilityZones", "zones")),
	}
	if !p.Spot && find(n, "scaleSetPriority", "priority").Value() != "" &&
		!is("regular", "scaleSetPriority", "priority") {
		r.warn("a pool's priority is left out: it is neither Regular nor Spot")
	}
	r.bounds(&p, n, isDeclared)
	r.labels(&p, n)
	r.taints(&p, n)
	switch poolType := strings.ToLower(find(n, "typePropertiesType", "type").Value()); {
	case poolType == "virtualmachines" || len(n.Find("virtualmachinesprofile").Children()) > 0:
		p.Unmodelled = VMsPool
	case poolType == "availabilityset":
		p.Unmodelled = "an availability set"
	case strings.EqualFold(n.Find("powerstate").Get("code").Value(), "stopped"):
		p.Unmodelled = "stopped"
	}
	r.OnAKS = true
	r.version(find(n, "currentOrchestratorVersion", "orchestratorVersion").Value(), NodePool)
	if len(r.Problems) == problems {
		r.addPool(p)
	}
}

func (r *reader) bounds(p *Pool, n *tree.Node, isDeclared bool) {
	enabled := find(n, "enableAutoScaling", "autoScalingEnabled")
	isOn := strings.EqualFold(r.needed(enabled), "true")
	isSaid := enabled != nil || isDeclared
	if isOn || !isSaid || unresolved(enabled.Value()) != "" {
		p.Min, p.Max = r.number(n, "minCount"), r.number(n, "maxCount")
	}
	switch size := find(n, "count", "nodeCount"); {
	case isOn || p.Max != nil:
		p.Scaling, p.Count = ByAKS, count(size.Value()) // the autoscaler will have changed it anyway
	case isSaid || n.Find("enableautoscaling", "autoscalingenabled") != nil:
		p.Scaling = Fixed
		fallthrough
	default:
		p.Count = r.number(n, "count", "nodeCount")
	}
	if p.Min != nil && p.Max != nil && *p.Min > *p.Max {
		r.at(n.Find("mincount"))
		r.fail("a pool has a min of %d above its max of %d, which AKS does not take", *p.Min, *p.Max)
	}
}

func (r *reader) zones(list *tree.Node) []int {
	var zones []int
	r.needed(list)
	for _, item := range list.Children() {
		zone := orZero(count(r.needed(item)))
		if 1 <= zone && zone <= scenarios.MaxZone && !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones
}

func (r *reader) labels(p *Pool, n *tree.Node) {
	p.Labels = map[string]string{}
	labels := n.Find("nodelabels")
	for _, item := range append([]*tree.Node{labels}, labels.Children()...) {
		if why := unresolved(item.Value()); why != "" {
			r.warn("a pool's labels are left out in part: %s", why)
		} else if item != labels && isLabel(item.Key, item.Value()) {
			p.Labels[item.Key] = item.Value()
		}
	}
	if mode := strings.ToLower(n.Get("mode").Value()); mode == "system" || mode == "user" {
		p.Labels[listing.ModeLabel] = mode
	}
	if strings.EqualFold(n.Find("ostype").Value(), "windows") {
		p.Labels[listing.OSLabel] = "windows"
	}
	if p.Spot {
		p.Labels[listing.PriorityLabel] = "spot"
	}
}

func (r *reader) taints(p *Pool, n *tree.Node) {
	var texts []string
	taints := n.Find("nodetaints")
	r.needed(taints)
	for _, item := range taints.Children() {
		texts = append(texts, r.needed(item))
	}
	if r.needed(n.Find("onlycriticaladdonsenabled")) == "true" {
		texts = append(texts, "CriticalAddonsOnly=true:NoSchedule")
	}
	if p.Spot { // AKS adds it to every Spot pool
		texts = append(texts, listing.PriorityLabel+"=spot:NoSchedule")
	}
	for _, text := range texts {
		switch taint, err := scenarios.ParseTaint(text); {
		case text == "" || slices.Contains(p.Taints, taint):
		case err != nil || !isLabel(taint.Key, taint.Value):
			r.fail("a pool's taint is not of the form key=value:NoSchedule")
		default:
			p.Taints = append(p.Taints, taint)
		}
	}
}

// profileFlags maps each key of the profile, folded, to its flag.
var profileFlags = sync.OnceValue(func() map[string]string {
	keys := map[string]string{
		// Terraform has names of its own.
		"scaledownunneeded":                        "scale-down-unneeded-time",
		"scaledownunready":                         "scale-down-unready-time",
		"maxnodeprovisioningtime":                  "max-node-provision-time",
		"maxunreadynodes":                          "ok-total-unready-count",
		"maxunreadypercentage":                     "max-total-unready-percentage",
		"emptybulkdeletemax":                       "max-empty-bulk-delete",
		"ignoredaemonsetsutilizationenabled":       "ignore-daemonsets-utilization",
		"daemonsetevictionforemptynodesenabled":    "daemonset-eviction-for-empty-nodes",
		"daemonsetevictionforoccupiednodesenabled": "daemonset-eviction-for-occupied-nodes",
	}
	for _, flag := range slices.Concat(release.AKSKeys(), slices.Collect(maps.Values(keys)),
		[]string{"skip-nodes-with-local-storage", "skip-nodes-with-system-pods"}) {
		keys[tree.FoldKey(flag)] = flag
	}
	return keys
})

func profileFlag(key string) string {
	if strings.HasPrefix(key, "-") {
		return ""
	}
	return profileFlags()[tree.FoldKey(key)]
}

// profile reads the AKS profile, in any of its spellings.
func (r *reader) profile(n *tree.Node) {
	const whole = 10 // so many keys are the output of a command, not somebody's changes
	if why := unresolved(n.Value()); why != "" {
		r.warn("the autoscaler's profile is left out: %s", why)
	}
	r.OnAKS, r.AllFlags = true, r.AllFlags || len(n.Children()) >= whole
	for _, item := range n.Children() {
		name, value := profileFlag(item.Key), r.at(item)
		if name == "scan-interval" && count(value) != nil {
			value += "s"
		}
		switch {
		case value == "":
		case name == "":
			r.warn("%s is left out: it is no key of the AKS profile", shown(item.Key))
		case name == "expander" && strings.Contains(value, ","):
			r.fail("expander has a chain, which AKS does not take: it takes one of random, least-waste, " +
				"most-pods and priority")
		case release.Modelled(name):
			if s, ok := r.valid(release.CheckFlag, name, value, "which AKS does not take"); ok {
				r.Profile = append(r.Profile, s)
			}
		}
	}
}

func isScaleSet(n *tree.Node) bool {
	return n.Get("sku").Get("capacity") != nil && (propertiesOf(n).Get("virtualMachineProfile") != nil ||
		strings.HasSuffix(n.Get("type").Value(), "/virtualMachineScaleSets"))
}

// scaleSet reads an item of az vmss list. Auto-discovery takes a pool's bounds from its tags.
func (r *reader) scaleSet(n *tree.Node) {
	tags, machine := n.Get("tags"), propertiesOf(n).Get("virtualMachineProfile")
	p := Pool{
		Name:        r.needed(n.Get("name")),
		Count:       r.number(n.Get("sku"), "capacity"),
		VMSize:      r.vmSize(r.needed(n.Get("sku").Get("name"))),
		Min:         r.number(tags, "min"),
		Max:         r.number(tags, "max"),
		Zones:       r.zones(n.Get("zones")),
		Tags:        map[string]string{},
		Spot:        machine.Get("priority").Value() == "Spot",
		Deallocates: machine.Get("evictionPolicy").Value() == "Deallocate",
	}
	if p.Max != nil {
		p.Scaling = SomeAutoscaler
	}
	for _, tag := range tags.Children() {
		if templateTag.MatchString(tag.Key + "=" + tag.Value()) {
			p.Tags[tag.Key] = tag.Value()
		}
	}
	if propertiesOf(n).Get("orchestrationMode").Value() == "Flexible" {
		r.warn("a scale set is Flexible; the scenario takes it for a Uniform one")
	}
	r.addPool(p)
}

var templateTag = regexp.MustCompile(`^k8s\.io_cluster-autoscaler_node-template_[\w.~-]{1,200}=[\w.:-]{0,100}$`)
