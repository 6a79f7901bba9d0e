package scenarios

import "slices"

// Actions returns everything that an event can do.
func Actions() []Action {
	return []Action{DoScale, DoSetCapacity, DoNotReady, DoReady, DoEvict, DoRestart, DoSetBounds, DoUpgrade}
}

// APIs returns every kind of call that a fault can touch.
func APIs() []API {
	return []API{
		ListScaleSets, GetScaleSet, ListVMs, SetCapacity, DeleteInstances, Deallocate, Start, Poll, KubernetesAPI,
	}
}

// Effects returns the effects that a fault can have on calls of one kind.
func Effects(api API) []Effect {
	switch api {
	case ListScaleSets, GetScaleSet:
		return []Effect{Reject, Reset, Slow, Hang, Stale, Wrong, Missing}
	case ListVMs:
		return []Effect{Reject, Reset, Slow, Hang, Stale}
	case SetCapacity:
		return []Effect{Reject, Reset, Slow, Hang, LostReply, Fail, Preempt, NeverRegister}
	case DeleteInstances:
		return []Effect{Reject, Reset, Slow, Hang, LostReply, Fail, Preempt}
	case Deallocate:
		return []Effect{Reject, Reset, Slow, Hang, LostReply, Fail}
	case Start:
		return []Effect{Reject, Reset, Slow, Hang, LostReply, Fail, NeverRegister}
	case Poll:
		return []Effect{Reject, Reset, Slow, Hang}
	case KubernetesAPI:
		return []Effect{Reset, Refuse, Drop}
	}
	return nil
}

// The values of the other enumerated types. A new value needs a constant and a place here.
var (
	providers        = []Provider{VMSS, AgentPool, ClusterAPI}
	clients          = []Client{SDK, Instant}
	capacityDrops    = []CapacityDrops{OnCompletion, OnAccept}
	evictionPolicies = []EvictionPolicy{EvictDelete, EvictDeallocate}
	scaleInPolicies  = []ScaleInPolicy{ScaleInDefault, ScaleInNewestVM, ScaleInOldestVM}
	scaleDownModes   = []ScaleDownMode{ScaleDownDelete, ScaleDownDeallocate}
	leftovers        = []Leaves{
		LeavesNothing, LeavesSurvivors, LeavesStopped, LeavesUnseen, LeavesRunning, LeavesCapacity,
	}
	preemptions  = []Preemption{PreemptNever, PreemptByPut, PreemptByAnyWrite}
	wakeUps      = []WakeUps{Informers, Merged}
	kinds        = []Kind{Deployment, DaemonSet, BarePod}
	taintEffects = []TaintEffect{NoSchedule, NoExecute, PreferNoSchedule}
	triggers     = []Trigger{OnScaleOperation}
	scores       = []Score{
		VMsLostToAutoscaler, VMsLostToAzure, VMsLostToOutside, PodMinutesPending, LongestWait, VMHours, Cost,
		MaxDrift, Restarts, AzureCalls,
	}
)

// allEffects returns the effects of every kind of call, each once.
func allEffects() []Effect {
	var all []Effect
	for _, api := range APIs() {
		for _, e := range Effects(api) {
			if !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
	}
	return all
}
