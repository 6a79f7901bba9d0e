package shrink

import (
	"slices"

	"github.com/azscalesim/azscalesim/scenarios"
)

// fields lists the fields of s, in an order that rests only on the lengths of its lists.
// It leaves out those that say what a thing is, such as a fault's api.
func (k *shrinker) fields(s *scenarios.Scenario) []field {
	def := scenarios.New()
	all := slices.Concat(
		[]field{plain(&s.Seed, def.Seed)},
		autoscalerFields(&s.Autoscaler, &def.Autoscaler),
		azureFields(&s.Azure, &def.Azure),
		kubernetesFields(&s.Kubernetes, &def.Kubernetes),
	)
	for i := range s.Faults {
		all = append(all, faultFields(&s.Faults[i])...)
	}
	for i := range s.Events {
		all = append(all, eventFields(&s.Events[i])...)
	}
	for _, w := range s.Workloads {
		for i := range w.Load {
			all = append(all, duration(&w.Load[i].At, 0), count(&w.Load[i].Requests, 0))
		}
	}
	if k.clusterIsGiven() {
		return all
	}
	for i := range s.Workloads {
		all = append(all, workloadFields(&s.Workloads[i])...)
	}
	for i := range s.Pools {
		all = append(all, poolFields(&s.Pools[i])...)
	}
	return all
}

func autoscalerFields(a, def *scenarios.Autoscaler) []field {
	return []field{
		duration(&a.LoopTime, def.LoopTime),
		plain(&a.LivenessProbe, def.LivenessProbe),
		plain(&a.Managed, def.Managed),
	}
}

func azureFields(az, def *scenarios.Azure) []field {
	return []field{
		timeRange(&az.CreateTime, def.CreateTime),
		timeRange(&az.DeleteTime, def.DeleteTime),
		timeRange(&az.StartTime, def.StartTime),
		timeRange(&az.CallTime, def.CallTime),
		plain(&az.Client, def.Client),
		plain(&az.CapacityDrops, def.CapacityDrops),
		count(&az.QuotaCores, def.QuotaCores),
		count(&az.SpotQuotaCores, def.SpotQuotaCores),
		plain(&az.SpotSharesQuota, def.SpotSharesQuota),
		count(&az.SubnetAddresses, def.SubnetAddresses),
		plain(&az.Throttling, def.Throttling),
		duration(&az.ListDelay, def.ListDelay),
		optionalRange(&az.ForceDeleteTime, def.ForceDeleteTime),
		plain(&az.SurvivorsCount, def.SurvivorsCount),
		plain(&az.RejectUnknownIDs, def.RejectUnknownIDs),
		plain(&az.UnhealthyFirst, def.UnhealthyFirst),
		plain(&az.DeletesMoveETag, def.DeletesMoveETag),
		plain(&az.Preemption, def.Preemption),
		plain(&az.FinishPreempted, def.FinishPreempted),
		duration(&az.PutRetryAfter, def.PutRetryAfter),
		duration(&az.PollRetryAfter, def.PollRetryAfter),
		count(&az.PageSize, def.PageSize),
	}
}

func kubernetesFields(k, def *scenarios.Kubernetes) []field {
	return []field{
		timeRange(&k.RegisterTime, def.RegisterTime),
		duration(&k.TolerationTime, def.TolerationTime),
		duration(&k.GhostTime, def.GhostTime),
		plain(&k.ProviderIDs, def.ProviderIDs),
		plain(&k.WakeUps, def.WakeUps),
		plain(&k.Mesh, def.Mesh),
	}
}

func faultFields(f *scenarios.Fault) []field {
	def := scenarios.NewFault(f.API, f.Effect)
	return []field{
		plain(&f.Name, def.Name),
		duration(&f.From, def.From),
		duration(&f.Until, def.Until),
		plain(&f.Pool, def.Pool),
		plain(&f.Probability, def.Probability),
		count(&f.Times, def.Times),
		plain(&f.Status, def.Status),
		plain(&f.Code, def.Code),
		plain(&f.Message, def.Message),
		duration(&f.RetryAfter, def.RetryAfter),
		optionalRange(&f.After, def.After),
		count(&f.Count, def.Count),
		items(&f.IDs),
		plain(&f.Leaves, def.Leaves),
		count(&f.Capacity, def.Capacity),
		plain(&f.Client, def.Client),
		plain(&f.Trigger, def.Trigger),
		timeRange(&f.Lasts, def.Lasts),
	}
}

func eventFields(e *scenarios.Event) []field {
	return []field{
		plain(&e.Name, ""),
		duration(&e.At, 0),
		plain(&e.Workload, ""),
		count(&e.Replicas, 0),
		plain(&e.Pool, ""),
		count(&e.Capacity, 0),
		items(&e.IDs),
		count(&e.Count, 0),
		plain(&e.SamePod, false),
		plain(&e.Crash, false),
		plain(&e.Min, nil),
		plain(&e.Max, nil),
		plain(&e.Surge, scenarios.Surge{}),
	}
}

func workloadFields(w *scenarios.Workload) []field {
	return []field{
		count(&w.Replicas, 0),
		plain(&w.Memory, 0),
		wholeList(&w.Pools),
		duration(&w.TerminationTime, 0),
		plain(&w.PodAutoscaler, ""),
		plain(&w.Kind, ""),
		plain(&w.Namespace, ""),
		count(&w.GPUs, 0),
		keys{&w.NodeSelector},
		items(&w.Tolerations),
		items(&w.Zones),
		plain(&w.OnePerNode, false),
		plain(&w.SpreadZones, false),
		count(&w.Priority, 0),
		plain(&w.SafeToEvict, nil),
		plain(&w.LocalStorage, false),
		plain(&w.DisruptionBudget, nil),
	}
}

func poolFields(p *scenarios.Pool) []field {
	def := scenarios.NewPool(p.Name)
	return []field{
		count(&p.Min, def.Min),
		count(&p.Max, def.Max),
		count(&p.VMs, def.VMs),
		count(&p.FailedVMs, def.FailedVMs),
		count(&p.DeallocatedVMs, def.DeallocatedVMs),
		plain(&p.ScaleDownMode, def.ScaleDownMode),
		plain(&p.VMSize, def.VMSize),
		plain(&p.CPU, def.CPU),
		plain(&p.Memory, def.Memory),
		count(&p.GPUs, def.GPUs),
		duration(&p.GPUTime, def.GPUTime),
		keys{&p.Labels},
		items(&p.Taints),
		keys{&p.Tags},
		plain(&p.Price, def.Price),
		count(&p.MaxPods, def.MaxPods),
		plain(&p.Spot, def.Spot),
		plain(&p.EvictionPolicy, def.EvictionPolicy),
		items(&p.Zones),
		plain(&p.ScaleInPolicy, def.ScaleInPolicy),
		count(&p.ExpanderPriority, def.ExpanderPriority),
		plain(&p.CapacityAnnotations, def.CapacityAnnotations),
	}
}

// plainerEffect maps an effect to the one of which it is a special case.
var plainerEffect = map[scenarios.Effect]scenarios.Effect{
	scenarios.Preempt: scenarios.Fail, scenarios.Reset: scenarios.Reject,
}

// resetFields tries to leave each field out, or else to make it plainer.
func (k *shrinker) resetFields() {
	for i, f := range k.fields(k.best) {
		if !f.isDefault() {
			k.try(func(s *scenarios.Scenario) { k.fields(s)[i].reset() })
		}
	}
	for i, f := range k.best.Faults {
		if effect, ok := plainerEffect[f.Effect]; ok {
			k.try(func(s *scenarios.Scenario) { s.Faults[i].Effect = effect })
		}
	}
	// One pod to a node is the easiest to follow.
	for i, w := range k.best.Workloads {
		if cpu := k.best.Pools[0].CPU / 4 * 3; w.CPU > 0 && 2*w.CPU <= k.best.Pools[0].CPU &&
			w.Kind != scenarios.DaemonSet {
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
