package history

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// InputKind is something that the world does to the cluster.
type InputKind uint8

// The kinds of input.
const (
	Scale        InputKind = iota // From and To are replicas
	OutsideWrite                  // From and To are capacities
	NotReady                      // To is the number of nodes
	Ready                         // To is the number of nodes
	Evict                         // To is the number of VMs
	Restart
	Load         // From and To are concurrent requests
	SetBounds    // From and To are the new min and max
	Upgrade      // From is the nodes to replace, and To the surge
	UpgradeEnded // From is the nodes that it replaced, and To those that it gave up on
)

// Input is an event of the scenario, or a pod autoscaler's write.
type Input struct {
	Entry
	Kind     InputKind
	Workload int // for Scale and Load
	From, To int
}

// AddInput records an input.
func (h *History) AddInput(in Input) Ref {
	h.stamp(&in.Entry)
	ref := add(h, Inputs, &h.Inputs, in)
	if in.Kind == Scale && in.To < in.From {
		h.scaleIn = ref
	}
	return ref
}

// SpanKind is a condition that lasts.
type SpanKind uint8

// The kinds of span, with the cause that each names.
const (
	// Blind: reads of the pool fail or lie. The fault, or the BadRead.
	Blind SpanKind = iota
	// Barred: a fault, throttling or the span's Limit keeps the pool from one more VM.
	// The fault, if it is one.
	Barred
	// Down: no autoscaler process runs, or it is still starting. The Exit, if there was one.
	Down
	// Outage: Client is cut off from the API server. The fault, or the Call that set
	// it off; none if a sidecar is in the way.
	Outage
	// StaleView: Client's informers are frozen or have never synced. The Outage.
	StaleView
	// Spinning: iterations follow each other with no pause. The last Decision.
	Spinning
	// LoopsFailing: every iteration ends in an error. The BadRead or Decision.
	LoopsFailing
	// LoopBlocked: one iteration has run for more than a minute. What held it up. Its
	// row is added when it ends.
	LoopBlocked

	// The rest are the main loop's reasons for leaving pending pods without a
	// scale-up. A backoff is one too, and has a table of its own. ClusterUnhealthy and
	// LoopCutShort stop scale-down as well, and are recorded even if no pod waits.

	// AwaitingNodes: it counts on nodes that it takes to be on their way to the
	// pool. The Decision that asked for them, or else the SizeChange.
	AwaitingNodes
	// BelievedAtMax: the size that it believes in is at the pool's max. The SizeChange.
	BelievedAtMax
	// ClusterAtLimit: max-nodes-total, cores-total or memory-total is reached.
	ClusterAtLimit
	// PoolUnhealthy: too many of the pool's nodes are missing. The Mishap or the SizeChange.
	PoolUnhealthy
	// ClusterUnhealthy: too many nodes are not ready. What made the latest one so.
	ClusterUnhealthy
	// NoTemplate: the pool has no node to serve as a template, and the provider cannot guess one. That fails
	// every scale-up. The latest Mishap.
	NoTemplate
	// PassedOver: the same, in a release that then leaves out only that pool.
	PassedOver
	// NoGroup: Cluster API's provider does not list the pool as a node group.
	NoGroup
	// WrongTemplate: the span's Template does not take pods that a real node of the pool would. The last Exit, if
	// that lost the template.
	WrongTemplate
	// LoopCutShort: iterations end before they come to scale-up. The BadRead or Decision.
	LoopCutShort
	// PodsDelayed: pods are younger than new-pod-scale-up-delay.
	PodsDelayed
)

// Span is a time in which a condition held, from At on. Spans may overlap.
type Span struct {
	Entry
	Kind SpanKind
	// Until is sim.Never if it held to the end.
	Until    time.Duration
	Client   string
	Limit    Limit
	Template *TemplateMisfit
}

// StopsAutoscaler reports whether the span is of a kind in which its client does none of its work.
func (s *Span) StopsAutoscaler() bool {
	return s.Kind == Down || s.Kind == StaleView || s.Kind == LoopsFailing || s.Kind == LoopBlocked
}

// OpenSpan records the start of a condition.
func (h *History) OpenSpan(kind SpanKind, pool int, cause Ref) Ref {
	s := Span{Entry: Because(pool, cause), Kind: kind, Until: sim.Never}
	h.stamp(&s.Entry)
	return add(h, Spans, &h.Spans, s)
}

// CloseSpan ends the span, if ref names one, and clears ref.
func (h *History) CloseSpan(ref *Ref) {
	if ref.Table == Spans {
		h.Spans[ref.Index].Until = h.engine.Now()
		*ref = Ref{}
	}
}

// AddSpan records a condition that began at from, and ends now.
func (h *History) AddSpan(kind SpanKind, from time.Duration, cause Ref) {
	ref := h.OpenSpan(kind, NoPool, cause)
	h.Spans[ref.Index].At = from
	h.CloseSpan(&ref)
}

// Empty is nodes of one pool that ran no pod from Since until Until, when they got
// one, went or lost their VM, or the run ended.
type Empty struct {
	Pool, Nodes  int
	Since, Until time.Duration
	// Ready says whether they were, at the end of that time.
	Ready bool
}

// shortestEmpty keeps ordinary scale-ups out of the table.
const shortestEmpty = 5 * time.Minute

// AddEmpty records that a node stops being empty.
func (h *History) AddEmpty(pool int, since time.Duration, ready bool) {
	e := Empty{Pool: pool, Since: max(since, 0), Until: tick.Floor(h.engine.Now()), Ready: ready}
	if e.Until-e.Since < shortestEmpty {
		return
	}
	if n := len(h.Empties); n > 0 {
		if e.Nodes = h.Empties[n-1].Nodes; e == h.Empties[n-1] {
			h.Empties[n-1].Nodes++
			return
		}
	}
	e.Nodes = 1
	h.Keep(rowBytes)
	h.Empties = append(h.Empties, e)
}

// Wait is pods that were pending from Since until At, when they were placed or
// removed, or the run ended. Its cause is the Input, Removal or Decision that
// made them. Pods placed in the second in which they were made have none.
type Wait struct {
	Entry
	Workload int
	Pods     int
	Since    time.Duration
}

// AddWait records the end of some pods' wait.
func (h *History) AddWait(w Wait) Ref {
	h.stamp(&w.Entry)
	return add(h, Waits, &h.Waits, w)
}
