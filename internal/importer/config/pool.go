package config

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/listing"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

// The limits on what the files say together.
const (
	MaxPools = 2000
	maxCount = 100_000
)

// Pool is what one file says of a pool. What it does not say is nil or empty.
type Pool struct {
	// Name and Alias are text of the file's: check them before showing them.
	Name, Alias              string
	Min, Max, Count, MaxPods *int
	VMSize                   string
	Zones                    []int
	Labels, Tags             map[string]string
	Taints                   []scenarios.Taint
	// Deallocates is the eviction policy of Spot VMs, and Parks the scale-down mode.
	Spot, Deallocates, Parks bool
	Scaling                  Scaling
	// Unmodelled says what kind of pool it is, if not one that can be modelled.
	Unmodelled string
	// Nodes are its nodes in a listing.
	Nodes *listing.Pool
	Health
	File File

	ofChart bool
}

// Scaling is who sets a pool's size. The greater says the more.
type Scaling int

// Who can set a pool's size.
const (
	NotSaid Scaling = iota
	Fixed
	ByAKS
	SomeAutoscaler
	OwnAutoscaler
)

// Health is what ails a pool at the moment. Count includes the VMs that it counts.
type Health struct {
	NotReady, Unregistered, Parked int
	BackedOff, OutOfQuota          bool
	// Code is that of the error behind the backoff.
	Code string
}

func count(text string) *int {
	n, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || n < 0 || n > maxCount {
		return nil
	}
	return &n
}

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

// find is [tree.Node.Find] for keys as the documents spell them.
func find(n *tree.Node, keys ...string) *tree.Node {
	for _, key := range keys {
		if found := n.Find(tree.FoldKey(key)); found != nil && found.Kind != tree.Null {
			return found
		}
	}
	return nil
}

// needed returns a value without which a pool would not be the user's.
func (r *reader) needed(n *tree.Node) string {
	if why := unresolved(r.at(n)); why != "" {
		r.fail("%s cannot be worked out: %s", keyOf(n), why)
		return ""
	}
	return n.Value()
}

func keyOf(n *tree.Node) string {
	if n.Key == "" {
		return "an item of a pool's list"
	}
	return n.Key
}

func (r *reader) number(parent *tree.Node, keys ...string) *int {
	n := find(parent, keys...)
	text := r.needed(n)
	if text != "" && count(text) == nil || len(n.Children()) > 0 {
		r.fail("%s is not a number from 0 to %d", n.Key, maxCount)
	}
	return count(text)
}

var sizeName = regexp.MustCompile(`(?i)^standard_[a-z]{1,3}\d[\w-]{0,30}$`)

func (r *reader) vmSize(name string) string {
	switch size, known := vmsize.Lookup(name); {
	case known:
		return size.Name
	case sizeName.MatchString(name):
		return name
	case name != "":
		r.warn("a pool's VM size is left out: it is not of Azure's form")
	}
	return ""
}

func isLabel(key, value string) bool {
	return len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) == 0
}

func (r *reader) addPool(p Pool) {
	if r.found++; len(r.Pools) >= 4*MaxPools {
		r.line = 0
		r.fail("its pools are %v of %d", ErrLimit, MaxPools)
		return
	}
	p.File = r.file
	r.Pools = append(r.Pools, p)
}

func (s *Setup) addListedPools() {
	for _, nodes := range s.Listing.Pools() {
		r := s.reader(File(nodes.File))
		if s.nodeResourceGroup != "" && nodes.ResourceGroup != "" &&
			!strings.EqualFold(s.nodeResourceGroup, nodes.ResourceGroup) {
			const format = "the files hold two clusters: these nodes are in the resource group %s, " +
				"and those of az aks show in %s"
			r.fail(format, shown(nodes.ResourceGroup), shown(strings.ToLower(s.nodeResourceGroup)))
		}
		s.OnAKS = s.OnAKS || nodes.OnAKS
		r.version(nodes.Version, NodePool)
		r.addPool(Pool{
			Name: nodes.Name, Alias: nodes.ScaleSet, Count: &nodes.Count, MaxPods: &nodes.MaxPods, Nodes: nodes,
			VMSize: r.vmSize(nodes.VMSize), Zones: nodes.Zones, Labels: nodes.Labels, Taints: nodes.Taints,
			Spot: nodes.Spot, Unmodelled: nodes.Unmodelled,
			Health: Health{NotReady: nodes.NotReady, Parked: nodes.Parked},
		})
	}
}
