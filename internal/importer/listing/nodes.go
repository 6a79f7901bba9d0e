package listing

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/azscalesim/azscalesim/scenarios"
)

// Labels that AKS gives to nodes.
const (
	ModeLabel     = "kubernetes.azure.com/mode"
	PriorityLabel = "kubernetes.azure.com/scalesetpriority"
	OSLabel       = corev1.LabelOSStable

	poolLabel    = "kubernetes.azure.com/agentpool"
	oldPoolLabel = "agentpool"
	clusterLabel = "kubernetes.azure.com/cluster"
	diskZone     = "topology.disk.csi.azure.com/zone"
	gpu          = "nvidia.com/gpu"
)

// VMsPool is the kind of pool that has no scale set.
const VMsPool = "a VMs pool (type VirtualMachines)"

// Pool is the nodes of one scale set.
type Pool struct {
	// Name is that of the pool's label, or else of its ScaleSet.
	Name, ScaleSet, ResourceGroup, VMSize, Version string
	// Count includes NotReady, and not Parked.
	Count, NotReady, Parked int
	// The rest is what most of the nodes have.
	CPU           scenarios.MilliCPU
	Memory        scenarios.Bytes
	MaxPods, GPUs int
	Zones         []int
	Labels        map[string]string
	Taints        []scenarios.Taint
	Spot, OnAKS   bool
	// Unmodelled says what kind of pool it is, if not one that can be modelled.
	Unmodelled string
	// Fullness is the share of its CPU or memory that pods request, whichever is higher.
	Fullness float64
	File     int

	nodes []*node
}

type node struct {
	name, group, scaleSet, version string
	labels                         map[string]string
	taints                         []scenarios.Taint
	allocatable                    resources
	pods                           int
	isVM, ready, parked            bool
	cordoned, pinned               bool
	file                           int
}

var providerID = regexp.MustCompile(
	`(?i)/resourceGroups/([^/]+)/providers/Microsoft.Compute/(virtualMachineScaleSets|virtualMachines)/([^/]+)`)

// passing matches the keys of taints that come and go.
var passing = regexp.MustCompile(`^(?:node\.(?:cloudprovider\.)?kubernetes\.io/|` +
	`(?:ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$|` +
	`(?:ignore|startup|status)-taint\.cluster-autoscaler\.kubernetes\.io/|remediator\.kubernetes\.azure\.com/)`)

func newNode(file int, o *object) *node {
	n := &node{
		name: o.Metadata.Name, labels: o.Metadata.Labels, version: o.Status.NodeInfo.KubeletVersion, file: file,
		allocatable: resourcesOf(o.Status.Allocatable), pods: int(min(o.Status.Allocatable.Pods().Value(), 1<<20)),
		cordoned: o.Spec.Unschedulable, pinned: o.Metadata.Annotations.ScaleDownDisabled == "true",
		ready: len(o.Status.Conditions) == 0,
	}
	if m := providerID.FindStringSubmatch(o.Spec.ProviderID); m != nil {
		if n.group, n.isVM = strings.ToLower(m[1]), strings.EqualFold(m[2], "virtualMachines"); !n.isVM {
			n.scaleSet = m[3]
		}
	}
	for _, c := range o.Status.Conditions {
		n.ready = n.ready || c.Type == string(corev1.NodeReady) && c.Status == string(corev1.ConditionTrue)
	}
	for _, t := range o.Spec.Taints {
		n.parked = n.parked || t.Key == "node.cloudprovider.kubernetes.io/shutdown"
		taint, err := scenarios.ParseTaint(t.ToString())
		if err == nil && !passing.MatchString(t.Key) && isLabel(t.Key, t.Value) {
			n.taints = append(n.taints, taint)
		}
	}
	return n
}

func isLabel(key, value string) bool {
	return len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) == 0
}

// checkCluster refuses the nodes of a second cluster. Within one file, only AKS's label tells that.
func (l *Listing) checkCluster(file int, o *object) error {
	i := slices.IndexFunc(l.nodes, func(n *node) bool { return n.group != "" })
	if i < 0 {
		return nil
	}
	first, n := l.nodes[i], newNode(file, o)
	a, b := first.labels[clusterLabel], n.labels[clusterLabel]
	if a == "" || b == "" {
		if a, b = first.group, n.group; first.file == file || b == "" {
			return nil
		}
	}
	if strings.EqualFold(a, b) {
		return nil
	}
	const text = "the files hold the nodes of two clusters%s. A scenario is of one: give only its listing"
	if !isLabel("a", a) || !isLabel("b", b) {
		return errors.New(strings.Replace(text, "%s", "", 1))
	}
	return fmt.Errorf(text, ", in the resource groups "+a+" and "+b)
}

func (n *node) poolName() string { return cmp.Or(n.labels[poolLabel], n.labels[oldPoolLabel]) }

// Pools returns the pools that have nodes, in the order of the listing.
func (l *Listing) Pools() []*Pool {
	if l.pools != nil {
		return l.pools
	}
	byName, requested := map[string]*Pool{}, l.requestedByNode()
	for _, n := range l.nodes {
		key := strings.ToLower(cmp.Or(n.scaleSet, n.poolName()))
		if byName[key] == nil {
			byName[key] = &Pool{}
			l.pools = append(l.pools, byName[key])
		}
		byName[key].nodes = append(byName[key].nodes, n)
	}
	sharing := map[string]int{}
	for _, p := range l.pools {
		sharing[p.nodes[0].poolName()]++
	}
	for _, p := range l.pools {
		p.sum(requested)
		if sharing[p.Name] > 1 || p.Name == "" {
			p.Name = cmp.Or(p.ScaleSet, p.Name, "other")
		}
	}
	return l.pools
}

// commonest returns what most of the nodes have, and of equals what reached that count first.
func commonest[T comparable](nodes []*node, of func(*node) T) (best T) {
	counts := map[T]int{}
	for _, n := range nodes {
		v := of(n)
		if counts[v]++; counts[v] > counts[best] {
			best = v
		}
	}
	return best
}

func (p *Pool) sum(requested map[string]resources) {
	first := p.nodes[0]
	p.Name, p.ScaleSet, p.ResourceGroup, p.File = first.poolName(), first.scaleSet, first.group, first.file
	p.Version = commonest(p.nodes, func(n *node) string { return n.version })
	p.MaxPods = commonest(p.nodes, func(n *node) int { return n.pods })
	allocatable := commonest(p.nodes, func(n *node) resources { return n.allocatable })
	p.CPU, p.Memory = scenarios.MilliCPU(allocatable.CPU), scenarios.Bytes(allocatable.Memory)
	labels, taints := map[[2]string]int{}, map[scenarios.Taint]int{}
	var used resources
	for _, n := range p.nodes {
		switch {
		case n.parked && !n.ready:
			p.Parked++
		case !n.ready:
			p.NotReady++
		}
		for key, value := range n.labels {
			labels[[2]string{key, value}]++
		}
		for _, t := range n.taints {
			if taints[t]++; taints[t] == len(p.nodes)/2+1 {
				p.Taints = append(p.Taints, t)
			}
		}
		zone := zoneOf(cmp.Or(n.labels[corev1.LabelTopologyZone], n.labels[diskZone]))
		if zone > 0 && !slices.Contains(p.Zones, zone) {
			p.Zones = append(p.Zones, zone)
		}
		p.GPUs, used = max(p.GPUs, int(n.allocatable.GPUs)), used.plus(requested[n.name])
	}
	slices.Sort(p.Zones)
	p.Count, p.Labels = len(p.nodes)-p.Parked, map[string]string{}
	for label, count := range labels {
		if count > len(p.nodes)/2 && isLabel(label[0], label[1]) && label[0] != corev1.LabelHostname {
			p.Labels[label[0]] = label[1]
		}
	}
	p.VMSize = cmp.Or(p.Labels[corev1.LabelInstanceTypeStable], p.Labels[corev1.LabelInstanceType])
	p.Spot = p.Labels[PriorityLabel] == "spot" || p.Labels["kubernetes.azure.com/priority"] == "spot"
	p.OnAKS = p.Labels[clusterLabel] != "" ||
		strings.HasPrefix(p.ScaleSet, "aks-") && strings.HasSuffix(p.ScaleSet, "-vmss")
	share := func(used, each int64) float64 { return float64(used) / float64(max(1, each)) / float64(len(p.nodes)) }
	p.Fullness = max(share(used.CPU, allocatable.CPU), share(used.Memory, allocatable.Memory))
	switch {
	case first.labels["karpenter.sh/nodepool"] != "":
		p.Unmodelled = "nodes of Karpenter"
	case first.isVM:
		p.Unmodelled = VMsPool
	case p.Name == "" && p.ScaleSet == "":
		p.Unmodelled = "nodes of no scale set or pool"
	}
}

// zoneOf reads eastus-2. A bare number is a fault domain, in a pool that has no zones.
func zoneOf(label string) int {
	i := strings.LastIndexByte(label, '-')
	if zone, err := strconv.Atoi(label[i+1:]); i >= 0 && err == nil && zone <= scenarios.MaxZone {
		return zone
	}
	return 0
}

var reserved = regexp.MustCompile(`(?:kubernetes\.io|k8s\.io|azure\.com)/|^(?:agentpool|storageprofile|storagetier)$`)

// OwnLabels leaves out those that every node has in some form, as the model gives them by itself.
func OwnLabels(labels map[string]string) map[string]string {
	own := maps.Clone(labels)
	maps.DeleteFunc(own, func(key, _ string) bool { return !isOwnLabel(key) })
	return own
}

func isOwnLabel(key string) bool {
	return !reserved.MatchString(key) || key == ModeLabel || key == PriorityLabel ||
		key == "kubernetes.azure.com/accelerator" ||
		strings.HasPrefix(key, "node-role.kubernetes.io/")
}
