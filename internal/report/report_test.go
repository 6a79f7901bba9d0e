package report

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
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

// report is that of a run, with no advice.
func report(t *testing.T, s *scenarios.Scenario) *Report {
	t.Helper()
	return Run(run(t, s), Advice{})
}

func advised(t *testing.T, s *scenarios.Scenario) *Report {
	t.Helper()
	r := run(t, s)
	advice, err := Advise(t.Context(), r)
	require.NoError(t, err)
	return Run(r, advice)
}

func changed(t *testing.T, s *scenarios.Scenario, path, value string) *scenarios.Scenario {
	t.Helper()
	s.Expect = nil
	s, err := s.With(scenarios.Change{Path: path, Value: value})
	require.NoError(t, err)
	return s
}

// fromLog is size-drift as if it came from a log.
func fromLog(t *testing.T) *scenarios.Scenario {
	s := sizeDrift(t)
	s.Name, s.About, s.Expect = "imported", "", nil
	log := &scenarios.Log{Start: time.Date(2026, 11, 17, 9, 0, 0, 0, time.UTC), Compared: 9, Followed: 9}
	s.Imported, log.Checksum = &scenarios.Imported{Log: log}, s.Checksum()
	return s
}

// render writes the page of a scenario that came from a file, unless it is given the words of a built-in.
func render(t *testing.T, r *Report, builtin ...string) string {
	t.Helper()
	var page strings.Builder
	require.NoError(t, r.WriteHTML(&page, Origin{Verb: "run", Builtin: builtin}))
	return page.String()
}

// words returns what is read of a page without its scripts and its picture.
func words(page string) string {
	page = regexp.MustCompile(`(?s)<script.*?</script>|<style.*?</style>|<svg.*?</svg>|<[^>]*>`).ReplaceAllString(page, " ")
	return strings.Join(strings.Fields(html.UnescapeString(page)), " ")
}

func TestARunHasEveryPartInPlainHTML(t *testing.T) {
	r := run(t, sizeDrift(t))
	text := words(render(t, Run(r, Advice{}), "size-drift"))
	for _, part := range []string{
		"a scale-up removed 33 busy VMs",
		"1 harm, 3 invariants broken",
		"scale-up-never-shrinks at 7m10s",
		"39 deletes",
		"7m10s workers setCapacity succeeded 48 capacity 86 → 53; begins to remove 33 VMs",
		"10s–6m20s workers deleteInstances ×38 failed 87 → 50 VM #86; CannotAllocateRemainingVMsInAvailabilitySet",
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
	page := render(t, Run(r, Advice{}), "size-drift")
	shown := regexp.MustCompile(`(?s)<pre id="scenario">(.*?)</pre>`).FindStringSubmatch(page)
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
	}{"run": {report(t, s), 2}, "seeds": {seeds(t, s), 1}, "comparison": {comparison(t, s), 1}} {
		page := render(t, tc.report, awkward)
		assert.Equal(t, tc.scripts, strings.Count(page, "<script"), name)
		assert.Equal(t, tc.scripts, strings.Count(page, "</script"), name)
		assert.NotContains(t, page, "<img", name)
		assert.Contains(t, words(page), awkward, name)
	}
}

func TestAComparisonHasItsTableAndAdvice(t *testing.T) {
	text := words(render(t, comparison(t, sizeDrift(t))))
	assert.Contains(t, text, "1.28.6 as given: affected, 33 busy VMs lost")
	assert.Contains(t, text, "1.28.4–1.28.6 as given affected 33 busy VMs lost")
	assert.Contains(t, text, "1.31.5 as given harmed 1 pod waited")
	assert.Contains(t, text, "Do not take the config key vmssCacheTTL: 10")
}

func TestSeedsAreListed(t *testing.T) {
	text := words(render(t, seeds(t, sizeDrift(t))))
	assert.Contains(t, text, "3 of 3 runs had harm, and 3 broke an invariant")
	assert.Regexp(t, `3 33 [\d.]+ 33 busy VMs lost at 7m40s; breaks `, text)
}

func TestTheAnswerComesFirst(t *testing.T) {
	text := words(render(t, advised(t, sizeDrift(t)), "size-drift"))
	first, _, _ := strings.Cut(text, "The chain of causes")
	assert.Regexp(t, `Harm Pool "workers" lost 33 busy VMs .* Cause Failing deletes\. .* 39 deletes of VM #86.* `+
		`What to change release 1\.\d+\.\d+\. .* How far to trust it .* Checked against recordings`, first)
}

func TestALargeRunSaysThatNoChangeWasTried(t *testing.T) {
	s := changed(t, sizeDrift(t), "duration", "151h")
	assert.Contains(t, words(render(t, advised(t, s), "size-drift")), "No change has been tried on this run")
}

func TestTheDescriptionDoesNotStandAboveAResultThatDiffers(t *testing.T) {
	s := changed(t, sizeDrift(t), "faults", "[]")
	above, below, _ := strings.Cut(render(t, report(t, s), "size-drift"), `id="basis"`)
	assert.NotContains(t, above[:strings.Index(above, `id="picture"`)], "33 VMs")
	assert.Contains(t, below, "need not hold for this result: "+s.About)
}

func TestAnImportHasItsOwnNameAndTimes(t *testing.T) {
	page := render(t, report(t, fromLog(t)))
	assert.Contains(t, page, "<title>A replay of your log of 2026-11-17 09:00:00 on 1.28.6")
	assert.Contains(t, page, ">Inferred fault<")
	assert.NotContains(t, page, "Injected")
	for _, part := range []string{"pods at 09:07:40", "09:00:10–09:06:30 To clear", "09:07:10 workers setCapacity"} {
		assert.Contains(t, words(page), part)
	}
}

func TestOnlyAWebAddressIsLinked(t *testing.T) {
	s := sizeDrift(t)
	assert.Contains(t, render(t, report(t, s)), `href="`+s.Source+`"`)
	s.Source = "javascript:alert(1)"
	assert.NotContains(t, render(t, report(t, s)), `id="source"`)
}

func TestTheSeedsPageLeadsWithTheWorstRun(t *testing.T) {
	spread, err := result.Seeds(t.Context(), sizeDrift(t), 3)
	require.NoError(t, err)
	spread.Runs[1].Scores.VMsLost.Autoscaler++
	assert.Regexp(t,
		`invariant The worst run Seed 2: pool "workers" lost .* simrun run size-drift --seed 2 Copy How far`,
		words(render(t, Seeds(spread), "size-drift")))
}

// The worst harm of this run is a long wait, which the chain of its only violation does not explain.
func TestTheWorstHarmHasAChainOfItsOwn(t *testing.T) {
	r := run(t, changed(t, sizeDrift(t), "autoscaler.release", "1.31.5"))
	require.Equal(t, check.PodsWaited, r.Verdict.WorstHarm().Kind)
	r.Verdict.Violations = []check.Violation{{Invariant: scenarios.SizeTracksCapacity, At: time.Second}}
	told := Run(r, Advice{}).page.Stories[0]
	assert.Equal(t, "How the worst harm came about", told.Title)
	assert.True(t, slices.ContainsFunc(told.Steps, func(s *step) bool { return strings.Contains(s.Text, "waited") }))
}

func TestEveryCallIsCountedAndThoseOfTheChainAreKept(t *testing.T) {
	r := run(t, sizeDrift(t))
	h := r.History
	for i := range 6000 { // no two are alike, and all come before the harmful one
		h.Calls = append(h.Calls, history.Call{API: history.SetCapacity, Capacity: 1000 + i})
	}
	p := Run(r, Advice{}).page
	assert.Less(t, len(p.Table.Rows), 2*mostUncitedRows)
	assert.Contains(t, p.Table.Cut, "--trace")

	counted, byID := 0, map[string]row{}
	for _, row := range p.Table.Rows {
		_, times, _ := strings.Cut(row.Cells[2], "×")
		n, _ := strconv.Atoi(times)
		counted, byID[row.ID] = counted+max(n, 1), row
	}
	assert.Equal(t, len(h.Calls), counted)
	steps := p.Stories[0].Steps
	harmful := steps[slices.IndexFunc(steps, func(s *step) bool { return s.When == "7m10s" })]
	assert.Equal(t, "capacity 86 → 53; begins to remove 33 VMs", byID[harmful.Row].Cells[5])
}

func TestTheDeletesOfOneScaleDownShareARow(t *testing.T) {
	s, err := scenarios.Builtin("up-and-down")
	require.NoError(t, err)
	assert.Regexp(t, `deleteInstances ×18 succeeded 20 → 3 VM #\d+, #\d+`, words(render(t, report(t, s))))
}
