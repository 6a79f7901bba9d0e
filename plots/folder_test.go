package plots

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
)

func plainly(s *scenarios.Scenario) (*history.History, error) { return replay.Run(s, replay.Options{}) }

func builtins(t *testing.T, names ...string) (all []*scenarios.Scenario) {
	t.Helper()
	for _, name := range names {
		s, err := scenarios.Builtin(name)
		require.NoError(t, err)
		all = append(all, s)
	}
	return all
}

// written returns a folder with the plots of the scenarios.
func written(t *testing.T, all []*scenarios.Scenario) Folder {
	t.Helper()
	dir := Folder(filepath.Join(t.TempDir(), "plots"))
	t.Setenv("TMPDIR", t.TempDir())
	_, err := dir.Write(all, plainly)
	require.NoError(t, err)
	return dir
}

func contents(t *testing.T, dir Folder) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(string(dir))
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(string(dir), entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func put(t *testing.T, dir Folder, name, content string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(string(dir), name), []byte(content), 0o600))
}

func TestThePlotOfSizeDriftTellsItsStory(t *testing.T) {
	data, err := chart.Read([]byte(contents(t, written(t, builtins(t, "size-drift")))["size-drift.svg"]))
	require.NoError(t, err)
	assert.Equal(t, "The autoscaler misjudged the pool's size, and a scale-up removed 33 busy VMs", data.Finding)

	size := data.Panels[0]
	assert.Equal(t, &chart.Bounds{Min: 1, Max: 120}, size.Bounds)
	assert.EqualValues(t, 48, size.Value(chart.Believed, 429))
	assert.EqualValues(t, 86, size.Value(chart.Capacity, 429))
	assert.EqualValues(t, 53, size.Value(chart.Capacity, 430))
	assert.EqualValues(t, 53, size.Value(chart.Ready, 460))
	assert.EqualValues(t, 38, data.Panels[1].Value(chart.Pending, 460))
	assert.Equal(t, []chart.Span{{From: 0, Until: 385}}, size.Shade)
	assert.Contains(t, size.Marks, chart.Mark{
		At: 430, On: chart.Believed, Text: "scale-up from a believed 48:\nsent 53, had 86: 33 VMs removed",
	})
	assert.Equal(t, "38 failed, 1 succeeded", lane(t, data, "delete calls").Tally)
	assert.Equal(t, "CannotAllocateRemainingVMsInAvailabilitySet", lane(t, data, "delete calls").Code)

	variants, harms := data.Galleries[0], map[string]chart.Harm{}
	assert.True(t, variants.Shared)
	for _, tile := range variants.Tiles {
		harms[tile.Title] = tile.Harm
	}
	assert.Subset(t, harms, map[string]chart.Harm{
		"as above": chart.Lost, "strict (1.31.5)": chart.Harmless, "deletes-work": chart.Harmless,
	})
}

func TestACapacityThatLastsLessThanASecondIsStillDrawn(t *testing.T) {
	data, err := beforeAndAfter(builtins(t, "size-drift-unseen")[0], plainly)
	require.NoError(t, err)
	size := data.Panels[0]
	i := slices.IndexFunc(size.Marks, func(m chart.Mark) bool { return m.Dip != nil })
	require.GreaterOrEqual(t, i, 0)
	assert.Equal(t, 52, *size.Marks[i].Dip)
	assert.Greater(t, size.Value(chart.Capacity, size.Marks[i].At), int32(86))
}

func TestEveryBuiltinIsLegible(t *testing.T) {
	for _, s := range builtins(t, scenarios.Builtins()...) {
		t.Run(s.Name, func(t *testing.T) {
			data, err := beforeAndAfter(s, plainly)
			require.NoError(t, err)
			assertLegible(t, timelineFigure(data).layout.Draw(sheet.SVG))
		})
	}
}

func TestCheckCatchesAChangedBehaviour(t *testing.T) {
	all := builtins(t, "size-drift", "up-and-down")
	dir := written(t, all)
	before := contents(t, dir)
	problems, err := dir.Check(all, plainly)
	require.NoError(t, err)
	assert.Empty(t, problems)

	// The scenarios are the same; the modelled autoscaler is not.
	problems, err = dir.Check(all, func(s *scenarios.Scenario) (*history.History, error) {
		return replay.Run(s, replay.Options{Edit: func(r *release.Settings) { r.FailedDeleteExpiresSize = true }})
	})
	require.NoError(t, err)
	require.Len(t, problems, 1)
	words, picture, _ := strings.Cut(problems[0], "; old against new: ")
	assert.Equal(t, filepath.Join(string(dir), "size-drift.svg")+
		` changed: "size the autoscaler believes" in "Nodes in workers" first differs at 20s: was 85, is 86`, words)
	svg, err := os.ReadFile(picture)
	require.NoError(t, err)
	assert.Contains(t, string(svg), "removed 33 busy VMs")
	assert.Contains(t, string(svg), "no invariant broke")
	assert.Equal(t, before, contents(t, dir))
}

func TestCheckComparesDataNotPixels(t *testing.T) {
	all := builtins(t, "up-and-down")
	dir := written(t, all)
	svg := contents(t, dir)["up-and-down.svg"]
	for edit, want := range map[string]string{
		strings.NewReplacer("\n", "\r\n", `d="M`, `d="M0,0M`).Replace(svg): "",
		"<svg/>":           "cannot be compared: simrun did not draw it",
		svg[:len(svg)-100]: "cannot be compared: it is damaged or cut short",
		strings.Replace(svg, `"rows":"0:`, `"rows":"x:`, 1):        `cannot be compared: its data are damaged: bad row`,
		strings.Replace(svg, `"harm":0`, `"harm":9`, 1):            "cannot be compared: it is damaged",
		strings.Replace(svg, `"is":"succeeded"`, `"is":"hung"`, 1): `first differs at`,
		strings.Replace(svg, `"about":"`, `"about":"Once: `, 1):    "the words around them differ",
	} {
		put(t, dir, "up-and-down.svg", edit)
		problems, err := dir.Check(all, plainly)
		require.NoError(t, err)
		if want == "" {
			assert.Empty(t, problems)
		} else {
			assert.Contains(t, strings.Join(problems, "\n"), want)
		}
	}
}

func TestCheckNamesTheVariantThatChanged(t *testing.T) {
	all := builtins(t, "size-drift")
	all[0].Variants = []scenarios.Variant{
		{Name: "slow", Set: []scenarios.Change{{Path: "azure.createTime", Value: "2m"}}},
	}
	dir := written(t, all)
	all[0].Variants[0].Set[0].Value = "3m"
	problems, err := dir.Check(all, plainly)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(problems, "\n"), `"Ready nodes" in "slow" first differs at 9m50s: was 58, is 53`)
}

func TestOldAgainstNewIsLegible(t *testing.T) {
	st := storm{name: awkwardNames[6], pools: 5, nodes: 9, duration: time.Hour, changes: 20, faults: 3}
	old := plotted(t, st.figure())
	st.seed++
	assertLegible(t, chart.Diff(old, plotted(t, st.figure())).Draw(sheet.SVG))
}

func TestCheckMakesNoFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "none")
	problems, err := Folder(dir).Check(builtins(t, "up-and-down"), plainly)
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "up-and-down.svg") + " is missing"}, problems)
	assert.NoDirExists(t, dir)
}

func TestANameCannotLeaveTheFolder(t *testing.T) {
	for _, name := range append([]string{"../out", "/out", `..\out`, "..", "a/../../out"}, awkwardNames...) {
		all := builtins(t, "up-and-down")
		all[0].Name, all[0].Variants = name, nil
		dir := written(t, all)
		assert.Len(t, contents(t, dir), 2, name)
		beside, err := os.ReadDir(filepath.Dir(string(dir)))
		require.NoError(t, err)
		assert.Len(t, beside, 1, name)
		assert.NotContains(t, contents(t, dir)["README.md"], "<script")

		problems, err := dir.Check(all, plainly)
		require.NoError(t, err)
		assert.Empty(t, problems, name)
	}
}

func TestTwoScenariosCannotShareAFile(t *testing.T) {
	for _, other := range []string{"a b", "A-B"} {
		all := builtins(t, "up-and-down", "up-and-down")
		all[0].Name, all[1].Name = "a b", other
		dir := filepath.Join(t.TempDir(), "plots")
		_, err := Folder(dir).Write(all, plainly)
		assert.ErrorContains(t, err, "would both be drawn as")
		assert.NoDirExists(t, dir)
	}
}

func TestTheUsersFilesAreLeftAlone(t *testing.T) {
	dir := Folder(t.TempDir())
	theirs := map[string]string{"README.md": "# Ours", "logo.svg": "<svg/>", "size-drift.svg": "<svg>by hand</svg>"}
	for name, content := range theirs {
		put(t, dir, name, content)
	}
	_, err := dir.Write(builtins(t, "up-and-down", "size-drift"), plainly)
	assert.ErrorContains(t, err, "size-drift.svg is in the way")
	assert.Equal(t, theirs, contents(t, dir))

	lines, err := dir.Write(builtins(t, "up-and-down"), plainly)
	require.NoError(t, err)
	assert.Contains(t, lines[1], "README.md: simrun did not write it")
	after := contents(t, dir)
	maps.DeleteFunc(after, func(name, _ string) bool { return name == "up-and-down.svg" })
	assert.Equal(t, theirs, after)
}

func TestDrawingOneAgainKeepsTheOthersInTheIndex(t *testing.T) {
	all := builtins(t, "size-drift", "up-and-down")
	dir := written(t, all)
	all[0].Faults = nil
	all[0].Variants = nil
	lines, err := dir.Write(all[:1], plainly)
	require.NoError(t, err)
	assert.Equal(t, "replaced "+filepath.Join(string(dir), "size-drift.svg"), lines[0])
	index := contents(t, dir)["README.md"]
	assert.Contains(t, index, "![No harm, and no invariant broke](size-drift.svg)")
	assert.Contains(t, index, "](up-and-down.svg)")
}
