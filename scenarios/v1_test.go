package scenarios

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests pin what version 1 means. They name no default by its constructor, so
// that a changed one fails. A default changes only to correct a result, with a line in CHANGELOG.md.

const version1Invariants = "size-not-below-min, size-tracks-capacity, scale-up-never-shrinks, capacity-within-bounds, " +
	"no-undrained-loss, pods-get-nodes, autoscaler-stays-up, replicas-track-load"

var (
	version1IDs  = ProviderIDs{Machine: "azure:///subscriptions/0/resourceGroups/cluster", Node: "azure:///subscriptions/0/resourceGroups/cluster"}
	version1Mesh = Mesh{Injection: true, APIAddress: "10.0.0.1", APIOutside: true}
)

func TestVersion1Defaults(t *testing.T) {
	assert.Equal(t, &Scenario{
		Version: 1, Duration: time.Hour, Seed: 1,
		Autoscaler: Autoscaler{Release: "1.36.1", Provider: "vmss", LoopTime: time.Millisecond, LivenessProbe: true},
		Azure: Azure{
			CreateTime: Exactly(90 * time.Second), DeleteTime: Exactly(time.Minute), Client: "sdk", CapacityDrops: "onCompletion",
			SurvivorsCount: true, DeletesMoveETag: true, Preemption: "never", PutRetryAfter: 10 * time.Second,
			StartTime: Exactly(time.Minute),
		},
		Kubernetes: Kubernetes{
			RegisterTime: Exactly(30 * time.Second), TolerationTime: 5 * time.Minute,
			ProviderIDs: version1IDs, Mesh: version1Mesh,
		},
		Pools:     []Pool{{Name: "pool", Max: 3, CPU: 4000, Memory: 16 << 30, MaxPods: 110, EvictionPolicy: "Delete", ScaleInPolicy: "Default"}},
		Workloads: []Workload{{Name: "app"}},
		Faults:    []Fault{{API: "listVMs", Effect: "reject", Probability: 1_000_000}},
	}, parse(t, read(t, "testdata/v1/defaults.yaml")))
}

func TestVersion1Names(t *testing.T) {
	for all, names := range map[string]string{
		join(Invariants()): version1Invariants,
		join(scores):       "vmsLost.autoscaler, vmsLost.azure, vmsLost.outside, podMinutesPending, vmHours, maxDrift, restarts, azureCalls",
		join(APIs()):       "listScaleSets, getScaleSet, listVMs, setCapacity, deleteInstances, poll, kubernetes",
		join(allEffects()): "reject, reset, slow, hang, stale, wrong, missing, lostReply, fail, preempt, neverRegister, refuse, drop",
		join(leftovers):    "nothing, survivors, stopped, unseen, running, capacity",
		join(providers):    "vmss, agentPool, clusterAPI",
	} {
		assert.Subset(t, strings.Split(all, ", "), strings.Split(names, ", "))
	}
}

func TestVersion1JudgesItsOwnInvariantsAndNoMore(t *testing.T) {
	s := parse(t, read(t, "testdata/v1/defaults.yaml"))
	judged := slices.DeleteFunc(Invariants(), func(name Invariant) bool { return !s.Judges(name) })
	assert.Equal(t, version1Invariants, join(judged), "an invariant that is added later must not be byDefault")

	for _, name := range Invariants() {
		for value, want := range map[string]bool{"on": true, "off": false} {
			changed, err := s.With(Change{"invariants." + string(name), value})
			require.NoError(t, err)
			assert.Equal(t, want, parse(t, string(changed.YAML())).Judges(name), "%s: %s", name, value)
		}
	}
}

func TestVersion1Fields(t *testing.T) {
	const second, minute, pool = time.Second, time.Minute, "a&b.节点池"
	status := 429
	assert.Equal(t, &Scenario{
		Version: 1, Name: "every-field", About: "Each field, with a value that is not its default.",
		Source: "https://example.com/report", Duration: 24 * time.Hour, Seed: 1<<64 - 1,
		Autoscaler: Autoscaler{
			Release: "1.31.5", Provider: ClusterAPI, Flags: map[string]string{"scan-interval": "20s"}, Config: map[string]string{"vmssCacheTTL": "30"},
			Patches: []string{"decrement-on-success"}, LoopTime: 2 * second, Managed: true,
		},
		Azure: Azure{
			CreateTime: Range{minute, 3 * minute}, DeleteTime: Exactly(30 * second), CallTime: Range{second / 10, 2 * second},
			Client: Instant, CapacityDrops: OnAccept, QuotaCores: 400, SubnetAddresses: 250,
			Throttling: Throttling{
				Enabled: true, Reads: Bucket{Size: 1, Refill: 1, Every: 5 * second}, Writes: Bucket{Size: 2}, Lists: Bucket{Size: 3}, Gets: Bucket{Size: 4},
				Puts: Bucket{Size: 5}, Deletes: Bucket{Size: 6}, Polls: Bucket{Size: 7}, GetsPerSet: Bucket{Size: 8}, PutsPerSet: Bucket{Size: 9},
			},
			ListDelay: 20 * second, ForceDeleteTime: &Range{10 * second, 10 * second}, RejectUnknownIDs: true, UnhealthyFirst: true,
			Preemption: PreemptByPut, FinishPreempted: true, PollRetryAfter: 15 * second, PageSize: 50,
			StartTime: Exactly(minute),
		},
		Kubernetes: Kubernetes{
			RegisterTime: Exactly(45 * second), TolerationTime: 5 * minute, GhostTime: 2 * minute,
			ProviderIDs: version1IDs, Mesh: version1Mesh,
		},
		Pools: []Pool{{
			Name: pool, Min: 1, Max: 20, VMs: 4, FailedVMs: 2, CPU: 7820, Memory: 32 << 30, MaxPods: 30, Spot: true,
			EvictionPolicy: EvictDeallocate, Zones: Zones{1, 3}, ScaleInPolicy: ScaleInOldestVM, ExpanderPriority: -10,
		}},
		Workloads: []Workload{{Name: "web", Replicas: 3, CPU: 900, Memory: 500_000_000, Pools: []string{pool}, TerminationTime: 30 * second}},
		Events: []Event{
			{Name: "peak", At: minute, Do: DoScale, Workload: "web", Replicas: 9},
			{At: 2 * minute, Do: DoSetCapacity, Pool: pool, Capacity: 8},
			{At: 3 * minute, Do: DoNotReady, IDs: []int32{0, 2}},
			{At: 4 * minute, Do: DoReady, Count: 2},
			{At: 5 * minute, Do: DoEvict, Count: 1},
			{At: 6 * minute, Do: DoRestart},
		},
		Faults: []Fault{
			{
				Name: "busy", API: Poll, Effect: Reject, From: minute, Until: 2 * minute, Pool: pool, Probability: 250_000, Times: 3,
				Status: &status, Code: "Busy", Message: "Come back later.", RetryAfter: 20 * second,
			},
			{API: SetCapacity, Effect: Fail, Probability: Always, After: &Range{5 * second, 9 * second}, Count: 2, Leaves: LeavesNothing},
			{API: DeleteInstances, Effect: Hang, Probability: Always, IDs: []int32{4}},
			{API: ListScaleSets, Effect: Wrong, Probability: Always, Capacity: 1},
			{
				API: KubernetesAPI, Effect: Drop, Probability: Always, Client: "autoscaler",
				Trigger: OnScaleOperation, After: &Range{12 * second, 12 * second}, Lasts: Exactly(5 * second),
			},
		},
		Invariants: map[Invariant]Bound{PodsGetNodes: {Within: 20 * minute}, AutoscalerStaysUp: {Off: true}, SizeTracksCapacity: {Off: true, Within: minute}},
		Expect: &Expect{
			Violates: []Invariant{NoUndrainedLoss}, Scores: map[Score]float64{VMsLostToAutoscaler: 3, VMHours: 1.25},
		},
		Variants: []Variant{{
			Name: "calm", About: "No peak.", Set: []Change{{"events.peak", "null"}, {"pools." + pool + ".min", "2"}}, Expect: &Expect{},
		}},
	}, parse(t, read(t, "testdata/v1/every-field.yaml")))
}

func TestVersion1ControlPlane(t *testing.T) {
	s := parse(t, read(t, "testdata/v1/control-plane.yaml"))
	assert.Equal(t, ProviderIDs{Machine: "azure:////a", Node: "azure:///a", NewNode: "azure:///A"},
		s.Kubernetes.ProviderIDs)
	assert.Equal(t, Mesh{APIAddress: "10.96.0.1", Sidecars: []Sidecar{{Name: "podAutoscaler", Ranges: []string{"10.244.0.0/16"}}}}, s.Kubernetes.Mesh)
	assert.True(t, s.Pools[0].CapacityAnnotations)
	assert.Equal(t, []Workload{{Name: "web", PodAutoscaler: "main", Load: []LoadStep{{0, 70}, {time.Minute, 0}}}},
		s.Workloads)
}

func TestVersion1AddedFields(t *testing.T) {
	s := parse(t, read(t, "testdata/v1/added-fields.yaml"))
	assert.Equal(t, []Event{{At: time.Minute, Do: DoRestart, SamePod: true, Crash: true}}, s.Events)
	assert.Equal(t, 40, s.Azure.SpotQuotaCores)
	assert.Zero(t, s.Kubernetes.TolerationTime)
}

func TestVersion1FilesUseEveryField(t *testing.T) {
	used := map[string]bool{}
	for _, path := range files(t, "testdata/v1/*") {
		s := parse(t, read(t, path))
		requireRoundTrip(t, s)
		for n := range s.document().All {
			used[n.Key] = true
		}
	}
	eachField(reflect.TypeFor[Scenario](), func(owner reflect.Type, field reflect.StructField) {
		assert.True(t, used[field.Tag.Get("yaml")], "no file in testdata/v1 sets %s.%s", owner.Name(), field.Name)
	})
}

// Clone is written by hand, so this fails for a pointer, list or map that it does not know.
func TestCloneSharesNothing(t *testing.T) {
	for _, path := range files(t, "testdata/v1/*") {
		s := parse(t, read(t, path))
		clone := s.Clone()
		require.Equal(t, s, clone)
		assertApart(t, path, reflect.ValueOf(s), reflect.ValueOf(clone))
	}
}

func assertApart(t *testing.T, where string, a, b reflect.Value) {
	t.Helper()
	if kind := a.Kind(); (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !a.IsNil() {
		assert.NotEqual(t, a.Pointer(), b.Pointer(), "%s is shared", where)
	}
	switch a.Kind() {
	case reflect.Pointer:
		assertApart(t, where, a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range a.Len() {
			assertApart(t, where, a.Index(i), b.Index(i))
		}
	case reflect.Struct:
		for i := range a.NumField() {
			assertApart(t, where+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	default:
	}
}

func join[T ~string](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}
