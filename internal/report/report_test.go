package report

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// awkward would run, fetch or end an element if it were taken for markup.
const awkward = `</script><script>console.error(1)</script><img src=x> a&b "节点池"`

func sizeDrift(t *testing.T) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	s.Variants = nil
	return s
}

// awkwardDrift is size-drift with markup wherever a user can put text.
func awkwardDrift(t *testing.T) *scenarios.Scenario {
	s := sizeDrift(t)
	s.Name, s.About, s.Source, s.Pools[0].Name, s.Faults[0].Name, s.Faults[0].Code = awkward, awkward, awkward, awkward, awkward, awkward
	s.Workloads[0].Name, s.Events[0].Workload = awkward, awkward
	return s
}

func run(t *testing.T, s *scenarios.Scenario) *result.Result {
	t.Helper()
	r, err := result.Run(s, replay.Options{})
	require.NoError(t, err)
	return r
}

func seeds(t *testing.T, s *scenarios.Scenario) *Report {
	t.Helper()
	spread, err := result.Seeds(t.Context(), s, 3)
	require.NoError(t, err)
	return Seeds(spread)
}

func comparison(t *testing.T, s *scenarios.Scenario) *Report {
	t.Helper()
	var releases []*release.Release
	for _, name := range []string{"1.28.4", "1.28.5", "1.28.6", "1.31.5"} {
		r, err := release.Lookup(name)
		require.NoError(t, err)
		releases = append(releases, r)
	}
	table, err := compare.Run(t.Context(), s, releases, nil)
	require.NoError(t, err)
	return Comparison(table)
}

func render(t *testing.T, r *Report, command string) string {
	t.Helper()
	var page strings.Builder
	require.NoError(t, r.WriteHTML(&page, command))
	return page.String()
}

// words returns what is read of a page without its scripts and its picture.
func words(page string) string {
	page = regexp.MustCompile(`(?s)<script.*?</script>|<style.*?</style>|<svg.*?</svg>|<[^>]*>`).ReplaceAllString(page, " ")
	return strings.Join(strings.Fields(html.UnescapeString(page)), " ")
}

func TestARunHasEveryPartInPlainHTML(t *testing.T) {
	r := run(t, sizeDrift(t))
	text := words(render(t, Run(r), "simrun run size-drift"))
	for _, part := range []string{
		"a scale-up removed 33 busy VMs",
		"3 invariants broken, as expected",
		"scale-up-never-shrinks at 7m10s",
		"39 deletes",
		"7m10s workers setCapacity succeeded 48 capacity 86 → 53; begins to remove 33 VMs",
		"10s workers deleteInstances failed 87 VM #86; CannotAllocateRemainingVMsInAvailabilitySet",
		"recorded: the scale-set provider",
		"assumed: ",
		"simrun run size-drift",
		r.History.Digest(),
		"failedVMs: 1",
	} {
		assert.Contains(t, text, part)
	}
}

func TestTheScenarioInAReportRepeatsTheRun(t *testing.T) {
	r := run(t, awkwardDrift(t))
	shown := regexp.MustCompile(`(?s)<pre id="scenario">(.*?)</pre>`).FindStringSubmatch(render(t, Run(r), ""))
	require.NotNil(t, shown)
	s, err := scenarios.Parse("", []byte(html.UnescapeString(shown[1])))
	require.NoError(t, err)
	assert.Equal(t, r.History.Digest(), run(t, s).History.Digest())
}

func TestUsersTextStaysText(t *testing.T) {
	s := awkwardDrift(t)
	for name, tc := range map[string]struct {
		report  *Report
		scripts int
	}{"run": {Run(run(t, s)), 2}, "seeds": {seeds(t, s), 1}, "comparison": {comparison(t, s), 1}} {
		page := render(t, tc.report, awkward)
		assert.Equal(t, tc.scripts, strings.Count(page, "<script"), name)
		assert.Equal(t, tc.scripts, strings.Count(page, "</script"), name)
		assert.NotContains(t, page, "<img", name)
		assert.Contains(t, words(page), awkward, name)
	}
}

func TestAComparisonHasItsTableAndAdvice(t *testing.T) {
	text := words(render(t, comparison(t, sizeDrift(t)), ""))
	assert.Contains(t, text, "1.28.6 as given: affected, 33 busy VMs lost")
	assert.Contains(t, text, "1.28.4–1.28.6 as given affected 33 busy VMs lost")
	assert.Contains(t, text, "1.31.5 as given harmed 1 pod waited")
	assert.Contains(t, text, "Do not take the config key vmssCacheTTL: 10")
}

func TestSeedsAreListed(t *testing.T) {
	text := words(render(t, seeds(t, sizeDrift(t)), ""))
	assert.Contains(t, text, "3 of 3 runs had harm, and 3 broke an invariant")
	assert.Regexp(t, `3 33 [\d.]+ 33 busy VMs lost at 7m40s; breaks `, text)
}

func TestEveryAreaOfThePictureHasValues(t *testing.T) {
	s := sizeDrift(t)
	for i := range 6 {
		pool := scenarios.NewPool("spare" + strconv.Itoa(i))
		pool.Max = 1
		s.Pools = append(s.Pools, pool)
	}
	s.Events[0].Workload, s.Workloads[0].Pools = "web", []string{"workers"}
	r := run(t, s)
	r.History.Workloads[0].Autoscaled = true
	report := Run(r)
	areas := regexp.MustCompile(`data-end="\d+" data-subject="(.*?)"`).FindAllStringSubmatch(render(t, report, ""), -1)
	assert.Len(t, areas, 7+1+2+1, "pools, pending pods, load and replicas, and the whole")
	for _, area := range areas {
		if area[1] != "run" {
			assert.Contains(t, report.page.Subjects, area[1])
		}
	}
}

func TestALongTableSaysThatItIsCut(t *testing.T) {
	h := &history.History{Pools: []history.Pool{{Name: "a"}}, Calls: make([]history.Call, mostRows+1)}
	calls := callTable(h)
	assert.Len(t, calls.Rows, mostRows)
	assert.Contains(t, calls.Note, "the first 5000 rows")
}
