package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// remediesForPods follow from a template that is wrong, or from a pod that keeps its node.
func remediesForPods(s *scenarios.Scenario, harm *check.Harm) []remedy {
	switch harm.Cause {
	case explain.Template, explain.LostTemplate, explain.WrongTemplate:
		return append(rightTags(s, harm), keepANode(s, harm.Pool))
	case explain.NoTemplate:
		return []remedy{one(key("enableDynamicInstanceList", true)), keepANode(s, harm.Pool)}
	case explain.TemplateZone:
		return poolForEachZone(s, harm.Pool)
	case explain.Expendable:
		lowest := 0
		for _, w := range harm.Workloads {
			lowest = min(lowest, s.Workloads[w].Priority)
		}
		return []remedy{
			one(flag("expendable-pods-priority-cutoff", lowest)).but("Every pod of that priority then gets nodes."),
		}
	case explain.DaemonSets:
		return []remedy{one(flag("ignore-daemonsets-utilization", true))}
	case explain.LocalStorage:
		return []remedy{one(flag("skip-nodes-with-local-storage", false)).
			but("Any pod's emptyDir is then lost when its node is drained, so check what yours keep there.")}
	case explain.SystemPod, explain.DisruptionBudget:
		budget := change("workloads."+s.Workloads[harm.Workloads[0]].Name+".disruptionBudget", "{maxUnavailable: 1}")
		return []remedy{
			one(budget).but("One of its pods can then be down during a drain, so it needs replicas to spare."),
		}
	}
	return nil
}

func keepANode(s *scenarios.Scenario, pool int) remedy {
	set := Setting{change(pathOf(s, pool)+".min", max(1, s.Pools[pool].Min))}
	if settings, _ := s.Autoscaler.Settings(); !settings.Flags.EnforceMinSize { // it has been run
		set = append(set, flag("enforce-node-group-min-size", true))
	}
	return one(set...)
}

// rightTags has the scale set's tags describe its real nodes, in the respect in which the guess was wrong.
func rightTags(s *scenarios.Scenario, harm *check.Harm) []remedy {
	p, mistake := &s.Pools[harm.Pool], harm.Template
	if mistake == nil || mistake.Source != history.FromGuess || s.Autoscaler.Provider != scenarios.VMSS {
		return nil
	}
	tags := tagsOfNodes(p)
	switch mistake.Kind {
	case history.TooLittleCPU:
		const kubeProxy = 100 // which the provider takes off again
		tags = map[string]string{scenarios.ResourceTag("cpu"): fmt.Sprintf("%dm", p.CPU+kubeProxy)}
	case history.TooLittleMemory:
		tags = map[string]string{scenarios.ResourceTag("memory"): fmt.Sprintf("%dMi", p.Memory>>20)}
	case history.TooFewGPUs:
		tags = map[string]string{scenarios.ResourceTag("nvidia.com/gpu"): fmt.Sprint(p.GPUs)}
	}
	var set Setting
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		if p.Tags[name] != tags[name] {
			set = append(set, change(pathOf(s, harm.Pool)+".tags."+name, asJSON(tags[name])))
		}
	}
	if name, _ := scenarios.TaintTag(scenarios.Taint{Key: mistake.Key}); mistake.Kind == history.Tainted &&
		tags[name] == "" {
		set = append(set, change(pathOf(s, harm.Pool)+".tags."+name, "null"))
	}
	return []remedy{one(set...)}
}

// tagsOfNodes returns the tags that tell the autoscaler of a pool's labels and taints.
func tagsOfNodes(p *scenarios.Pool) map[string]string {
	tags := map[string]string{}
	for key, value := range p.Labels {
		tags[scenarios.LabelTag(key)] = value
	}
	for _, taint := range p.Taints {
		name, value := scenarios.TaintTag(taint)
		tags[name] = value
	}
	return tags
}

// poolForEachZone adds pools, since the zones of one that exists cannot change.
func poolForEachZone(s *scenarios.Scenario, pool int) []remedy {
	var twins []scenarios.Pool
	for _, zone := range s.Pools[pool].Zones {
		twin := twinOf(s, pool, fmt.Sprint("z", zone))
		twin.Zones = scenarios.Zones{zone}
		twins = append(twins, twin)
	}
	return []remedy{one(addPools(s, pool, twins...)...)}
}

// secondPool is an empty pool of like nodes, which the pods of the first may use too.
func secondPool(s *scenarios.Scenario, pool int) []remedy {
	if pool == history.NoPool {
		return nil
	}
	twin := twinOf(s, pool, "2")
	twin.Spot, twin.ScaleDownMode = false, scenarios.NewPool("").ScaleDownMode
	return []remedy{one(addPools(s, pool, twin)...).but("This assumes that Azure can fill the new pool, so give it another VM size or zone.")}
}

// twinOf returns an empty pool like that one, which the autoscaler can grow from zero.
func twinOf(s *scenarios.Scenario, pool int, suffix string) scenarios.Pool {
	twin := s.Pools[pool]
	for s.PoolIndex(twin.Name) >= 0 {
		twin.Name += suffix
	}
	twin.Min, twin.VMs, twin.FailedVMs, twin.DeallocatedVMs, twin.ExpanderPriority = 0, 0, 0, 0, 0
	if !s.Autoscaler.Managed {
		twin.Tags = tagsOfNodes(&twin)
		maps.Copy(twin.Tags, s.Pools[pool].Tags)
	}
	return twin
}

// addPools adds them, and lets the workloads that name the first pool use them too.
func addPools(s *scenarios.Scenario, first int, pools ...scenarios.Pool) (set Setting) {
	alone := scenarios.New()
	alone.Autoscaler, alone.Pools = s.Autoscaler, pools
	var written struct{ Pools []json.RawMessage }
	_ = json.Unmarshal(alone.JSON(), &written) // it is our own
	var names []string
	for i, p := range pools {
		set, names = append(set, change("pools."+p.Name, asJSON(written.Pools[i]))), append(names, p.Name)
	}
	for _, w := range s.Workloads {
		if slices.Contains(w.Pools, s.Pools[first].Name) {
			set = append(set, change("workloads."+w.Name+".pools", asJSON(slices.Concat(w.Pools, names))))
		}
	}
	return set
}

func asJSON[T string | []string | json.RawMessage](value T) string {
	text, _ := json.Marshal(value) // none of these can fail
	return string(text)
}
