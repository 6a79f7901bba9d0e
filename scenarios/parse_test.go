package scenarios

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/proptest"
)

var update = flag.Bool("update", false, "rewrite testdata/refused.txt")

func TestMain(m *testing.M) { proptest.Main(m) }

const smallest = "duration: 1h\npools: [{name: a, max: 5}]\n"

func parse(t testing.TB, text string) *Scenario {
	t.Helper()
	s, err := Parse("", []byte(text))
	require.NoError(t, err)
	return s
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func files(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

func TestEverySpellingMeansTheSame(t *testing.T) {
	clean := parse(t, read(t, "testdata/spellings/clean.yaml"))
	for _, path := range files(t, "testdata/spellings/*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			assert.Equal(t, clean, parse(t, read(t, path)))
		})
	}
}

func TestRefusalsNameEachLineAndCause(t *testing.T) {
	var got strings.Builder
	for _, path := range files(t, "testdata/refused/*") {
		_, err := Parse(filepath.Base(path), []byte(read(t, path)))
		require.Error(t, err, path)
		fmt.Fprintf(&got, "%v\n\n", err)
	}
	if *update {
		require.NoError(t, os.WriteFile("testdata/refused.txt", []byte(got.String()), 0o600))
	}
	assert.Equal(t, read(t, "testdata/refused.txt"), got.String())
}

func TestWhatMayBeLeftOut(t *testing.T) {
	s, err := Parse(filepath.Join("some", "ours.v2.yaml"),
		[]byte("duration: 1h\npools: [{min: 2, max: 5}]\nworkloads: [{replicas: 1}]"))
	require.NoError(t, err)
	assert.Equal(t, "ours.v2", s.Name)
	assert.Equal(t, "pool", s.Pools[0].Name)
	assert.Equal(t, 2, s.Pools[0].VMs)
	assert.Equal(t, []Workload{{Name: "app", Replicas: 1}}, s.Workloads)
	assert.Equal(t, 0, s.PoolIndex(""))
	assert.Equal(t, 0, s.WorkloadIndex("app"))
	assert.Equal(t, -1, s.WorkloadIndex("web"))
}

func TestPoolMayStartOutsideItsBounds(t *testing.T) {
	s := parse(t, "duration: 1h\npools: [{name: a, min: 2, max: 5, vms: 0}, {name: b, max: 5, vms: 9}]")
	assert.Equal(t, []int{0, 9}, []int{s.Pools[0].VMs, s.Pools[1].VMs})
	assert.Equal(t, -1, s.PoolIndex(""))
	requireRoundTrip(t, s)
}

func TestQuotedTextKeepsItsNoBreakSpaces(t *testing.T) {
	s := parse(t, smallest+"about:\u00a0'a,\u00a0b'")
	assert.Equal(t, "a,\u00a0b", s.About)
	requireRoundTrip(t, s)
}

func TestJSONMeansTheSameWhenItWasEditedAsYAML(t *testing.T) {
	const start = "{\n\t\"about\": \"a\\/b \\\\/ \\ud83d\\ude00 \u0085\",\n\t// pools\n\t\"pools\": [{\"max\": 1},],\n"
	for _, end := range []string{`"duration": "1h"}`, `"duration": "1h" /* long */}`, "duration: 1h # long\n}\t"} {
		assert.Equal(t, "a/b \\/ 😀 \u0085", parse(t, start+end).About, end)
	}
}

func TestNullDocumentsMayComeFirst(t *testing.T) {
	assert.Equal(t, parse(t, smallest), parse(t, "null\n---\n"+smallest))
}

func TestProblemsInJSONHaveTheirLines(t *testing.T) {
	_, err := Parse("f", []byte("{\n\"duration\": \"1h\",\n\"pools\": [\n{},\n3],\n\"duration\":\n2}"))
	require.Error(t, err)
	for _, want := range []string{"f:4: pools[0]: max is missing", "f:5: pools[1]: must be", `f:6: duplicate key "duration"`} {
		assert.Contains(t, err.Error(), want)
	}
}

func TestNoTimeAllowedIsNotTheDefault(t *testing.T) {
	s := parse(t, smallest+"invariants: {pods-get-nodes: {within: 0s}}")
	assert.Equal(t, Bound{Within: time.Nanosecond}, s.Invariants[PodsGetNodes])
}

func TestSecretsInConfigAreNotKept(t *testing.T) {
	s := parse(t, smallest+"autoscaler: {config: {aadClientSecret: hunter2, vmssCacheTTL: 30}}")
	assert.Equal(t, map[string]string{"aadClientSecret": "", "vmssCacheTTL": "30"}, s.Autoscaler.Config)

	_, err := Parse("", []byte(smallest+"autoscaler: {config: {aadClientSecret=hunter2}}"))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestALogIsSentToImport(t *testing.T) {
	_, err := Parse("f", []byte("I0101 00:02:40.016000 1 a.go:149] VMSS: pool, returning in-memory size: 72\n"))
	assert.EqualError(t, err, "f:1: this is a log, not a scenario; simrun import makes a scenario of it")
}

func TestWarnings(t *testing.T) {
	assert.Empty(t, parse(t, smallest).Warnings())

	s := parse(t, smallest+`
autoscaler: {release: 1.28.6, config: {strictCacheUpdates: true}}
workloads: [{name: big, cpu: 5}, {name: tiny, memory: 2}]
events: [{at: 2h, do: restart}, {name: spot, at: 1h, do: evict, count: 1}]
faults: [{api: poll, effect: hang, code: InternalError, from: 61m}]`)
	warnings := s.Warnings()
	require.NotEmpty(t, warnings)
	assert.Contains(t, warnings[0], "strictCacheUpdates is ignored: release 1.28.6 lacks it")
	assert.Equal(t, []string{
		"workloads.big: its pods ask for more than a node of any pool has, so they never run",
		"workloads.tiny: its memory is 2 bytes; is a unit missing, as in 2Gi?",
		"events[0]: it never happens: 2h is after the end of the run, 1h",
		"events.spot: the pool lacks spot: true; the VMs go, but the autoscaler does not treat it as a Spot pool",
		"faults[0]: it never applies: 1h1m is after the end of the run, 1h",
		"faults[0]: status, code, message and retryAfter are ignored: the effect hang gives no error of Azure's",
	}, warnings[1:])

	assert.Equal(t, []string{
		"autoscaler.config is ignored: the provider clusterAPI reads none of Azure's keys",
		"flag nodes is ignored: the scenario's pools give each group its min and max",
		"azure.listDelay is ignored: the provider clusterAPI has no scale sets",
	}, parse(t, smallest+`
autoscaler: {provider: clusterAPI, flags: {nodes: "1:3:a"}, config: {strictCacheUpdates: true}}
azure: {listDelay: 1m}`).Warnings())

	warnings = parse(t, smallest+"events:\n"+strings.Repeat("- {at: 2h, do: restart}\n", 25)).Warnings()
	assert.Equal(t, []string{"and 15 more warnings"}, warnings[10:])
}

var problemLine = regexp.MustCompile(`^(f:[1-9]\d*: \P{Cc}+|stopped after 100 problems)$`)

// FuzzParse holds that any input is either refused line by line, or survives writing and reading.
func FuzzParse(f *testing.F) {
	for _, path := range append(files(f, "testdata/*/*.yaml"), files(f, "builtin/*")...) {
		if !strings.Contains(path, "bomb") {
			f.Add([]byte(read(f, path)))
		}
	}
	f.Add([]byte(smallest + `variants: [{name: v, set: {seed: 010, pools.a.spot: TRUE, pools.a.max: "7", about: "null"}}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("f", data)
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				require.Regexp(t, problemLine, line)
			}
			return
		}
		require.NoError(t, s.Validate())
		requireRoundTrip(t, s)
		for _, v := range s.Variants {
			_, err := s.Variant(v.Name)
			require.NoError(t, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Builtin("size-drift"); err != nil {
			b.Fatal(err)
		}
	}
}
