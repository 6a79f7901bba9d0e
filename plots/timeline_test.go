package plots

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func lane(t *testing.T, data *chart.Timeline, title string) chart.Lane {
	t.Helper()
	i := slices.IndexFunc(data.Strip, func(l chart.Lane) bool { return l.Title == title })
	require.GreaterOrEqual(t, i, 0, "no lane %q", title)
	return data.Strip[i]
}

// quiet is ten minutes in which a pool of three does nothing.
func quiet() *history.History {
	return &history.History{
		End: 10 * time.Minute, Pools: []history.Pool{{Name: "a", Max: 9, Samples: []history.Sample{sample(0, -1)}}},
	}
}

func sample(second time.Duration, curSize int32) history.Sample {
	return history.Sample{
		At: second * time.Second, PoolState: history.PoolState{CurSize: curSize, Capacity: 3, VMs: 3, ReadyNodes: 3},
	}
}

func at(second time.Duration) history.Entry { return history.Entry{At: second * time.Second} }

func draw(h *history.History) *Figure {
	s := scenarios.New()
	return Timeline(s, h, check.Judge(s, h))
}

func TestAProviderWithNoSizeHasNoBelief(t *testing.T) {
	f := draw(quiet())
	assert.Equal(t, []chart.Series{chart.Capacity, chart.Ready}, plotted(t, f).Panels[0].Series)
	assert.NotContains(t, labels(f, sheet.SVG), "belie")
}

func TestASizeOfMinusOneIsDrawnOnlyIfItWasReckoned(t *testing.T) {
	h := quiet()
	h.Pools[0].Samples = []history.Sample{sample(0, -1), sample(10, 3), sample(20, -1), sample(30, 3), sample(40, -1)}
	h.Sizes = []history.SizeChange{
		{Entry: at(10), From: -1, To: 3},
		{Entry: at(20), From: 3, To: -1, Reason: history.SizeAfterDelete},
		{Entry: at(30), From: -1, To: 3},
		{Entry: at(40), From: 3, To: -1, Reason: history.SizeForgotten},
	}
	assert.Equal(t, map[int]int32{0: chart.Unknown, 10: 3, 20: -1, 30: 3, 40: chart.Unknown},
		maps.Collect(plotted(t, draw(h)).Panels[0].Changes(chart.Believed)))
}

func TestPendingPodsAreSummedOverWorkloads(t *testing.T) {
	h := quiet()
	h.Workloads = []history.Workload{
		{Demand: []history.Demand{{}, {At: 10 * time.Second, Pending: 2}, {At: 30 * time.Second}}},
		{Demand: []history.Demand{{Pending: 1}, {At: 20 * time.Second, Pending: 5}}},
	}
	assert.Equal(t, map[int]int32{0: 1, 10: 3, 20: 7, 30: 5},
		maps.Collect(plotted(t, draw(h)).Panels[1].Changes(chart.Pending)))
}

func TestAPodAutoscalerGetsLoadAndReplicas(t *testing.T) {
	h := quiet()
	h.Workloads = []history.Workload{
		{Name: "fine", Autoscaled: true, Demand: []history.Demand{{Replicas: 1, Needed: 1}, {At: time.Second, Replicas: 1, Needed: 90}, {At: 2 * time.Second, Replicas: 90, Needed: 90}}},
		{Name: "stuck", Autoscaled: true, Demand: []history.Demand{
			{Replicas: 1, Needed: 1}, {At: time.Minute, Replicas: 1, Load: 800, Needed: 8},
		}},
	}
	data := plotted(t, draw(h))
	require.Len(t, data.Panels, 6)
	replicas, load := data.Panels[0], data.Panels[1]
	assert.Equal(t, "Replicas of stuck", replicas.Title, "the one that broke the invariant comes first")
	assert.EqualValues(t, 800, load.Value(chart.Load, 60))
	assert.EqualValues(t, 1, replicas.Value(chart.Replicas, 60))
	assert.EqualValues(t, 8, replicas.Value(chart.Needed, 60))
	assert.Equal(t, []chart.Mark{{At: 180, On: chart.Replicas, Text: "1 replica, needs 8"}}, replicas.Marks)
	assert.Empty(t, data.Panels[2].Marks)
}

func TestTheStripHasOutagesBackoffsAndRestarts(t *testing.T) {
	h := quiet()
	h.Spans = []history.Span{
		{Entry: at(10), Kind: history.Outage, Until: 50 * time.Second},
		{Entry: history.Entry{At: 22 * time.Second, Pool: history.NoPool, Cause: history.Exits.Row(0)}, Kind: history.Down, Until: sim.Never},
	}
	h.Exits = []history.Exit{
		{Entry: history.Entry{At: 22 * time.Second, Pool: history.NoPool}, Reason: history.LostLease},
	}
	h.Backoffs = []history.Backoff{{Entry: at(5), Until: time.Hour}}
	data := plotted(t, draw(h))
	assert.Equal(t, []chart.Span{{From: 10, Until: 50}}, lane(t, data, "API server cut off").Spans)
	assert.Equal(t, []chart.Span{{From: 5, Until: 600}}, lane(t, data, "backoff").Spans)
	assert.Equal(t, chart.Lane{
		Title: "autoscaler down", Spans: []chart.Span{{From: 22, Until: 600}},
		Events: []chart.Event{{At: 22, Symbol: chart.Happened, Text: "lost its lease"}},
	}, lane(t, data, "autoscaler down"))
	assert.Equal(t, "The autoscaler was out of action for 9m38s (API server outage); the autoscaler lost its lease and exited", data.Finding)
	require.Len(t, data.Panels[0].Marks, 1)
	assert.Equal(t, 22, data.Panels[0].Marks[0].At)
}

func TestAFaultThatNeverFiredShadesNothingAndIsNoPass(t *testing.T) {
	h := quiet()
	h.Faults = []history.Fault{
		{Summary: "reads fail", Pool: history.NoPool, From: time.Minute, Until: 2 * time.Minute, Fired: 1},
		{Summary: "deletes hang", Pool: history.NoPool, Until: sim.Never},
	}
	data := plotted(t, draw(h))
	assert.Equal(t, []chart.Span{{From: 60, Until: 120}}, data.Panels[0].Shade)
	assert.Equal(t, chart.Fault{Span: chart.Span{Until: 600}, Text: "deletes hang (never fired)"}, data.Faults[1])
	assert.Equal(t, "Not exercised: 1 fault never fired", data.Finding)
}

func TestOfManyPoolsTheWorstAreShownAndTheRestCounted(t *testing.T) {
	data := plotted(t, storm{name: "p", pools: 1000, nodes: 5, duration: time.Hour, changes: 4}.figure())
	assert.Equal(t, "Nodes in p-999", data.Panels[0].Title)
	assert.Equal(t, "Nodes in p-996", data.Panels[1].Title)
	assert.Equal(t, "p-993", data.Galleries[0].Tiles[0].Title)
	assert.Equal(t, "The next worst 18 of the 1000 pools; 980 are not shown", data.Galleries[0].Title)
}

func TestTheShadeIsWhereAFaultReallyHeld(t *testing.T) {
	s, h := scenarios.New(), quiet()
	s.Faults = []scenarios.Fault{{Times: 1}, {Trigger: scenarios.OnScaleOperation}}
	always := history.Fault{Pool: history.NoPool, Until: sim.Never, Fired: 1}
	h.Faults = []history.Fault{always, always}
	h.Calls = []history.Call{{Entry: at(10), API: history.SetCapacity, Fault: history.FaultRef(0), Ends: time.Minute}}
	h.Spans = []history.Span{{Entry: history.Entry{At: 2 * time.Minute, Cause: history.Ref{Table: history.Calls}}, Kind: history.Outage, Until: 3 * time.Minute}}
	data := plotted(t, Timeline(s, h, check.Judge(s, h)))
	assert.Equal(t, []chart.Span{{Until: 60}, {From: 120, Until: 180}}, data.Panels[0].Shade)
	assert.Equal(t, []chart.Span{{From: 10, Until: 60}}, lane(t, data, "set-capacity calls").Spans)
}

func TestAnotherClientsOutageIsNotTheAutoscalers(t *testing.T) {
	h := quiet()
	h.Spans = []history.Span{{Entry: at(10), Kind: history.Outage, Until: time.Minute, Client: "podAutoscaler"}}
	assert.Equal(t, []chart.Lane{{Title: "API server cut off for podAutoscaler", Spans: []chart.Span{{From: 10, Until: 60}}}}, plotted(t, draw(h)).Strip)
}

func TestTaintsAndLossesToAzureAreInTheStrip(t *testing.T) {
	h := quiet()
	h.Pools[0].Samples = []history.Sample{sample(0, -1), sample(30, -1), sample(50, -1)}
	h.Pools[0].Samples[1].TaintedNodes = 1
	h.Removals = []history.Removal{{Entry: at(70), By: history.Azure, IDs: make([]int32, 3), Busy: 2}}
	data := plotted(t, draw(h))
	assert.Equal(t, []chart.Span{{From: 30, Until: 50}}, lane(t, data, "nodes tainted to go").Spans)
	assert.Equal(t, "2 to Azure", lane(t, data, "busy VMs lost").Tally)
	assert.Equal(t, "2 busy VMs lost at 1m10s (Spot eviction)", data.Finding)
}

func TestBlockedAndFailedDrainsAreInTheStrip(t *testing.T) {
	h := quiet()
	h.Workloads = []history.Workload{{Name: "web"}}
	budget := history.Blocker{Kind: history.NotEnoughPdb}
	h.Blocked = []history.Blocked{{Blocker: budget, Since: time.Minute, Until: time.Hour}}
	h.Decisions = []history.Decision{
		{Entry: at(20), Kind: history.ScaleDown, Err: "its pods did not go in time"},
		{Entry: at(30), Kind: history.ScaleDown, Err: "its call shows this one"},
	}
	h.Calls = []history.Call{{Entry: at(30), API: history.DeleteInstances}}
	h.Calls[0].Cause = history.Decisions.Row(1)
	data := plotted(t, draw(h))
	assert.Equal(t, []chart.Span{{From: 60, Until: 600}}, lane(t, data, "drain blocked: disruption budget").Spans)
	assert.Equal(t, []chart.Event{{At: 20, Symbol: chart.Failed}}, lane(t, data, "drain or removal failed").Events)
}
