package generate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// space returns the space of a release, with more changes given as path, value, ...
func space(t testing.TB, given *scenarios.Scenario, release string, set ...string) *Space {
	t.Helper()
	changes := []scenarios.Change{{Path: "autoscaler.release", Value: release}}
	for i := 0; i < len(set); i += 2 {
		changes = append(changes, scenarios.Change{Path: set[i], Value: set[i+1]})
	}
	sp, err := NewSpace(given, changes...)
	require.NoError(t, err)
	return sp
}

func draws(sp *Space, n int) []*scenarios.Scenario {
	all := make([]*scenarios.Scenario, n)
	for run := range all {
		all[run] = sp.Scenario(1, run)
	}
	return all
}

func parse(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return s
}

const ownCluster = `
duration: 1h
autoscaler: {release: 1.31.5, flags: {scan-interval: 20s, max-node-provision-time: 40m}, config: {vmssCacheTTL: 120}}
azure: {createTime: 2m, quotaCores: 900}
pools:
  - {name: system, min: 2, max: 5, vms: 3}
  - {name: gpu, min: 0, max: 60, vms: 40, cpu: 8, spot: true}
workloads:
  - {name: train, replicas: 40, cpu: 6, memory: 8Gi, pools: [gpu]}
events:
  - {name: own, at: 1m, do: restart}
`

const loaded = `
duration: 20m
pools: [{name: workers, min: 1, max: 10, vms: 1}]
workloads: [{name: service, replicas: 1, cpu: 1, load: [{at: 1m, requests: 500}, {at: 3h, requests: 0}]}]
`

func TestDrawsAreValid(t *testing.T) {
	noWorkload := parse(t, "duration: 1m\npools: [{name: a, max: 1}]")
	onlyDaemons := parse(t, "duration: 1m\npools: [{name: a, max: 1}]\nworkloads: [{kind: DaemonSet, cpu: 1}]")
	for _, given := range []*scenarios.Scenario{nil, parse(t, ownCluster), parse(t, loaded), noWorkload, onlyDaemons} {
		for _, s := range append(draws(space(t, given, "1.36.1"), 2000), draws(space(t, given, "aks-1.35"), 1000)...) {
			if err := s.Validate(); err != nil {
				require.NoError(t, err, "%s", s.YAML())
			}
		}
	}
}

// constants returns the values that the format declares for one of its types. They
// are read from its source, so that none can be added unseen.
func constants(t *testing.T, typeName string) []string {
	files, err := filepath.Glob("../../../scenarios/*.go")
	require.NoError(t, err)
	var values []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if ident, ok := spec.Type.(*ast.Ident); ok && ident.Name == typeName {
					value, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
					require.NoError(t, err)
					values = append(values, value)
				}
			}
		}
	}
	require.NotEmpty(t, values, typeName)
	return values
}

func TestEveryKindIsDrawn(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range draws(space(t, nil, "aks-1.35"), 5000) {
		for _, f := range s.Faults {
			seen[string(f.API)+" "+string(f.Effect)] = true
		}
		for _, e := range s.Events {
			seen["Action "+string(e.Do)] = true
		}
		for _, f := range s.Faults {
			seen["API "+string(f.API)], seen["Effect "+string(f.Effect)] = true, true
			seen["Leaves "+string(f.Leaves)], seen["Trigger "+string(f.Trigger)] = true, true
		}
	}
	for _, api := range scenarios.APIs() {
		for _, effect := range scenarios.Effects(api) {
			assert.True(t, seen[string(api)+" "+string(effect)], "no %s fault has the effect %s", api, effect)
		}
	}
	for _, typeName := range []string{"API", "Effect", "Leaves", "Trigger", "Action"} {
		for _, value := range constants(t, typeName) {
			assert.True(t, seen[typeName+" "+value], "the %s %s is never drawn", typeName, value)
		}
	}
}

func TestEveryFieldIsDrawn(t *testing.T) {
	seen := map[string]bool{
		"Fault.Name": true, "Event.Name": true, "Fault.Message": true, // only words
		"Azure.PageSize":        true,                                   // a replay does not go through HTTP
		"Event.Crash":           true,                                   // it breaks an invariant by itself
		"Pool.Price":            true,                                   // it changes only a score
		"Pool.ExpanderPriority": true, "Pool.CapacityAnnotations": true, // they need a flag or another provider
		"Workload.PodAutoscaler": true, // only a given workload has one
	}
	note := func(value, usual any) {
		v, u := reflect.ValueOf(value), reflect.ValueOf(usual)
		for i := range v.NumField() {
			name := v.Type().Name() + "." + v.Type().Field(i).Name
			seen[name] = seen[name] || !reflect.DeepEqual(v.Field(i).Interface(), u.Field(i).Interface())
		}
	}
	for _, s := range append(draws(space(t, nil, "aks-1.35"), 2000), draws(space(t, parse(t, loaded), "1.36.1"), 200)...) {
		note(s.Azure, scenarios.New().Azure)
		for _, f := range s.Faults {
			note(f, scenarios.NewFault("", ""))
		}
		for _, e := range s.Events {
			note(e, scenarios.Event{})
		}
		for _, p := range s.Pools {
			note(p, scenarios.NewPool(""))
		}
		for _, w := range s.Workloads {
			note(w, scenarios.Workload{})
		}
	}
	for name, drawn := range seen {
		assert.True(t, drawn, "%s is never drawn: have the generator draw it, or list it above", name)
	}
}

func TestWithout(t *testing.T) {
	kindsOf := func(names ...string) map[string]bool {
		sp := space(t, nil, "aks-1.35")
		require.NoError(t, sp.Without(names...))
		seen := map[string]bool{}
		for _, s := range draws(sp, 1000) {
			for _, f := range s.Faults {
				seen["api:"+string(f.API)], seen["effect:"+string(f.Effect)] = true, true
			}
			for _, e := range s.Events {
				seen["do:"+string(e.Do)] = true
			}
		}
		return seen
	}
	all := kindsOf()
	onlyOfPuts := []string{"api:setCapacity"}
	for _, effect := range scenarios.Effects(scenarios.SetCapacity) {
		hasIt := func(api scenarios.API) bool {
			return api != scenarios.SetCapacity && slices.Contains(scenarios.Effects(api), effect)
		}
		if !slices.ContainsFunc(scenarios.APIs(), hasIt) {
			onlyOfPuts = append(onlyOfPuts, "effect:"+string(effect))
		}
	}
	for name, gone := range map[string][]string{
		"restart":         {"do:restart"},
		"scale":           {"do:scale"},
		"hang":            {"effect:hang"},
		"kubernetes":      {"api:kubernetes", "effect:refuse", "effect:drop"},
		"setCapacity":     append([]string{"do:setCapacity"}, onlyOfPuts...),
		"do:setCapacity":  {"do:setCapacity"},
		"api:setCapacity": onlyOfPuts,
	} {
		left := kindsOf(name)
		assert.Len(t, left, len(all)-len(gone), name)
		for _, kind := range gone {
			assert.False(t, left[kind], "without %s, %s is drawn", name, kind)
		}
	}
	assert.EqualError(t, space(t, nil, "1.36.1").Without("deleteInstance"),
		`"deleteInstance" is no api, effect or kind of event; did you mean "deleteInstances"?`)
}

func TestWorldsDoNotDependOnTheAutoscaler(t *testing.T) {
	other := draws(space(t, nil, "1.28.6", "autoscaler.flags.scan-interval", "30s", "autoscaler.config.vmssCacheTTL", "5"), 200)
	for run, s := range draws(space(t, nil, "1.36.1"), 200) {
		assert.Empty(t, s.Autoscaler.Flags)
		assert.Empty(t, s.Autoscaler.Config)
		s.Autoscaler = other[run].Autoscaler
		require.Equal(t, s, other[run])
	}
}

func TestASettingOfTheWorldChangesNothingElse(t *testing.T) {
	// sdk is the default, so only its path says that it was set.
	set := draws(space(t, nil, "1.36.1", "azure.client", "sdk", "kubernetes.registerTime", "7s"), 200)
	for run, s := range draws(space(t, nil, "1.36.1"), 200) {
		s.Azure.Client, s.Kubernetes.RegisterTime = scenarios.SDK, scenarios.Exactly(7*time.Second)
		require.Equal(t, s, set[run])
	}
}

func TestWhatIsDrawnCannotBeSet(t *testing.T) {
	_, err := NewSpace(nil, scenarios.Change{Path: "pools.a.min", Value: "3"})
	assert.EqualError(t, err, "cannot set pools.a.min: a search chooses its own pools, unless it is given a scenario")
	_, err = NewSpace(parse(t, ownCluster), scenarios.Change{Path: "duration", Value: "5m"})
	assert.EqualError(t, err, "cannot set duration: a search chooses its own duration")
}

func TestAGivenClusterIsKept(t *testing.T) {
	given, callTimes := parse(t, ownCluster), 0
	for _, s := range draws(space(t, given, "1.31.5"), 300) {
		if s.Azure.CallTime.Max > 0 {
			s.Azure.CallTime = scenarios.Range{}
			callTimes++
		}
		require.Equal(t, []any{given.Autoscaler, given.Azure, given.Kubernetes, given.Pools, given.Workloads},
			[]any{s.Autoscaler, s.Azure, s.Kubernetes, s.Pools, s.Workloads})
		for _, e := range s.Events {
			require.NotEqual(t, "own", e.Name)
		}
	}
	assert.Positive(t, callTimes)
}

func TestALoadIsVariedInPlaceOfReplicas(t *testing.T) {
	given := parse(t, loaded)
	for _, s := range draws(space(t, given, "1.36.1"), 100) {
		require.NotEmpty(t, s.Workloads[0].Load)
		require.NotEqual(t, given.Workloads[0].Load, s.Workloads[0].Load)
		for _, e := range s.Events {
			require.NotEqual(t, scenarios.DoScale, e.Do)
		}
	}
}

func TestRunsEndWithAQuietPhase(t *testing.T) {
	for within, sp := range map[time.Duration]*Space{
		50 * time.Minute: space(t, nil, "1.36.1"),
		75 * time.Minute: space(t, parse(t, ownCluster), "1.31.5"),
		3 * time.Hour:    space(t, nil, "1.36.1", "invariants.pods-get-nodes.within", "3h"),
	} {
		for _, s := range draws(sp, 500) {
			for _, e := range s.Events {
				require.Greater(t, s.Duration-e.At, within)
			}
			for _, f := range s.Faults {
				require.Greater(t, s.Duration-max(f.From, f.Until), within)
			}
		}
	}
}

func TestOutsideWritesLandWhileAWriteIsOnItsWay(t *testing.T) {
	races := 0
	for _, s := range draws(space(t, nil, "1.36.1", "azure.callTime", "2s"), 1000) {
		h, err := replay.Run(s, replay.Options{})
		require.NoError(t, err)
		for i := 1; i < len(h.Calls); i++ {
			a, b := h.Calls[i-1], h.Calls[i]
			if a.By == history.Outside && b.By == history.Autoscaler && a.Pool == b.Pool && b.At-a.At < 2*time.Second {
				races++
			}
		}
	}
	assert.GreaterOrEqual(t, races, 3, "about 1 run in 100 has one")
}

func BenchmarkDraw(b *testing.B) {
	sp := space(b, nil, "1.36.1")
	b.ReportAllocs()
	for run := 0; b.Loop(); run++ {
		sp.Scenario(1, run)
	}
}
