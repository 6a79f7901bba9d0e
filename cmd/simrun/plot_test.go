package main

import (
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const plottedScenario = `name: ours
duration: 5m
pools: [{name: a, min: 1, max: 9, vms: 2}]
workloads: [{name: web, replicas: 2, cpu: 3}]
events: [{at: 63s, do: scale, replicas: 4}]
`

func readPlotFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func TestPlotThenCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	stdout, _, status := simrun(t, plottedScenario, "plot", "-", "--out", "out", "--check")
	assert.Equal(t, exitUnexpected, status)
	assert.Contains(t, stdout, "ours.svg is missing")

	_, stderr, status := simrun(t, plottedScenario, "plot", "-", "--out", "out")
	require.Equal(t, exitExpected, status, stderr)
	stdout, _, status = simrun(t, plottedScenario, "plot", "-", "--out", "out", "--check")
	assert.Equal(t, exitExpected, status)
	assert.Equal(t, "1 of 1 plot unchanged\n", stdout)

	stdout, _, status = simrun(t, strings.Replace(plottedScenario, "replicas: 4", "replicas: 5", 1),
		"plot", "-", "--out", "out", "--check")
	assert.Equal(t, exitUnexpected, status)
	assert.Contains(t, stdout, `"pending pods" in "Pending pods" first differs at 1m3s: was 2, is 3; old against new: `)
}

func TestPlotAndReportOfEachKindOfResult(t *testing.T) {
	for command, finding := range map[string]string{
		"run size-drift --set pools.workers.max=99":                           "removed 33 busy VMs",
		"run size-drift --seed 4 --seeds 3":                                   "3 of 3 runs",
		"compare size-drift --releases 1.28.6 --vary pools.workers.max=99,98": "33 busy VMs lost",
		"compare size-drift --releases 1.28.6,1.28.5":                         "2 of 2",
	} {
		t.Run(command, func(t *testing.T) {
			t.Chdir(t.TempDir())
			stdout, stderr, status := simrun(t, "", strings.Fields(command+" --json --plot a.svg --report a.html")...)
			require.NotEqual(t, exitBadInput, status, stderr)
			assert.True(t, json.Valid([]byte(stdout)), "standard output has only the result")
			assert.Contains(t, readPlotFile(t, "a.svg"), finding)
			assert.Contains(t, readPlotFile(t, "a.html"), finding)
			assert.Contains(t, readPlotFile(t, "a.html"), ">simrun "+command+"<")

			simrun(t, "", strings.Fields(command+" --plot a.PNG")...)
			assert.True(t, strings.HasPrefix(readPlotFile(t, "a.PNG"), "\x89PNG"))
		})
	}
}

func TestPlotsRefuseBadInputAndWriteNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("in.svg", []byte(plottedScenario), 0o600))
	for command, want := range map[string]string{
		"plot":                                  "--out is missing",
		"plot nothing.yaml --out out":           "nothing.yaml",
		"plot in.svg - --out out":               "would both be drawn as ours.svg",
		"plot in.svg --out in.svg":              "in.svg",
		"plot in.svg --out in.svg --check":      "in.svg is not a folder",
		"run in.svg --window 1m..2m":            "--window is for the --plot or --report of one run",
		"run in.svg --plot a.svg --window 1m":   "--window: write FROM..UNTIL",
		"run in.svg --plot a.svg --window 9h..": "--window: the run lasts from 0s to",
		"run in.svg --plot a.pdf":               "must end in .svg or .png",
		"run in.svg --plot a.svg --report a.md": "must end in .html",
		"run in.svg --plot in.svg":              "it is also an input",
		"run in.svg --plot none/a.svg":          "cannot write none/a.svg",
	} {
		stdout, stderr, status := simrun(t, plottedScenario, strings.Fields(command)...)
		assert.Equal(t, exitBadInput, status, command)
		assert.Contains(t, stderr, want, command)
		assert.Empty(t, stdout, command)
	}
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	assert.Equal(t, plottedScenario, readPlotFile(t, "in.svg"))
}

func TestWindowChoosesWhatIsDrawn(t *testing.T) {
	t.Chdir(t.TempDir())
	simrun(t, "", "run", "size-drift", "--plot", "a.svg", "--window", "6m..8m30s")
	assert.Contains(t, readPlotFile(t, "a.svg"), ">Below: 6m–8m30s<")
}

func TestAReportRepeatsItsResultForSomeoneWhoHasNothingElse(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell")
	}
	piped := plottedScenario + "about: |\n  EOF\n  $(it's) `text`\n"
	t.Chdir(t.TempDir())
	want, _, _ := simrun(t, piped, "run", "-", "--seed", "7", "--set", "duration=9m", "--json", "--report", "a.html")
	block := regexp.MustCompile(`(?s)<pre id="script">(.*?)</pre>`).FindStringSubmatch(readPlotFile(t, "a.html"))
	require.NotNil(t, block)
	script := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(block[1], ""))

	t.Chdir(t.TempDir())
	args, err := exec.Command("sh", "-c", `simrun() { echo "$@"; }`+"\n"+script).Output()
	require.NoError(t, err)
	got, stderr, _ := simrun(t, "", append(strings.Fields(string(args)), "--json")...)
	assert.JSONEq(t, want, got, stderr)
}
