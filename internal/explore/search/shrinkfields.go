package search

import (
	"reflect"
	"slices"

	"github.com/azscalesim/azscalesim/scenarios"
)

// field is a value in a scenario, and what it is if the file leaves it out.
// Fields are found by reflection, so that one added to the format shrinks too.
type field struct{ value, usual reflect.Value }

// passedOver lists the fields that say what a thing is, and Load, whose steps are fields.
var passedOver = []string{"Release", "Provider", "Patches", "API", "Effect", "Do", "Load"}

// fields lists the fields of s, in an order that rests only on the lengths of its lists.
func (k *shrinker) fields(s *scenarios.Scenario) []field {
	var all []field
	add := func(value, usual any) {
		v, u := reflect.ValueOf(value).Elem(), reflect.ValueOf(usual)
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() && f.Type.Kind() != reflect.Map && !slices.Contains(passedOver, f.Name) {
				all = append(all, field{v.Field(i), u.Field(i)})
			}
		}
	}
	usual := scenarios.New()
	all = append(all, field{reflect.ValueOf(&s.Seed).Elem(), reflect.ValueOf(usual.Seed)})
	add(&s.Autoscaler, usual.Autoscaler)
	add(&s.Azure, usual.Azure)
	add(&s.Kubernetes, usual.Kubernetes)
	for i, f := range s.Faults {
		add(&s.Faults[i], scenarios.NewFault(f.API, f.Effect))
	}
	for i := range s.Events {
		add(&s.Events[i], scenarios.Event{})
	}
	for _, w := range s.Workloads {
		for i := range w.Load {
			add(&w.Load[i], scenarios.LoadStep{})
		}
	}
	if k.clusterIsGiven() {
		return all
	}
	for i, w := range s.Workloads {
		add(&s.Workloads[i], scenarios.Workload{Name: w.Name, CPU: w.CPU})
	}
	for i, p := range s.Pools {
		add(&s.Pools[i], scenarios.NewPool(p.Name))
	}
	return all
}

func (f field) isUsual() bool {
	if f.value.Kind() == reflect.Slice {
		return f.value.Len() == 0
	}
	return reflect.DeepEqual(f.value.Interface(), f.usual.Interface())
}

// plainerEffect maps an effect to the one of which it is a special case.
var plainerEffect = map[scenarios.Effect]scenarios.Effect{scenarios.Preempt: scenarios.Fail, scenarios.Reset: scenarios.Reject}

// resetFields tries to leave each field out, or else to make it plainer.
func (k *shrinker) resetFields() {
	for i, f := range k.fields(k.best) {
		if !f.isUsual() {
			k.try(func(s *scenarios.Scenario) { k.fields(s)[i].value.Set(f.usual) })
		}
	}
	for i, f := range k.best.Faults {
		if effect, ok := plainerEffect[f.Effect]; ok {
			k.try(func(s *scenarios.Scenario) { s.Faults[i].Effect = effect })
		}
	}
	// One pod to a node is the easiest to follow.
	for i, w := range k.best.Workloads {
		if cpu := k.best.Pools[0].CPU / 4 * 3; w.CPU > 0 && 2*w.CPU <= k.best.Pools[0].CPU {
			k.try(func(s *scenarios.Scenario) { resizePods(s, i, cpu) })
		}
	}
}

// resizePods gives a workload fewer and larger pods, which need as many nodes.
func resizePods(s *scenarios.Scenario, workload int, cpu scenarios.MilliCPU) {
	w := &s.Workloads[workload]
	perNode := int(s.Pools[0].CPU / w.CPU)
	w.CPU, w.Replicas = cpu, (w.Replicas+perNode-1)/perNode
	for i := range s.Events {
		if e := &s.Events[i]; e.Do == scenarios.DoScale && s.WorkloadIndex(e.Workload) == workload {
			e.Replicas = (e.Replicas + perNode - 1) / perNode
		}
	}
}
