package check_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// growing needs five more nodes from 3m3s on.
const growing = `{duration: 1h, pools: [{name: a, min: 0, max: 30, vms: 5}], workloads: [{name: web, replicas: 5, cpu: 3}],
	events: [{name: more, at: 3m3s, do: scale, replicas: 10}]}`

// shrinking has three nodes to spare from 1m on.
const shrinking = `{duration: 1h, pools: [{name: a, min: 1, max: 30, vms: 4}], workloads: [{name: web, replicas: 4, cpu: 3}],
	events: [{name: less, at: 1m, do: scale, replicas: 1}]}`

// oneZoneOfThree has pods that only every third new node can take.
const oneZoneOfThree = `{duration: 2h, pools: [{name: a, max: 12, vms: 0, cpu: 8, zones: [1, 2, 3]}],
	workloads: [{name: web, replicas: 5, cpu: 6, zones: [2]}]}`

const standby = "pools=[{name: spare, max: 1, vms: 1}, {name: a, max: 30, vms: 4}]"

func TestHarms(t *testing.T) {
	for _, c := range []struct {
		kind    check.HarmKind
		cause   explain.Cause
		world   string
		set     []string
		message string
	}{
		{check.BusyVMsLost, explain.FailingDeletes, "size-drift", nil,
			`^pool "workers" lost 33 busy VMs with 33 running pods at 7m40s: a scale-up sent`},
		{check.BusyVMsLost, explain.OutsideWriter, "outside-reset", nil, `lost 17 busy VMs .* someone other than the autoscaler`},
		{check.BusyVMsLost, explain.SpotEviction, growing, []string{"pools.a.spot=true", "events=[{at: 1m, do: evict, count: 2}]"}, `lost 2 busy VMs`},

		{check.PodsWaited, explain.PoolAtMax, growing, []string{
			"pools.a.max=7", "events.less={at: 43m3s, do: scale, replicas: 5}",
		},
			`^3 pods of web waited 40m: pool "a" was at its max of 7$`},
		{check.PodsWaited, explain.Quota, growing, []string{"azure.quotaCores=20"}, `^5 pods of web waited 56m57s, until the run ended: the core quota`},
		{check.PodsWaited, explain.Quota, growing, []string{"azure.quotaCores=24"}, `core quota had no room`},
		{check.PodsWaited, explain.Quota, growing, []string{"faults=[{api: setCapacity, effect: reject, code: QuotaExceeded}]"}, `QuotaExceeded`},
		{check.PodsWaited, explain.SpotQuota, growing, []string{"pools.a.spot=true", "azure.spotQuotaCores=20"}, `Spot quota`},
		{check.PodsWaited, explain.Subnet, growing, []string{"azure.subnetAddresses=6"}, `the subnet had no addresses`},
		{check.PodsWaited, explain.AllocationFailure, growing, []string{"faults=[{api: setCapacity, effect: fail}]"}, `AllocationFailed`},
		{check.PodsWaited, explain.AllocationFailure, growing, []string{
			standby, "faults=[{api: setCapacity, effect: fail, pool: a}]",
		},
			`could not allocate the new VMs of pool "a"`},
		{check.PodsWaited, explain.AllocationFailure, growing, []string{"autoscaler.release=1.28.6", "faults=[{api: setCapacity, effect: fail, leaves: nothing}]"}, `allocate`},
		{check.PodsWaited, explain.Backoff, growing, []string{"autoscaler.flags.initial-node-group-backoff-duration=20m",
			"faults=[{api: setCapacity, effect: reject, code: ZonalAllocationFailed, until: 4m}]"}, `in backoff after a failure that had passed.*ZonalAllocationFailed`},
		{check.PodsWaited, explain.NodesNeverCome, growing, []string{"faults=[{api: setCapacity, effect: neverRegister}]"}, `never joined the cluster`},
		{check.PodsWaited, explain.NodesNeverCome, growing, []string{"faults=[{api: setCapacity, effect: hang}]"}, `never finished creating`},
		{check.PodsWaited, explain.SlowProvisioning, growing, []string{"faults=[{api: setCapacity, effect: slow, after: 12m}]"}, `Azure took 12m`},
		{check.PodsWaited, explain.SlowProvisioning, growing, []string{"pools.a.gpus=1", "pools.a.gpuTime=20m",
			"pools.a.labels={kubernetes.azure.com/accelerator: a}", "workloads.web.gpus=1", "duration=2h",
			"events.again={at: 19m, do: scale, replicas: 16}", "autoscaler.flags.initial-node-group-backoff-duration=30m",
		}, `needed 20m to get their GPUs`},
		{check.PodsWaited, explain.TemplateZone, oneZoneOfThree, nil, `takes every new node of pool "a" to be in zone`},
		{check.PodsWaited, explain.TemplateZone, oneZoneOfThree, []string{"pools.a.gpus=1", "pools.a.gpuTime=5m",
			"pools.a.labels={kubernetes.azure.com/accelerator: a}", "pools.a.max=30"}, `to be in zone`},
		{check.PodsWaited, explain.UnhealthyCluster, growing, []string{"pools.a.max=5", "events=[{at: 1m, do: notReady, count: 5}]"}, `counted as unhealthy`},
		{check.PodsWaited, explain.FitsNoPool, growing, []string{"workloads.web.cpu=5"}, `^10 pods of web waited up to 1h, until the run ended: .*fits no pool`},
		{check.PodsWaited, explain.Template, growing, []string{"pools.a.vms=0", "workloads.web.cpu=4"}, `less 100m for kube-proxy`},
		{check.PodsWaited, explain.ClusterLimit, growing, []string{"autoscaler.flags.max-nodes-total=6"}, `max-nodes-total`},
		{check.PodsWaited, explain.ScaleUpDelay, growing, []string{"autoscaler.flags.new-pod-scale-up-delay=10m"}, `younger than`},
		{check.PodsWaited, explain.ScanInterval, growing, []string{"autoscaler.release=1.31.5", "autoscaler.flags.scan-interval=9m30s"}, `only every 9m30s`},
		{check.PodsWaited, explain.FrozenSize, frozenSpot, nil, `believed that pool "a" had 9 VMs, while it had 7`},
		{check.PodsWaited, explain.Outage, growing, []string{"faults=[{api: kubernetes, effect: refuse, from: 1m, until: 20m}]"}, `API server`},

		{check.AutoscalerDown, explain.Outage, growing, []string{"faults=[{api: kubernetes, effect: refuse, from: 10m, until: 20m}]"}, `out of action for 1\dm`},
		{check.AutoscalerDown, explain.FailedReads, growing, []string{"duration=14m", "events=[]", "faults=[{api: listScaleSets, effect: reject, from: 1m}]"}, `listScaleSets|reads of Azure`},
		{check.AutoscalerDown, explain.FailingDeletes, "size-drift", []string{"duration=2h", "events=[]", "faults.stuck.until=null"}, `loops ended early`},
		{check.AutoscalerDown, explain.BlockedCall, "agent-pool-stall", nil, `blocked`},

		{check.VMsWasted, explain.SlowProvisioning, growing, []string{"faults=[{api: setCapacity, effect: slow, after: 20m}]"}, `deleted them before they were up`},
		{check.VMsWasted, explain.SlowProvisioning, growing, []string{"azure.createTime=20m"}, `deleted them before they were up`},
		{check.VMsWasted, explain.NodesNeverCome, growing, []string{"faults=[{api: setCapacity, effect: neverRegister, times: 1}]"}, `^5 VMs bought and discarded unused`},

		{check.IdleVMs, explain.UtilizationThreshold, shrinking, []string{
			"autoscaler.release=1.32.1", "autoscaler.flags.scale-down-utilization-threshold=0",
		},
			`^3 VMs of pool "a" stayed empty for 59m, until the run ended`},
		{check.IdleVMs, explain.ScaleDownOff, shrinking, []string{"autoscaler.flags.scale-down-enabled=false", "pools.a.min=2"}, `^2 VMs`},
		{check.IdleVMs, explain.FailingDeletes, shrinking, []string{"faults=[{api: deleteInstances, effect: reject, code: ScopeLocked}]"}, `ScopeLocked`},
		{check.IdleVMs, explain.UnseenDeletes, shrinking, []string{"faults=[{api: deleteInstances, effect: hang}]"}, `never ended`},
	} {
		t.Run(fmt.Sprint(c.kind, " by ", c.cause), func(t *testing.T) {
			_, verdict := judge(t, world(t, c.world, c.set...))
			i := slices.IndexFunc(verdict.Harms, func(h check.Harm) bool { return h.Kind == c.kind })
			require.GreaterOrEqual(t, i, 0, "harms: %+v", verdict.Harms)
			assert.Equal(t, c.cause, verdict.Harms[i].Cause, verdict.Harms[i].Message)
			assert.Regexp(t, c.message, verdict.Harms[i].Message)
		})
	}
}

func TestWhatIsNoHarm(t *testing.T) {
	for name, s := range map[string]*scenarios.Scenario{
		"empty nodes that the min calls for": world(t, shrinking, "pools.a.min=4"),
		"the user's own long unneeded time":  world(t, shrinking, "autoscaler.flags.scale-down-unneeded-time=2h"),
		"a rollout with a long lease": world(t, growing, "events.roll={at: 3m, do: restart}",
			"autoscaler.flags={leader-elect-lease-duration: 90s, leader-elect-renew-deadline: 60s}"),
		"VMs that are slow in any case": world(t, growing, "azure.createTime=9m"),
		"a short time at the max": world(t, growing, "pools.a.max=7",
			"events.less={at: 8m, do: scale, replicas: 5}"),
	} {
		_, verdict := judge(t, s)
		assert.Empty(t, verdict.Harms, name)
	}
}

func TestSlowCreatesExcuseOnlyAnAutoscalerThatWaitsForThem(t *testing.T) {
	for _, most := range []string{"10", "30"} {
		slow := world(t, growing, "duration=3h", "faults=[{api: setCapacity, effect: slow, after: 70m}]",
			"pools.a.max="+most)
		_, verdict := judge(t, slow)
		assert.Contains(t, verdict.Broken(), scenarios.PodsGetNodes, "max %s", most)
		_, verdict = judge(t, with(t, slow, "autoscaler.flags.max-node-provision-time=90m", impatient))
		assert.Empty(t, verdict.Broken(), "max %s", most)
	}
}

func TestAViolationNamesThePoolThatFailed(t *testing.T) {
	h, verdict := judge(t, world(t, growing, impatient, "pools=[{name: spare, max: 9, vms: 0}, {name: a, max: 30, vms: 5, expanderPriority: 9}]",
		"autoscaler.flags.expander=priority", "faults=[{api: setCapacity, effect: neverRegister, pool: a}]"))
	v := violation(t, verdict, scenarios.PodsGetNodes)
	assert.Equal(t, "a", h.Pools[v.Pool].Name)
	assert.Equal(t, explain.NodesNeverCome, check.Cause(h, v))
}

// With no fault, room in every pool and the default flags, no demand on any release does harm.
func TestAHealthyRunHasNoHarm(t *testing.T) {
	releases := release.For(release.VMSS)
	rapid.Check(t, func(t *rapid.T) {
		seconds := func(least, most int, name string) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(t, name)) * time.Second
		}
		s := scenarios.New()
		s.Duration = seconds(600, 3*3600, "duration")
		s.Autoscaler.Release = rapid.SampledFrom(releases).Draw(t, "release").Name
		s.Azure.Client = rapid.SampledFrom([]scenarios.Client{scenarios.SDK, scenarios.Instant}).Draw(t, "client")
		s.Azure.CreateTime = scenarios.Range{Min: 30 * time.Second, Max: seconds(30, 300, "create")}
		s.Azure.DeleteTime = scenarios.Range{Min: 10 * time.Second, Max: seconds(10, 180, "delete")}
		s.Azure.CallTime = scenarios.Exactly(seconds(0, 2, "call"))
		for i := range rapid.IntRange(1, 3).Draw(t, "pools") {
			pool := scenarios.NewPool(fmt.Sprint("p", i))
			pool.Min, pool.Max = rapid.IntRange(0, 3).Draw(t, "min"), 400
			pool.VMs = pool.Min + rapid.IntRange(0, 30).Draw(t, "vms")
			w := scenarios.Workload{Name: pool.Name, Replicas: rapid.IntRange(0, 40).Draw(t, "replicas")}
			w.CPU = rapid.SampledFrom([]scenarios.MilliCPU{3000, 1500, 700}).Draw(t, "cpu")
			if rapid.Bool().Draw(t, "pinned") {
				w.Pools = []string{pool.Name}
			}
			s.Pools, s.Workloads = append(s.Pools, pool), append(s.Workloads, w)
		}
		for range rapid.IntRange(0, 6).Draw(t, "events") {
			s.Events = append(s.Events, scenarios.Event{
				At: seconds(1, int(s.Duration/time.Second), "at"), Do: scenarios.DoScale,
				Workload: rapid.SampledFrom(s.Workloads).Draw(t, "workload").Name, Replicas: rapid.IntRange(0, 60).Draw(t, "to"),
			})
		}
		h, err := replay.Run(s, replay.Options{})
		require.NoError(t, err)
		for _, harm := range check.Judge(s, h).Harms {
			t.Fatalf("%s, in\n%s", harm.Message, s.YAML())
		}
	})
}
