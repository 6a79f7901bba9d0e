package scenarios

import (
	"errors"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

// Taint is a taint of a pool's nodes.
type Taint struct {
	Key, Value string
	Effect     TaintEffect
}

// TaintEffect is what a taint does to the pods that do not tolerate it.
type TaintEffect string

// The effects. The last keeps no pod away.
const (
	NoSchedule       TaintEffect = "NoSchedule"
	NoExecute        TaintEffect = "NoExecute"
	PreferNoSchedule TaintEffect = "PreferNoSchedule"
)

// ParseTaint reads key=value:Effect or key:Effect, as kubectl does.
func ParseTaint(text string) (Taint, error) {
	pair, effect, _ := strings.Cut(strings.TrimSpace(text), ":")
	key, value, _ := strings.Cut(pair, "=")
	i := slices.IndexFunc(taintEffects, func(e TaintEffect) bool { return strings.EqualFold(string(e), effect) })
	if key == "" || i < 0 {
		return Taint{}, errors.New("is not a taint; write key=value:NoSchedule, or end it with NoExecute or PreferNoSchedule")
	}
	return Taint{key, value, taintEffects[i]}, nil
}

func (t Taint) String() string { return t.Pair() + ":" + string(t.Effect) }

// Pair returns key=value, or the key if there is no value.
func (t Taint) Pair() string { return strings.TrimSuffix(t.Key+"="+t.Value, "=") }

// Cores returns the cores of quota that one of the pool's VMs takes.
func (p *Pool) Cores() int64 {
	if p.VMSize != "" {
		if size, ok := vmsize.Lookup(p.VMSize); ok {
			return size.BilledCPUs
		}
	}
	return (int64(p.CPU) + 999) / 1000
}

// Allocatable returns the cpu, memory and gpus of a pool that gives none of its own. For
// an unknown vmSize all are 0.
func (s *Scenario) Allocatable(p *Pool) (cpu MilliCPU, memory Bytes, gpus int) {
	if p.VMSize == "" {
		usual := NewPool("")
		return usual.CPU, usual.Memory, 0
	}
	size, _ := vmsize.Lookup(p.VMSize)
	cpu, memory = MilliCPU(size.CPUs*1000), Bytes(size.Memory)
	if cpu > 0 && s.Autoscaler.OnAKS() {
		cpu, memory = cpu-reservedCPU(size.CPUs), memory-reservedMemory(memory, p.MaxPods)
	}
	return cpu, memory, int(size.GPUs)
}

// settleSizes gives each pool that was read from root what follows from its vmSize.
func (s *Scenario) settleSizes(root *tree.Node) {
	for i := range s.Pools {
		p := &s.Pools[i]
		if p.VMSize == "" {
			continue
		}
		if size, ok := vmsize.Lookup(p.VMSize); ok {
			p.VMSize = size.Name
		}
		absent := func(key string) bool {
			n := root.Get("pools").Items[i].Get(key)
			return n == nil || n.Kind == tree.Null
		}
		cpu, memory, gpus := s.Allocatable(p)
		if absent("cpu") {
			p.CPU = cpu
		}
		if absent("memory") {
			p.Memory = memory
		}
		if absent("gpus") {
			p.GPUs = gpus
		}
	}
}

// encode returns the scenario as a document, without what settleSizes would fill in. So a
// change of vmSize takes those values along.
func (s *Scenario) encode() *tree.Node {
	root := format().Encode(s)
	for i := range s.Pools {
		p, n := &s.Pools[i], root.Get("pools").Items[i]
		cpu, memory, gpus := s.Allocatable(p)
		n.Items = slices.DeleteFunc(n.Items, func(e *tree.Node) bool {
			return e.Key == "cpu" && p.CPU == cpu || e.Key == "memory" && p.Memory == memory ||
				e.Key == "gpus" && p.GPUs == gpus
		})
	}
	return root
}

// node checks what a pool says of its nodes.
func (v *validator) node(p *Pool) {
	if p.VMSize != "" {
		switch size, known := vmsize.Lookup(p.VMSize); {
		case !known && (p.CPU == 0 || p.Memory == 0):
			v.fail("vmSize", "%s is not a size that this program knows; check its spelling, or give the pool's cpu and memory too",
				tree.Quote(p.VMSize)).given("cpu", "memory")
			return
		case known && int64(p.CPU) > size.CPUs*1000:
			v.fail("cpu", "%s is more than the %d of a %s", units.FormatMilliCPU(int64(p.CPU)), size.CPUs, size.Name)
		}
	}
	v.resources(p.CPU, p.Memory)
	if p.CPU == 0 {
		v.fail("cpu", "must be above 0")
	}
	if p.Memory >= 0 && p.Memory < minMemory {
		v.fail("memory", "%s bytes is too little for a node; give a unit, as in 16Gi",
			units.FormatBytes(int64(p.Memory)))
	}
	if v.count("maxPods", p.MaxPods, maxPodsOnNode); p.MaxPods == 0 {
		v.fail("maxPods", "must be above 0")
	}
	v.count("gpus", p.GPUs, maxGPUs)
	v.time("gpuTime", p.GPUTime, maxTime)
	v.few("labels", len(p.Labels))
	v.few("taints", len(p.Taints))
	v.few("tags", len(p.Tags))
	for _, t := range p.Taints {
		if t.Key == "" || !slices.Contains(taintEffects, t.Effect) {
			v.fail("taints", "%s lacks a key or a known effect", tree.Quote(t.String()))
		}
	}
	if p.Price != nil && !(*p.Price >= 0 && *p.Price <= maxPrice) {
		v.fail("price", "%s is negative or past the limit of %d", units.FormatFloat(*p.Price), maxPrice)
	}
}
