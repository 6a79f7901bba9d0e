package replay_test

import (
	"fmt"
	"runtime/debug"
	"testing"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// benchmark measures whole replays: build, run and check, each with a new seed, as
// run --seeds and search do them.
// Run it with -cpu 1, so that the collector's work is in the time too.
func benchmark(b *testing.B, s *scenarios.Scenario) {
	b.ReportAllocs()
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	checked, err := replay.Check(s)
	if err != nil {
		b.Fatal(err)
	}
	writes, recycler := 0, new(replay.Recycler)
	defer recycler.Close()
	for b.Loop() {
		s.Seed++
		h, err := replay.Run(s, replay.Options{Recycler: recycler, Checked: checked})
		if err != nil {
			b.Fatal(err)
		}
		check.Judge(s, h)
		writes += len(h.Calls)
		recycler.Discard(h)
	}
	b.ReportMetric(float64(writes)/float64(b.N), "writes/op")
	b.ReportMetric(float64(b.N)*s.Duration.Hours()/b.Elapsed().Seconds(), "sim-hours/s")
}

// withRanges makes no two seeds alike.
func withRanges(s *scenarios.Scenario) *scenarios.Scenario {
	around := func(r scenarios.Range) scenarios.Range {
		return scenarios.Range{Min: r.Min * 2 / 3, Max: r.Max * 4 / 3}
	}
	s.Azure.CreateTime, s.Azure.DeleteTime = around(s.Azure.CreateTime), around(s.Azure.DeleteTime)
	s.Kubernetes.RegisterTime = around(s.Kubernetes.RegisterTime)
	return s
}

func BenchmarkSizeDrift(b *testing.B) { benchmark(b, withRanges(builtin(b, "size-drift"))) }
func BenchmarkUpAndDown(b *testing.B) { benchmark(b, withRanges(builtin(b, "up-and-down"))) }

func BenchmarkIdleMonth(b *testing.B) {
	benchmark(b, cluster{pools: 3, nodes: 300, hours: 30 * 24}.scenario())
}

func BenchmarkLargeCluster(b *testing.B) {
	for _, release := range []string{"1.28.6", "1.36.1"} {
		for _, pods := range []podKind{pinned, anyPool, sixSizes, constrained} {
			b.Run(release+"/"+string(pods), func(b *testing.B) {
				s := cluster{pools: 50, nodes: 5000, hours: 24, changes: 24, faults: true, pods: pods}.scenario()
				s.Autoscaler.Release = release
				benchmark(b, s)
			})
		}
	}
}

// BenchmarkTenfold grows one measure of a cluster at a time.
func BenchmarkTenfold(b *testing.B) {
	for _, pods := range []podKind{pinned, anyPool, sixSizes} {
		base := cluster{pools: 5, nodes: 500, hours: 24, changes: 24, faults: true, pods: pods}
		for _, grown := range []struct {
			name string
			grow func(*cluster)
		}{
			{"base", func(*cluster) {}},
			{"nodes", func(c *cluster) { c.nodes *= 10 }},
			{"pools", func(c *cluster) { c.pools *= 10 }},
			{"events", func(c *cluster) { c.changes *= 10 }},
			{"duration", func(c *cluster) { c.hours *= 10; c.changes *= 10 }},
		} {
			c := base
			grown.grow(&c)
			b.Run(string(pods)+"/"+grown.name, func(b *testing.B) { benchmark(b, c.scenario()) })
		}
	}
}

// cluster is a world with 30 pods to a node, and a workload for each pool whose
// demand moves between 30 and 120 % of that, so that nodes are drained and added all day.
type cluster struct {
	pools, nodes, hours, changes int
	faults                       bool
	pods                         podKind
}

// podKind is how a cluster's workloads differ. The zero value is pinned.
type podKind string

const (
	pinned   podKind = "pinned"   // each to its own pool
	anyPool  podKind = "anyPool"  // all alike
	sixSizes podKind = "sixSizes" // in any pool too
	// constrained has six sizes too, five teams with tainted pools, zones, DaemonSets, budgets and priorities.
	constrained podKind = "constrained"
)

func (c cluster) scenario() *scenarios.Scenario {
	s := withRanges(scenarios.New())
	s.Duration = time.Duration(c.hours) * time.Hour
	nodes := c.nodes / c.pools
	for i := range c.pools {
		pool := scenarios.NewPool(fmt.Sprint("pool", i))
		pool.Min, pool.Max, pool.VMs = 1, 2*nodes, nodes
		workload := scenarios.Workload{Name: pool.Name, Replicas: 30 * nodes, CPU: 130, Memory: 256 << 20}
		switch c.pods {
		case anyPool:
		case sixSizes:
			workload.CPU = scenarios.MilliCPU(80 + 20*(i%6))
		case constrained:
			constrain(&pool, &workload, i)
		default:
			workload.Pools = []string{pool.Name}
		}
		s.Pools, s.Workloads = append(s.Pools, pool), append(s.Workloads, workload)
		for n := range c.changes {
			percent := []int{100, 120, 80, 30, 50, 80}[n%6]
			s.Events = append(s.Events, scenarios.Event{
				At: s.Duration / time.Duration(c.changes) * time.Duration(n), Do: scenarios.DoScale,
				Workload: workload.Name, Replicas: workload.Replicas * percent / 100,
			})
		}
	}
	if c.pods == constrained {
		s.Workloads = append(s.Workloads, scenarios.Workload{
			Name: "logs", Kind: scenarios.DaemonSet, CPU: 100, Memory: 128 << 20, Tolerations: []string{scenarios.AnyTaint},
		})
	}
	if c.faults {
		for _, f := range []scenarios.Fault{
			scenarios.NewFault(scenarios.DeleteInstances, scenarios.Fail),
			scenarios.NewFault(scenarios.SetCapacity, scenarios.Fail),
			scenarios.NewFault(scenarios.ListVMs, scenarios.Reject),
		} {
			f.Probability = scenarios.Always / 20
			s.Faults = append(s.Faults, f)
		}
	}
	return s
}

// constrain makes the i-th pool and workload those of a team.
func constrain(pool *scenarios.Pool, w *scenarios.Workload, i int) {
	team := fmt.Sprint("team", i%5)
	pool.VMSize, pool.CPU, pool.Zones = "Standard_D4s_v3", 3860, scenarios.Zones{1 + i%3}
	pool.Labels, pool.Taints = map[string]string{"team": team}, []scenarios.Taint{{Key: team, Effect: scenarios.NoSchedule}}
	w.CPU, w.NodeSelector, w.Tolerations = scenarios.MilliCPU(70+20*(i%6)), pool.Labels, []string{team}
	switch i / 5 % 5 {
	case 0:
		w.SpreadZones = true
	case 1:
		w.DisruptionBudget = &scenarios.DisruptionBudget{MaxUnavailable: &scenarios.PodCount{N: 25, Percent: true}}
	case 2:
		w.Zones = pool.Zones
	case 3:
		w.Priority = 1000
	default:
		w.Namespace = scenarios.SystemNamespace
	}
}
