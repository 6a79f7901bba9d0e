package scenarios

// Invariants returns every invariant, in the order in which they are reported.
func Invariants() []Invariant {
	return []Invariant{
		SizeNotBelowMin, SizeTracksCapacity, ScaleUpNeverShrinks, CapacityWithinBounds,
		NoUndrainedLoss, PodsGetNodes, AutoscalerStaysUp, ReplicasTrackLoad,
	}
}

// Actions returns everything that an event can do.
func Actions() []Action {
	return []Action{DoScale, DoSetCapacity, DoNotReady, DoReady, DoEvict, DoRestart}
}

// APIs returns every kind of call that a fault can touch.
func APIs() []API {
	return []API{ListScaleSets, GetScaleSet, ListVMs, SetCapacity, DeleteInstances, Poll, KubernetesAPI}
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
	case Poll:
		return []Effect{Reject, Reset, Slow, Hang}
	case KubernetesAPI:
		return []Effect{Reset, Refuse, Drop}
	}
	return nil
}
