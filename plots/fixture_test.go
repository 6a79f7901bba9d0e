package plots

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func TestMain(m *testing.M) { proptest.Main(m) }

// storm is a made-up history in which everything that a picture can show happens.
type storm struct {
	name         string // of the scenario, and the start of every other name
	pools, nodes int    // nodes in each pool
	duration     time.Duration
	changes      int // in each pool
	faults       int
	seed         uint64
	sizeless     bool // the provider keeps no size
}

func (st storm) build() (*scenarios.Scenario, *history.History) {
	random := rand.New(rand.NewPCG(st.seed, 0))
	sometime := func(i, of int) time.Duration { // in the i-th of so many parts of the run
		return (st.duration/time.Duration(of)*time.Duration(i) + time.Duration(random.Int64N(int64(st.duration)/int64(of)))).Truncate(time.Second)
	}
	s := scenarios.New()
	s.Name, s.About, s.Duration = st.name, "A storm in "+st.name, st.duration
	s.Invariants = map[scenarios.Invariant]scenarios.Bound{
		scenarios.PodsGetNodes: {Within: time.Second}, scenarios.ReplicasTrackLoad: {Within: time.Second},
	}
	h := &history.History{End: st.duration}
	for pool := range st.pools {
		st.addPool(h, pool, random)
	}
	for i := range st.faults {
		f := history.Fault{Name: fmt.Sprint(i), Summary: "deleteInstances fails with " + st.name, Pool: i%(st.pools+1) - 1, Fired: (i + 1) % 4}
		f.From = sometime(0, 1)
		if f.Until = f.From + sometime(0, 3); i%5 == 4 {
			f.Until = sim.Never
		}
		h.Faults = append(h.Faults, f)
	}
	web := history.Workload{Name: st.name, Autoscaled: true, Pools: []int{0}}
	for i := range 12 {
		web.Demand = append(web.Demand, history.Demand{
			At: sometime(i, 12) * time.Duration(min(i, 1)), Replicas: int32(1 + i/8*5), Load: int32(i * 100), Needed: int32(i), Pending: int32(i % 5),
		})
	}
	h.Workloads = []history.Workload{web, {Name: st.name + "-jobs", Demand: []history.Demand{{}}}}
	h.Waits = []history.Wait{{Entry: history.Entry{At: st.duration}, Pods: 4, Since: st.duration / 2}}
	for i := range st.changes {
		at := history.Entry{At: sometime(i, st.changes), Pool: i % st.pools}
		call := history.Call{
			Entry: at, API: history.SetCapacity + history.API(i%2), Outcome: history.Outcome(random.IntN(5)),
		}
		h.Calls = append(h.Calls, call)
		if i%3 == 0 {
			h.BadReads = append(h.BadReads, history.BadRead{Entry: at, Lied: i%2 == 0})
			h.Inputs = append(h.Inputs, history.Input{
				Entry: at, Kind: history.InputKind(i / 3 % 7), Workload: 1, From: 3, To: 7,
			})
		}
		if i%7 == 0 {
			h.Backoffs = append(h.Backoffs, history.Backoff{
				Entry: at, Until: at.At + st.duration/time.Duration(st.changes),
			})
		}
	}
	for reason := range history.KilledFailing + 1 {
		at := history.Entry{At: sometime(int(reason), 7), Pool: history.NoPool}
		h.Exits = append(h.Exits, history.Exit{Entry: at, Reason: reason})
		h.Spans = append(h.Spans, history.Span{Entry: at, Kind: history.Down, Until: at.At + st.duration/100})
	}
	for kind := history.Outage; kind <= history.LoopCutShort; kind += 2 {
		at := history.Entry{At: sometime(0, 1), Pool: history.NoPool}
		if kind >= history.AwaitingNodes && kind < history.LoopCutShort {
			at.Pool = 0
		}
		h.Spans = append(h.Spans, history.Span{Entry: at, Kind: kind, Until: at.At + st.duration/10})
	}
	return s, h
}

// addPool adds a random walk. Every third pool has a scale-up that removes busy VMs.
func (st storm) addPool(h *history.History, pool int, random *rand.Rand) {
	p := history.Pool{Name: fmt.Sprint(st.name, "-", pool), Min: 1, Max: st.nodes * (2 + pool%2*50)}
	if !st.sizeless {
		h.Sizes = append(h.Sizes, history.SizeChange{Entry: history.Entry{Pool: pool}, From: -1, To: st.nodes})
	}
	nodes := int32(st.nodes)
	every := max(st.duration/time.Duration(st.changes), time.Second).Truncate(time.Second)
	for at := time.Duration(0); at < st.duration; at += every {
		state := history.PoolState{CurSize: nodes, Capacity: nodes, VMs: nodes, ReadyNodes: nodes}
		nodes = min(max(nodes+random.Int32N(5)-2, 2), int32(2*st.nodes))
		if random.IntN(4) == 0 {
			state.CurSize -= random.Int32N(nodes/4 + 1)
			state.PendingPods = random.Int32N(20)
		}
		if st.sizeless {
			state.CurSize = -1
		}
		p.Samples = append(p.Samples, history.Sample{At: at, PoolState: state})
	}
	h.Pools = append(h.Pools, p)
	if pool%3 == 0 {
		at := history.Entry{At: p.Samples[len(p.Samples)/2].At, Pool: pool}
		h.Decisions = append(h.Decisions, history.Decision{Entry: at, Kind: history.ScaleUp})
		at.Cause = history.Ref{Table: history.Decisions, Index: int32(len(h.Decisions) - 1)}
		h.Calls = append(h.Calls, history.Call{
			Entry: at, API: history.SetCapacity, Removes: st.nodes, RemovesWorking: st.nodes,
		})
		at.Cause = history.Ref{Table: history.Calls, Index: int32(len(h.Calls) - 1)}
		h.Removals = append(h.Removals, history.Removal{Entry: at, IDs: make([]int32, pool+1), Busy: pool + 1, Pods: 9})
	}
}

func (st storm) figure() *Figure {
	s, h := st.build()
	return Timeline(s, h, check.Judge(s, h))
}

// plotted returns the data that a figure's SVG holds.
func plotted(t testing.TB, f *Figure) *chart.Timeline {
	t.Helper()
	svg, err := f.Encode("a.svg")
	require.NoError(t, err)
	data, err := chart.Read(svg)
	require.NoError(t, err)
	return data
}
