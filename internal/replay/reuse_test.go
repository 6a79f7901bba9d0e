package replay_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/internal/replay"
)

func TestMain(m *testing.M) { proptest.Main(m) }

// oddFlags are values at the edges of what the flags allow.
var oddFlags = [][]string{
	{"scan-interval", "1s", "1500ms", "1m"},
	{"frequent-loops-enabled", "true", "false"},
	{"expander", "least-waste", "most-pods", "random"},
	{"balance-similar-node-groups", "true"},
	{"parallel-scale-up", "true"},
	{"salvo-scale-up", "true"},
	{"enforce-node-group-min-size", "true"},
	{"scale-up-from-zero", "false"},
	{"max-nodes-total", "1", "12"},
	{"cores-total", "'0:0'", "'16:60'"},
	{"max-node-provision-time", "0s", "3m"},
	{"max-node-startup-time", "0s", "1m"},
	{"ok-total-unready-count", "0"},
	{"initial-node-group-backoff-duration", "0s"},
	{"scale-down-utilization-threshold", "0.8", "1", "100"},
	{"scale-down-unneeded-time", "0s", "20s", "2m"},
	{"scale-down-unready-time", "0s", "1m"},
	{"scale-down-delay-after-add", "0s", "1m"},
	{"scale-down-delay-type-local", "true"},
	{"unremovable-node-recheck-timeout", "0s", "30s"},
	{"max-scale-down-parallelism", "1", "2"},
	{"max-drain-parallelism", "0", "3"},
	{"parallel-drain", "true", "false"},
	{"node-delete-delay-after-taint", "0s", "1m"},
	{"node-deletion-batcher-interval", "15s"},
	{"node-deletion-candidate-ttl", "1h"},
	{"max-graceful-termination-sec", "0"},
	{"max-inactivity", "0s", "1m"},
	{"leader-elect", "false"},
}

// oddWorld draws a few pools and workloads, odd flags, and things that go wrong at awkward times.
func oddWorld(t *rapid.T) string {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "") }
	list := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ", ")
	}
	var flags []string
	for _, odd := range oddFlags {
		if upTo(2) == 2 {
			flags = append(flags, odd[0]+": "+pick(odd[1:]...))
		}
	}
	pools, workloads := 1+upTo(2), 1+upTo(2)
	// Large pools span several blocks, and like workloads make uniform islands.
	size, likeCPU := 1+9*upTo(1), pick("", "450m", "900m")
	return fmt.Sprintf("{duration: 40m, autoscaler: {%s, flags: {%s}}, azure: {%s}, pools: [%s], workloads: [%s], events: [%s], faults: [%s]}",
		pick("release: 1.36.1", "release: 1.28.6", "release: 1.30.3", "release: 1.26.8", "provider: clusterAPI", clusterAPI, agentPool),
		strings.Join(flags, ", "),
		pick("client: instant", "callTime: 3s", "createTime: 0s, deleteTime: 0s"),
		list(pools, func(i int) string {
			return fmt.Sprintf("{name: p%d, min: %d, max: %d, vms: %d, cpu: %s}", i, upTo(2), 12*size, upTo(9)*size, pick("4", "8"))
		}),
		list(workloads, func(i int) string {
			return fmt.Sprintf("{name: w%d, replicas: %d, cpu: %s, terminationTime: %s, pools: [%s]}",
				i, upTo(30)*size, cmp.Or(likeCPU, pick("900m", "0", "1500m", "3")), pick("0s", "40s"), pick("", "p0", fmt.Sprint("p", i%pools)))
		}),
		list(upTo(8), func(int) string {
			pool := fmt.Sprint("pool: p", upTo(pools-1))
			scale := fmt.Sprintf("scale, workload: w%d, replicas: %d", upTo(workloads-1), upTo(30)*size)
			return fmt.Sprintf("{at: %ds, do: %s}", 5*upTo(300),
				pick(scale, scale, "restart", "notReady, count: 2, "+pool, "ready, count: 2, "+pool, "setCapacity, capacity: 4, "+pool))
		}),
		list(upTo(3), func(int) string {
			from := 5 * upTo(300)
			return fmt.Sprintf("{from: %ds, until: %ds, api: %s}", from, from+5+5*upTo(100),
				pick("kubernetes, effect: drop", "kubernetes, effect: reset", "kubernetes, effect: refuse", "listVMs, effect: reject",
					"deleteInstances, effect: fail", "deleteInstances, effect: hang", "setCapacity, effect: fail", "setCapacity, effect: neverRegister"))
		}))
}

// A traced run works everything out anew in each iteration, and finds a place for each pod.
func TestReusedResultsChangeNothingInOddWorlds(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		world := oddWorld(r)
		s := parse(t, world)
		thorough, err := replay.Run(s, replay.Options{Trace: true})
		require.NoError(r, err)
		require.Equal(r, thorough.Digest(), replayOf(t, s).Digest(), world)
	})
}
