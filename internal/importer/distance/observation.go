package distance

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
)

// Kind is something that both a log and a replay show.
type Kind uint8

// The kinds. Those from Backoff on only guide the search, and are not reported.
const (
	ScaleUp Kind = iota
	SizeChange
	Deletion
	Refusal
	Crash
	Waiting
	Undrainable
	Backoff
	needsNodes
	unhealthy
	unregistered
	unneeded
	drainable
	offBeat
	kinds
)

// weights rank the kinds. A scale-up outweighs the changes of size, waiting and unregistered
// VMs that follow from it. A write or a crash outweighs any one sign of a state. Each is
// above what the search charges for one more fault, so a fault is worth one observation.
var weights = [kinds]int{
	ScaleUp: 200, Refusal: 100, Crash: 100, Backoff: 60, SizeChange: 40, Deletion: 40,
	Waiting: 20, needsNodes: 20, unhealthy: 20, unregistered: 20, unneeded: 20,
	Undrainable: 20, drainable: 20, offBeat: 20,
}

// Plural names a reported kind.
func (k Kind) Plural() string {
	return [Backoff]string{
		"scale-ups", "changes of size", "deletes", "refused calls", "crashes",
		"starts and ends of pods' waiting", "blocked drains",
	}[k]
}

// An Observation is one thing that happened.
type Observation struct {
	Kind        Kind
	Pool, Value int
	At          time.Duration
	// Workload names the pods of a Waiting that is not about all.
	Workload string
}

// tell words a reported observation, to follow "the log" or "the replay".
func (o Observation) tell(pools []string) string {
	switch o.Kind {
	case ScaleUp:
		return fmt.Sprintf("scales %s up to %d", pools[o.Pool], o.Value)
	case SizeChange:
		return fmt.Sprintf("believes %s to have a size of %d", pools[o.Pool], o.Value)
	case Deletion:
		return fmt.Sprintf("deletes %s from %s", prose.Count(o.Value, "VM"), pools[o.Pool])
	case Refusal:
		return "has a call for " + pools[o.Pool] + " refused"
	case Undrainable:
		return "cannot drain a node of " + pools[o.Pool]
	case Crash:
		return "has the autoscaler crash"
	}
	if o.Workload != "" {
		return "has pods of " + o.Workload + " pending"
	}
	return [...]string{"has no more pods pending", "has pods pending"}[o.Value]
}

func compareWhat(a, b Observation) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Pool, b.Pool), cmp.Compare(a.Value, b.Value))
}

// observer lists what happened within a log's time, as far as such a log can show it.
type observer struct {
	log  *evidence.Evidence
	seen []Observation
}

// Observe returns the observations of a log's activity or a replay's, sorted by what and then when.
func Observe(a *evidence.Activity, log *evidence.Evidence) []Observation {
	o := observer{log: log}
	o.loops(a.Loops)
	for i := range a.Pools {
		o.pool(a, i)
	}
	for _, e := range a.Exits {
		if IsCrash(e.Reason) && e.At <= log.End+time.Second {
			o.add(Crash, history.NoPool, 0, o.nextStart(a, e))
			if e.At >= log.End-time.Second {
				break // the log ends here, so it cannot show whether the next process fares better
			}
		}
	}
	slices.SortFunc(o.seen, func(a, b Observation) int { return cmp.Or(compareWhat(a, b), cmp.Compare(a.At, b.At)) })
	return o.seen
}

// IsCrash reports whether a process ended by itself. In a log, a probe's kill looks like a rollout.
func IsCrash(r history.ExitReason) bool {
	return !r.Planned() && r != history.KilledFailing && r != history.KilledInactive
}

// nextStart dates a crash, as a scenario's event for one starts the next process at once.
func (o *observer) nextStart(a *evidence.Activity, e evidence.Exit) time.Duration {
	if e.Next < len(a.Starts) && a.Starts[e.Next] <= o.log.End {
		return a.Starts[e.Next]
	}
	return min(e.At, o.log.End)
}

func (o *observer) add(k Kind, pool, value int, at time.Duration) {
	if o.log.From-evidence.SameLoop <= at && at <= o.log.End+evidence.SameLoop {
		o.seen = append(o.seen, Observation{Kind: k, Pool: pool, Value: value, At: at})
	}
}

func (o *observer) loops(loops []evidence.Loop) {
	// states are as of the last loop that showed each. Before the log's first they are not known.
	states := map[Kind]int{}
	state := func(k Kind, value int, l *evidence.Loop) {
		if old, known := states[k]; old != value && (o.log.AtStart || known && l.At > o.log.From+o.log.Period()/2) {
			o.add(k, history.NoPool, value, l.At)
		}
		states[k] = value
	}
	flag := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	for i := range loops {
		l := &loops[i]
		if l.Unregistered > 0 || l.Complete {
			state(unregistered, l.Unregistered, l)
		}
		if l.Unhealthy || !l.Blind() {
			state(unhealthy, flag(l.Unhealthy), l)
		}
		if o.log.NamesPods && !l.Blind() {
			state(needsNodes, flag(len(l.Pending) > 0), l)
			if o.log.Explicit {
				state(Waiting, flag(l.Waiting()), l)
			}
		}
		if i > 0 && l.Woken && l.At-loops[i-1].At < o.log.Period()-evidence.SameLoop {
			o.add(offBeat, history.NoPool, 0, l.At)
		}
	}
}

func (o *observer) pool(a *evidence.Activity, i int) {
	p, log := &a.Pools[i], o.log
	for _, g := range p.Increases {
		o.add(ScaleUp, i, g.To, g.At)
	}
	for _, s := range a.SizesOfLoops(p) {
		if log.Verbose && (log.AtStart || s.At > log.From+log.Period()) { // the log lacks the size before its first
			o.add(SizeChange, i, s.Value, s.At)
		}
	}
	for _, d := range p.Deletes {
		if log.Verbose || log.NamesDeletes {
			o.add(Deletion, i, d.VMs, d.At)
		}
	}
	for _, c := range slices.Concat(p.Puts, p.Deletes, p.Starts) {
		if c.Ending == evidence.Refused {
			o.add(Refusal, i, 0, c.At)
		}
	}
	for _, r := range p.Backoffs {
		o.add(Backoff, i, 0, r.At)
	}
	for _, s := range a.UnneededSpans(p) {
		o.add(unneeded, i, 1, s.From)
		if log.NamesPods { // or else no loop of the log shows that a node is needed
			o.add(unneeded, i, 0, s.Until)
		}
	}
	for _, r := range p.FailedDrains {
		o.add(Undrainable, i, 1, r.At)
	}
	for _, s := range a.UndrainableSpans(p) {
		o.add(Undrainable, i, 0, s.From)
		o.add(drainable, i, 0, s.Until)
	}
}
