package plots

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

var outcomeSymbols = map[history.Outcome]chart.Symbol{
	history.Succeeded: chart.Succeeded,
	history.Failed:    chart.Failed,
	history.Hung:      chart.Hung,
	history.Rejected:  chart.Rejected,
	history.LostReply: chart.LostReply,
}

var exitWords = map[history.ExitReason]string{
	history.Restarted:        "restarted",
	history.PoolEdited:       "pool edited",
	history.Panicked:         "panicked",
	history.ProviderFailed:   "failed to start",
	history.APIServerMissing: "could not start: no API server",
	history.LostLease:        "lost its lease",
	history.KilledInactive:   "killed: blocked",
	history.KilledFailing:    "killed: kept failing",
	history.Crashed:          "crashed",
}

// spanLanes are the states of the main loop that get a lane.
var spanLanes = []struct {
	kind  history.SpanKind
	title string
}{
	{history.LoopCutShort, "loop ends early"},
	{history.Spinning, "loop never pauses"},
	{history.BelievedAtMax, "believed to be at max"},
	{history.ClusterAtLimit, "cluster at its limit"},
	{history.NoTemplate, "no node to copy"},
	{history.NoGroup, "not a node group"},
	{history.PassedOver, "no template"},
	{history.WrongTemplate, "template refuses pods"},
	{history.PoolUnhealthy, "pool unhealthy"},
	{history.ClusterUnhealthy, "cluster unhealthy"},
	{history.AwaitingNodes, "waits for new nodes"},
}

// strip returns the lanes in which something happened.
func (r *run) strip() []chart.Lane {
	lanes := slices.Concat([]chart.Lane{r.inputLane()}, r.callLanes(),
		[]chart.Lane{r.lossLane(), r.readLane(), r.taintLane()},
		r.drainLanes(), r.linkLanes(), []chart.Lane{r.backoffLane()})
	for _, l := range spanLanes {
		lanes = append(lanes, chart.Lane{Title: l.title, Spans: r.spans(l.kind)})
	}
	exits := chart.Lane{Title: "autoscaler down", Spans: r.spans(history.Down)}
	for _, e := range r.Exits {
		exits.Events = append(exits.Events, chart.Event{
			At: seconds(e.At), Symbol: chart.Happened, Text: exitWords[e.Reason],
		})
	}
	lanes = slices.DeleteFunc(append(lanes, exits), func(l chart.Lane) bool { return len(l.Events)+len(l.Spans) == 0 })
	for i := range lanes {
		slices.SortStableFunc(lanes[i].Events, func(a, b chart.Event) int { return a.At - b.At })
		lanes[i].Events, lanes[i].Spans = slices.Compact(lanes[i].Events), chart.Merge(lanes[i].Spans, 0)
	}
	return lanes
}

func (r *run) spans(kind history.SpanKind) []chart.Span {
	var spans []chart.Span
	for _, s := range r.Spans {
		if s.Kind == kind {
			spans = append(spans, r.span(s.At, s.Until))
		}
	}
	return spans
}

func (r *run) inputLane() chart.Lane {
	lane := chart.Lane{Title: "events"}
	for _, in := range r.Inputs {
		var text string
		switch in.Kind {
		case history.Scale:
			if r.Workloads[in.Workload].Autoscaled {
				continue // it has a panel
			}
			text = fmt.Sprintf("%s: %d → %d pods", r.Workloads[in.Workload].Name, in.From, in.To)
		case history.OutsideWrite:
			text = fmt.Sprintf("someone else resizes %d → %d", in.From, in.To)
		case history.NotReady:
			text = prose.Count(in.To, "node") + " NotReady"
		case history.Ready:
			text = prose.Count(in.To, "node") + " Ready again"
		case history.Evict:
			text = "Azure evicts " + prose.Count(in.To, "VM")
		case history.SetBounds:
			was := r.BoundsAt(in.Pool, max(0, in.At-time.Second))
			text = fmt.Sprintf("bounds %d–%d → %d–%d", was.Min, was.Max, in.From, in.To)
		case history.Upgrade:
			text = "upgrade begins"
		case history.UpgradeEnded:
			text = [...]string{"upgrade ends", "upgrade fails"}[count(in.To > 0)]
		default: // a restart and the load are drawn elsewhere
			continue
		}
		lane.Events = append(lane.Events, chart.Event{At: seconds(in.At), Symbol: chart.Happened, Text: text})
	}
	return lane
}

// callLanes returns the autoscaler's writes.
func (r *run) callLanes() []chart.Lane {
	lanes := []chart.Lane{
		{Title: "delete calls"}, {Title: "deallocate calls"}, {Title: "start calls"}, {Title: "set-capacity calls"},
	}
	apis := []history.API{history.DeleteInstances, history.Deallocate, history.Start, history.SetCapacity}
	var tallies [4]tally
	for _, c := range r.Calls {
		if c.By == history.Autoscaler {
			i := slices.Index(apis, c.API)
			lanes[i].Events = append(lanes[i].Events, tallies[i].add(c.At, outcomeSymbols[c.Outcome], c.Code))
			if tail := r.span(c.At, c.Ends); tail.Until > tail.From {
				lanes[i].Spans = append(lanes[i].Spans, tail)
			}
		}
	}
	for i := range lanes {
		lanes[i].Tails = true
		tallies[i].label(&lanes[i])
	}
	return lanes
}

// lossLane returns each loss of VMs that ran pods, whoever removed them.
func (r *run) lossLane() chart.Lane {
	lane := chart.Lane{Title: "busy VMs lost"}
	for _, gone := range r.Removals {
		if gone.Busy > 0 {
			lane.Events = append(lane.Events, chart.Event{At: seconds(gone.At), Symbol: chart.Happened})
		}
	}
	var parts []string
	lost := r.verdict.Scores.VMsLost
	for by, vms := range []int{history.Autoscaler: lost.Autoscaler, history.Azure: lost.Azure, history.Outside: lost.Outside} {
		if vms > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s",
				vms, [...]string{"the autoscaler", "Azure", "another writer"}[by]))
		}
	}
	lane.Tally = strings.Join(parts, ", ")
	return lane
}

// taintLane returns when some node was marked for scale-down.
func (r *run) taintLane() chart.Lane {
	lane := chart.Lane{Title: "nodes tainted to go"}
	for _, p := range r.Pools {
		for i, s := range p.Samples {
			until := r.End
			if i+1 < len(p.Samples) {
				until = p.Samples[i+1].At
			}
			if s.TaintedNodes > 0 {
				lane.Spans = append(lane.Spans, r.span(s.At, until))
			}
		}
	}
	return lane
}

// drainLanes returns when pods kept an underused node from being drained, for each cause, and the
// scale-downs that failed before they came to a call.
func (r *run) drainLanes() (lanes []chart.Lane) {
	for _, b := range r.Blocked {
		title := "drain blocked: " + string(explain.BlockerCause(b.Kind))
		i := slices.IndexFunc(lanes, func(l chart.Lane) bool { return l.Title == title })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, chart.Lane{Title: title})
		}
		lanes[i].Spans = append(lanes[i].Spans, r.span(b.Since, b.Until))
	}
	called := make([]bool, len(r.Decisions))
	for _, c := range r.Calls {
		if c.Cause.Table == history.Decisions {
			called[c.Cause.Index] = true
		}
	}
	failed := chart.Lane{Title: "drain or removal failed"}
	var t tally
	for i, d := range r.Decisions {
		if d.Kind == history.ScaleDown && d.Err != "" && !called[i] {
			failed.Events = append(failed.Events, t.add(d.At, chart.Failed, d.Err))
		}
	}
	t.label(&failed)
	return append(lanes, failed)
}

// linkLanes returns when the autoscaler, or any other client, could not see the cluster.
func (r *run) linkLanes() []chart.Lane {
	lanes := []chart.Lane{{Title: "API server cut off"}, {Title: "stale view of cluster"}, {}}
	var others []string
	for _, s := range r.Spans {
		i := slices.Index([]history.SpanKind{history.Outage, history.StaleView}, s.Kind)
		if i >= 0 && (s.Client == "" || s.Client == scenarios.AutoscalerClient) {
			lanes[i].Spans = append(lanes[i].Spans, r.span(s.At, s.Until))
		} else if s.Kind == history.Outage {
			lanes[2].Spans = append(lanes[2].Spans, r.span(s.At, s.Until))
			if !slices.Contains(others, s.Client) {
				others = append(others, s.Client)
			}
		}
	}
	lanes[2].Title = "API server cut off for " + prose.List(others, 2)
	return lanes
}

func (r *run) readLane() chart.Lane {
	lane := chart.Lane{Title: "bad reads"}
	var t tally
	for _, read := range r.BadReads {
		symbol := chart.Failed
		if read.Lied {
			symbol = chart.Lied
		}
		lane.Events = append(lane.Events, t.add(read.At, symbol, read.Code))
	}
	t.label(&lane)
	return lane
}

func (r *run) backoffLane() chart.Lane {
	lane := chart.Lane{Title: "backoff"}
	for _, b := range r.Backoffs {
		lane.Spans = append(lane.Spans, r.span(b.At, b.Until))
	}
	return lane
}

// tally counts the events of a lane, as they may be too dense to count by eye.
type tally struct {
	order     []chart.Symbol
	counts    map[chart.Symbol]int
	codes     map[string]int
	commonest string
}

func (t *tally) add(at time.Duration, symbol chart.Symbol, code string) chart.Event {
	if t.counts == nil {
		t.counts, t.codes = map[chart.Symbol]int{}, map[string]int{}
	}
	if code != "" {
		if t.codes[code]++; t.codes[code] > t.codes[t.commonest] {
			t.commonest = code
		}
	}
	if t.counts[symbol]++; t.counts[symbol] == 1 {
		t.order = append(t.order, symbol)
	}
	return chart.Event{At: seconds(at), Symbol: symbol}
}

func (t *tally) label(lane *chart.Lane) {
	if lane.Code = t.commonest; len(t.codes) > 1 {
		lane.Code += " and others"
	}
	for i, symbol := range t.order {
		if i > 0 {
			lane.Tally += ", "
		}
		lane.Tally += fmt.Sprintf("%d %s", t.counts[symbol], symbol)
	}
}
