package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// Build returns the release that runs: AKS's build of it, if the autoscaler is managed.
func (a *Autoscaler) Build() (*release.Release, error) {
	r, err := release.Lookup(a.Release)
	if err == nil && a.Managed && a.Provider == VMSS {
		r = r.OnAKS()
	}
	return r, err
}

// Settings returns the build with the flags, config and patches on top.
func (a *Autoscaler) Settings() (*release.Settings, error) {
	r, err := a.Build()
	if err != nil {
		return nil, err
	}
	return r.Resolve(a.Flags, a.Config, a.Patches)
}

// OnAKS reports whether AKS's fork runs, by Managed or by a release such as aks-1.33.
func (a *Autoscaler) OnAKS() bool {
	r, err := a.Build()
	return err == nil && r.Managed
}

// Tag returns the upstream release, such as 1.33.5 for aks-1.33.
func (a *Autoscaler) Tag() string {
	if r, err := a.Build(); err == nil {
		return r.Tag()
	}
	return a.Release
}

// refuseVMsPool gives a pool or provider that names AKS's other type of pool a plainer message than "unknown".
func refuseVMsPool(n *tree.Node) error {
	for _, key := range [...]string{"type", "provider"} {
		if strings.EqualFold(n.Find(key).Value(), "VirtualMachines") {
			return errors.New("pools of type VirtualMachines are not modelled, only scale sets")
		}
	}
	return nil
}

// refuseUnmanagedAKS catches a file that says both that AKS runs the autoscaler and that it does not.
func refuseUnmanagedAKS(n *tree.Node) error {
	r, err := release.Lookup(n.Find("release").Value())
	if managed, notBool := units.ParseBool(n.Find("managed").Value()); err == nil &&
		notBool == nil && r.Managed && !managed {
		return fmt.Errorf("release %s is managed; for upstream's code, give release %s", r.Name, r.Tag())
	}
	return nil
}

// reservedCPU is what AKS keeps of a node for itself (Microsoft Learn, "Node resource reservations in AKS").
func reservedCPU(cores int64) MilliCPU {
	if cores <= 1 {
		return 60
	}
	return MilliCPU(60 + 20*min(cores, 4) + 10*max(cores-4, 0))
}

// reservedMemory follows the same page, for Kubernetes 1.29 on. It includes the threshold of eviction.
func reservedMemory(memory Bytes, maxPods int) Bytes {
	const mi = 1 << 20
	return min(Bytes(20*min(maxPods, maxPodsOnNode)+50)*mi, memory/4/mi*mi) + 100*mi
}

// ScaleDownMode is what a scale-down does with a VM. None means Delete.
type ScaleDownMode string

// The scale-down modes.
const (
	ScaleDownDelete     ScaleDownMode = "Delete"
	ScaleDownDeallocate ScaleDownMode = "Deallocate"
)

// Deallocates reports whether a scale-down parks the pool's VMs.
func (p *Pool) Deallocates() bool { return p.ScaleDownMode == ScaleDownDeallocate }

// Parked returns the VMs that are deallocated at the start.
func (p *Pool) Parked() int {
	if p.Deallocates() {
		return p.DeallocatedVMs
	}
	return 0
}

// Deallocates reports whether any pool is in Deallocate mode.
func (s *Scenario) Deallocates() bool {
	return slices.ContainsFunc(s.Pools, func(p Pool) bool { return p.Deallocates() })
}

// Surge is how many VMs an upgrade adds while it runs. The zero value is AKS's default, 10%.
type Surge struct {
	Amount  int
	Percent bool
}

// Of returns the surge for a pool of that size: a share is rounded up, and none exceeds the pool.
func (s Surge) Of(size int) int {
	if s = cmp.Or(s, Surge{10, true}); s.Percent {
		return (size*s.Amount + 99) / 100
	}
	return min(s.Amount, size)
}

func (s Surge) String() string {
	if s.Percent {
		return strconv.Itoa(s.Amount) + "%"
	}
	return strconv.Itoa(s.Amount)
}

func parseSurge(text string) (Surge, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := units.ParseInt(strings.TrimSpace(digits))
	if err != nil || n < 1 {
		return Surge{}, errors.New("is not a number of VMs above 0, or a percentage such as 33%")
	}
	return Surge{int(n), percent}, nil
}

// Bounds returns a pool's min and max after a setBounds event, given those before it.
func (e *Event) Bounds(oldMin, oldMax int) (newMin, newMax int) {
	return *cmp.Or(e.Min, &oldMin), *cmp.Or(e.Max, &oldMax)
}

// mostAdded bounds the VMs by which a setBounds or an upgrade lets the pool grow.
func (e *Event) mostAdded(p *Pool) int {
	if e.Do == DoUpgrade {
		return e.Surge.Of(max(p.VMs, p.Max))
	}
	low, high := e.Bounds(0, 0)
	return max(low-p.VMs, high-p.Max)
}

func (v *validator) scaleDownMode(p *Pool) {
	v.count("deallocatedVMs", p.DeallocatedVMs, maxPoolSize)
	switch {
	case !oneOf(v, "scaleDownMode", cmp.Or(p.ScaleDownMode, ScaleDownDelete), scaleDownModes) || !p.Deallocates():
	case !v.s.Autoscaler.OnAKS():
		v.fail("scaleDownMode", "only AKS's fork can deallocate; give autoscaler.managed: true, or a release such as aks-1.33")
	case p.Spot:
		v.fail("scaleDownMode", "AKS does not offer Deallocate for a Spot pool").given("spot")
	}
}

// poolEdit checks the keys of setBounds and upgrade.
func (v *validator) poolEdit(e *Event) {
	low, high := e.Bounds(0, 0)
	v.count("min", low, maxPoolSize)
	v.count("max", high, maxPoolSize)
	if e.Surge.Percent {
		v.count("surge", e.Surge.Amount, 100)
	} else {
		v.count("surge", e.Surge.Amount, maxPoolSize)
	}
	switch {
	case e.Do == DoSetBounds && e.Min == nil && e.Max == nil:
		v.fail("", "setBounds takes min, max or both").given("min", "max")
	case e.Do == DoUpgrade && v.s.Autoscaler.Provider != VMSS:
		v.fail("do", "an upgrade is modelled only for the provider vmss")
	}
}

// boundsStayInOrder follows each pool's bounds through the edits, which may each give only one.
func (v *validator) boundsStayInOrder() {
	var edits []int
	for i := range v.s.Events {
		if e := &v.s.Events[i]; e.Do == DoSetBounds && v.pools.index(e.Pool) >= 0 {
			edits = append(edits, i)
		}
	}
	if len(edits) == 0 {
		return
	}
	slices.SortStableFunc(edits, func(a, b int) int { return cmp.Compare(v.s.Events[a].At, v.s.Events[b].At) })
	pools := slices.Clone(v.s.Pools)
	for _, i := range edits {
		e := &v.s.Events[i]
		p := &pools[v.pools.index(e.Pool)]
		if p.Min, p.Max = e.Bounds(p.Min, p.Max); p.Min > p.Max && p.Max >= 0 {
			v.list, v.index = "events", i
			v.fail("", "it leaves min %d above max %d", p.Min, p.Max).given("min", "max")
		}
	}
	v.list = ""
}
