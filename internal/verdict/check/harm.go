package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// HarmKind is something that a cluster's owner would complain of.
type HarmKind string

// The kinds of harm.
const (
	BusyVMsLost    HarmKind = "busy-vms-lost"
	PodsWaited     HarmKind = "pods-waited"
	AutoscalerDown HarmKind = "autoscaler-down"
	VMsWasted      HarmKind = "vms-wasted"
	IdleVMs        HarmKind = "idle-vms"
)

// HarmKinds lists them, the gravest first.
func HarmKinds() []HarmKind {
	return []HarmKind{BusyVMsLost, PodsWaited, AutoscalerDown, VMsWasted, IdleVMs}
}

// Harm is all the harm of one kind that had one cause, whoever was to blame.
type Harm struct {
	Kind  HarmKind      `json:"kind"`
	Cause explain.Cause `json:"cause"`
	// Message says how much, how long and why. It holds users' names as they are.
	Message string `json:"message"`
	// NotInLog says that it begins after an imported scenario's replay departs from its log.
	NotInLog bool `json:"notInLog,omitempty"`
	// Brief says only how much and how long.
	Brief string `json:"-"`
	// Pool is where the trouble lay: history.NoPool if in no single pool.
	Pool int `json:"-"`
	// Workloads are those whose pods waited, or kept the VMs.
	Workloads []int `json:"-"`
	// Template is the mistake of a template, if that is the cause.
	Template *history.TemplateMisfit `json:"-"`
	// At and Until are when it began and ended.
	At, Until time.Duration `json:"-"`
	// Count is the VMs or pods that it befell, or the times that the autoscaler was down.
	Count int `json:"-"`
	// Amount makes harms of one kind comparable. It is in VMs for those that were lost
	// or wasted, and else in seconds, summed over the pods or VMs.
	Amount int64 `json:"-"`

	reason explain.Reason
	row    history.Ref
	// longest is its longest spell, if it is made of spells.
	longest period.Period
}

// harms returns those of a run, the worst first.
func harms(h *history.History) []Harm {
	a := assessor{h: h}
	all := slices.Concat(a.busyVMsLost(), a.podsWaited(), a.autoscalerDown(),
		a.vmsWasted(), a.boughtInVain(), a.surgeRemoved(), a.idleVMs(), a.blockedVMs())
	slices.SortStableFunc(all, func(a, b Harm) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.Amount, a.Amount))
	})
	return all
}

// rank puts an eviction, which the owner of Spot VMs has agreed to, behind the waiting that follows it.
func (h *Harm) rank() int {
	if h.Cause == explain.SpotEviction {
		return 2*slices.Index(HarmKinds(), PodsWaited) + 1
	}
	return 2 * slices.Index(HarmKinds(), h.Kind)
}

// Summary is the harm and its cause in a few words.
func (h *Harm) Summary() string {
	if h.NotInLog {
		return fmt.Sprintf("%s (%s; not seen in the log)", h.Brief, h.Cause)
	}
	return fmt.Sprintf("%s (%s)", h.Brief, h.Cause)
}

// CostsOnly reports whether the harm is to the bill, and not to the workloads.
func (h *Harm) CostsOnly() bool { return h.Kind == VMsWasted || h.Kind == IdleVMs }

// assessor finds the harms of one run.
type assessor struct {
	h         *history.History
	explainer *explain.Explainer
}

// explain indexes the history at first use: most runs have no harm.
func (a *assessor) explain() *explain.Explainer {
	if a.explainer == nil {
		a.explainer = explain.New(a.h)
	}
	return a.explainer
}

// when says at what time, or between which, something happened.
func when(from, until time.Duration) string {
	if prose.Clock(from) == prose.Clock(until) {
		return "at " + prose.Clock(from)
	}
	return fmt.Sprintf("between %s and %s", prose.Clock(from), prose.Clock(until))
}

// because tells the reasons for some time. A second one is named if it accounts for a quarter of it.
func because(reasons []explain.Reason) string {
	var total time.Duration
	for _, r := range reasons {
		total += r.Lasted
	}
	switch first := reasons[0]; {
	case len(reasons) > 1 && 4*reasons[1].Lasted >= total:
		return fmt.Sprintf("for %s %s; for %s %s",
			prose.Clock(first.Lasted), first, prose.Clock(reasons[1].Lasted), reasons[1])
	case 4*first.Lasted < 3*total:
		return fmt.Sprintf("for %s of that, %s", prose.Clock(first.Lasted), first)
	default:
		return first.String()
	}
}

// spell is some pods or VMs that suffered for one period, and why.
type spell struct {
	period.Period
	count   int
	reasons []explain.Reason
	row     history.Ref
	// workload is the one that kept a VM, if one did.
	workload int
}

// spells are those that have their main reason in common.
type spells []spell

func groupByReason(all []spell) (groups []spells) {
	for _, s := range all {
		i := slices.IndexFunc(groups, func(g spells) bool { return g[0].reasons[0].Like(s.reasons[0]) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

// harm sums the spells up. It also returns how long they lasted, in words, and the reasons for the longest.
func (g spells) harm(kind HarmKind, end time.Duration) (harm Harm, lasted, why string) {
	byLength := func(a, b spell) int { return cmp.Compare(a.Length(), b.Length()) }
	longest, shortest := slices.MaxFunc(g, byLength), slices.MinFunc(g, byLength)
	reason := longest.reasons[0]
	harm = Harm{Kind: kind, Cause: reason.Cause(), Pool: reason.Pool(), At: end, reason: reason, row: longest.row}
	harm.longest = longest.Period
	left := 0
	for _, s := range g {
		harm.At, harm.Until = min(harm.At, s.From), max(harm.Until, s.Until)
		harm.Count += s.count
		harm.Amount += int64(s.count) * int64(s.Length()/time.Second)
		if s.Until == end {
			left += s.count
		}
	}
	if lasted = prose.Clock(longest.Length()); shortest.Length() < longest.Length() {
		lasted = "up to " + lasted
	}
	switch left {
	case 0:
	case harm.Count:
		lasted += ", until the run ended"
	default:
		lasted += fmt.Sprintf(", %d of them until the run ended", left)
	}
	return harm, lasted, because(longest.reasons)
}
