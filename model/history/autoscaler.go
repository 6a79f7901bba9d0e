package history

import "time"

// SizeReason is how the provider came to a size.
type SizeReason uint8

// The reasons for a size.
const (
	// SizeRead is a capacity that Azure gave, now or in a cached list. Its cause is
	// the BadRead if that was a lie.
	SizeRead SizeReason = iota
	// SizeUnsent is a capacity that the provider wrote into its own cached list
	// and Azure never accepted. Its cause is the Decision.
	SizeUnsent
	// SizeAfterDelete is a subtraction. Its cause is the Call.
	SizeAfterDelete
	// SizeAfterIncrease is the capacity of an accepted PUT. Its cause is the Call.
	SizeAfterIncrease
	// SizeForgotten is the -1 of a process that has not read the size yet. Its
	// cause is the Exit.
	SizeForgotten
)

// SizeChange is a change of curSize, the size that the provider believes in.
type SizeChange struct {
	Entry
	Reason   SizeReason
	From, To int
	// Previous is the pool's SizeChange before this one.
	Previous Ref
}

// SetSize records the provider's curSize, if it changed.
func (h *History) SetSize(pool, size int, reason SizeReason, cause Ref) {
	p := &h.Pools[pool]
	from := -1
	if p.size.Table == Sizes {
		from = h.Sizes[p.size.Index].To
	}
	if from == size {
		return
	}
	c := SizeChange{Entry: Because(pool, cause), Reason: reason, From: from, To: size, Previous: p.size}
	h.stamp(&c.Entry)
	p.size = add(h, Sizes, &h.Sizes, c)
	h.Sample(pool).CurSize = int32(size)
}

// Size returns the latest change of a pool's curSize.
func (h *History) Size(pool int) Ref { return h.Pools[pool].size }

// DecisionKind is what the main loop decided to ask of the provider.
type DecisionKind uint8

// The kinds of decision, with the cause that each names.
const (
	ScaleUp            DecisionKind = iota // what made the oldest of the pods: an Input or a Removal
	ScaleUpToMin                           // the SizeChange
	ScaleDown                              // the Input that last lowered demand, if any
	RemoveUnregistered                     // the Mishap, or the Span in which the view was stale
	RemoveFailed                           // the Mishap
	DecreaseTarget                         // the SizeChange
)

// Decision is the main loop asking the provider for a change.
type Decision struct {
	Entry
	Kind DecisionKind
	// Nodes is how many it means to add or remove.
	Nodes int
	// Target is the size that it believed the pool to have.
	Target int
	// Pods is how many pending pods a scale-up is for, or how many a drain moved.
	Pods int
	// InVain is set if the template of a scale-up took only pods that a real node refuses. It names one of them.
	InVain *TemplateMisfit
	// Err is why the provider refused or failed; empty if it did not.
	Err string
}

// Interrupted is the Err of a scale-down that the end of the process left half done.
const Interrupted = "the process ended first"

// AddDecision records a decision, before the provider is called.
func (h *History) AddDecision(d Decision) Ref {
	h.stamp(&d.Entry)
	return add(h, Decisions, &h.Decisions, d)
}

// BackoffReason is why a pool may not scale up.
type BackoffReason uint8

// The reasons for a backoff, with the cause that each names.
const (
	IncreaseFailed  BackoffReason = iota // the Decision
	RequestTimedOut                      // the Decision
	CreationFailed                       // the Mishap
)

// Backoff is a time in which the autoscaler will not scale a pool up.
type Backoff struct {
	Entry
	Reason BackoffReason
	// Until is cut short if a later backoff, a success or a restart ends it.
	Until time.Duration
}

// AddBackoff records the start of a backoff.
func (h *History) AddBackoff(b Backoff) Ref {
	h.stamp(&b.Entry)
	return add(h, Backoffs, &h.Backoffs, b)
}

// ExitReason is why the autoscaler's process ended.
type ExitReason uint8

// The reasons for an exit, with the cause that each names.
const (
	Restarted        ExitReason = iota // the Input
	Panicked                           // the SizeChange
	ProviderFailed                     // at start; the BadRead
	APIServerMissing                   // at start; the Outage span
	LostLease                          // the Outage span
	KilledInactive                     // by the liveness probe, as an iteration blocked; the last Decision
	KilledFailing                      // by the liveness probe, as iterations kept failing; the BadRead or Decision
	PoolEdited                         // to take up new bounds; the Input
	Crashed                            // by the scenario, of a cause that is not modelled; the Input
)

// Planned reports whether the exit is no failure.
func (r ExitReason) Planned() bool { return r == Restarted || r == PoolEdited }

// Exit is the end of one life of the autoscaler. The Down span that names it as
// its cause lasts until the next process runs.
type Exit struct {
	Entry
	Reason ExitReason
	// Lingered is how long the process ran on after it had lost its lease.
	Lingered time.Duration
}

// AddExit records the end of the autoscaler's process.
func (h *History) AddExit(e Exit) Ref {
	h.stamp(&e.Entry)
	return add(h, Exits, &h.Exits, e)
}
