package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
)

// shortSearch is the arguments of a search that finds something at once.
func shortSearch(more ...string) []string {
	return append([]string{"search", "--release", "1.28.6", "--runs", "200", "--invariant", "size-not-below-min"},
		more...)
}

func foundFiles(t *testing.T, report string) []string {
	t.Helper()
	var r struct {
		Runs  int
		Found []struct{ Invariant, File string }
	}
	require.NoError(t, json.Unmarshal([]byte(report), &r))
	assert.Equal(t, 200, r.Runs)
	var files []string
	for _, f := range r.Found {
		assert.Equal(t, "size-not-below-min", f.Invariant)
		files = append(files, f.File)
	}
	require.NotEmpty(t, files)
	return files
}

func TestSearchWritesRegressionTests(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, stderr, status := simrun(t, "", shortSearch("--json")...)
	assert.Equal(t, exitUnexpected, status)
	assert.Empty(t, stderr, "no progress bar without a terminal")
	for _, file := range foundFiles(t, stdout) {
		assert.Equal(t, "findings", filepath.Dir(file))
		stdout, _, status := simrun(t, "", "run", file)
		assert.Equal(t, exitExpected, status)
		assert.Contains(t, stdout, "size-not-below-min")
	}
}

func TestSearchOverwritesNothing(t *testing.T) {
	args := shortSearch("--json", "--out", filepath.Join(t.TempDir(), "new", "folder"))
	first, _, _ := simrun(t, "", args...)
	again, _, _ := simrun(t, "", args...)
	assert.Equal(t, first, again, "the same finding keeps its file")

	file := foundFiles(t, first)[0]
	require.NoError(t, os.WriteFile(file, []byte("my notes"), 0o666))
	again, _, _ = simrun(t, "", args...)
	assert.Equal(t, strings.TrimSuffix(file, ".yaml")+"-2.yaml", foundFiles(t, again)[0])
	notes, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "my notes", string(notes))
}

func TestSearchPrintsWhatItCannotWrite(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o666))
	stdout, stderr, status := simrun(t, "", shortSearch("--out", filepath.Join(file, "below"))...)
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "cannot write the findings")
	assert.Contains(t, stdout, "pools:")
}

func TestSearchThatFindsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, _, status := simrun(t, "", "search", "--runs", "20", "--invariant",
		"size-not-below-min", "--set", "autoscaler.patches=[guarded]")
	assert.Equal(t, exitExpected, status)
	assert.Contains(t, stdout, "seed 1: 20 runs, no finding")
	assert.Contains(t, stdout, "Only these invariants were judged: size-not-below-min")
	assert.NoDirExists(t, "findings")

	_, stderr, _ := simrun(t, "", "search", "--invariant", "replicas-track-load")
	assert.Contains(t, stderr, "cannot break without a SCENARIO in which a workload has a load")
}

func TestAStoppedSearchIsNoPass(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	var stdout, stderr strings.Builder
	assert.Equal(t, exitBadInput, run(ctx, []string{"search"}, nil, &stdout, &stderr))
	assert.Contains(t, stdout.String(), "0 runs of 10,000 (stopped early)")
	assert.Contains(t, stderr.String(), "stopped after 0 of 10000 runs")
}

func TestSearchRefusesBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"--without restrat":          `did you mean "restart"?`,
		"--without zzz":              "deleteInstances, drop,",
		"--invariant size-not-below": `did you mean "size-not-below-min"?`,
		"--invariant pods-get-nodes --set invariants.pods-get-nodes=off": "pods-get-nodes is off",
		"--runs 0":                      "--runs must be at least 1",
		"--shard 4/4":                   "they count from 0/4 to 3/4",
		"--shard 2":                     "not of the form i/n",
		"--release 1.2.99":              "1.2.99",
		"--set azure.calTime=1s":        "callTime",
		"--set pools.a.min=1":           "chooses its own pools",
		"size-drift --set duration=10m": "chooses its own duration",
		"--out " + os.DevNull:           "is not a folder",
	} {
		_, stderr, status := simrun(t, "", append([]string{"search"}, strings.Fields(args)...)...)
		assert.Equal(t, exitBadInput, status, args)
		assert.Contains(t, stderr, want, args)
	}
}

func TestMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	var logs [3]string
	shortSearch := func(more ...string) []string { return shortSearch(append(more, "--blind")...) }
	for i := range logs {
		stdout, _, _ := simrun(t, "", shortSearch("--shard", fmt.Sprint(i, "/3"), "--out", "elsewhere")...)
		for line := range strings.Lines("warning: noise\n" + stdout) {
			logs[i] += fmt.Sprintf("[pod/search-%d/search] 2026-01-01T00:00:00Z %s\r\n",
				i, strings.TrimSuffix(line, "\n"))
		}
	}
	whole, _, _ := simrun(t, "", shortSearch("--json")...)
	require.NoError(t, os.RemoveAll("findings"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(logs[1]))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("one.log", utf16, 0o666))
	stopped := strings.Replace(logs[0], `"runs":67`, `"runs":5`, 1)
	require.NotEqual(t, logs[0], stopped)

	merged, stderr, status := simrun(t, logs[2]+stopped+logs[0], "merge", "-", "one.log", "--json")
	assert.Equal(t, exitUnexpected, status, stderr)
	assert.Equal(t, whole, merged, "the shards together are the unsplit search")
	assert.FileExists(t, foundFiles(t, merged)[0])

	merged, _, _ = simrun(t, logs[2]+stopped+logs[1], "merge", "-")
	assert.Contains(t, merged, "138 runs of 200 (stopped early)")

	otherSeed, _, _ := simrun(t, "", shortSearch("--shard", "2/3", "--seed", "2", "--json")...)
	for log, want := range map[string]string{
		logs[0] + logs[2]:                     "the logs lack 1 of the 3 shards: 1/3",
		logs[0] + logs[1] + logs[2] + logs[1]: "shard 1/3 is there twice",
		logs[0] + logs[1] + otherSeed:         "shards 0/3 and 2/3 are of different searches",
		otherSeed[:len(otherSeed)-20]:         "standard input:1: a shard's report is cut short",
		`{"shard": null}`:                     "names no valid shard",
		whole:                                 "no shard's report is in it",
	} {
		_, stderr, status := simrun(t, log, "merge", "-")
		assert.Equal(t, exitBadInput, status, want)
		assert.Contains(t, stderr, want)
	}
}

func TestTheShardsOfTheJobMerge(t *testing.T) {
	manifest, err := os.ReadFile("../../deploy/search-job.yaml")
	require.NoError(t, err)
	var job struct {
		Spec struct {
			Completions int
			Template    struct {
				Spec struct{ Containers []struct{ Args []string } }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(manifest, &job))
	t.Chdir(t.TempDir())

	var logs string
	for index := range job.Spec.Completions {
		args := strings.Join(job.Spec.Template.Spec.Containers[0].Args, " ") + " --runs=10"
		stdout, stderr, _ := simrun(t, "",
			strings.Fields(strings.ReplaceAll(args, "$(JOB_COMPLETION_INDEX)", fmt.Sprint(index)))...)
		logs += stdout + stderr
	}
	stdout, stderr, _ := simrun(t, logs, "merge", "-")
	assert.Empty(t, stderr)
	assert.Contains(t, stdout, ": 10 runs, ")
}

func TestShrink(t *testing.T) {
	small, stderr, status := simrun(t, "", "shrink", "size-drift", "--invariant", "scale-up-never-shrinks")
	require.Equal(t, exitExpected, status, stderr)
	assert.NotContains(t, small, "vms: 86")
	stdout, _, status := simrun(t, small, "run", "-")
	assert.Equal(t, exitExpected, status)
	assert.Contains(t, stdout, "scale-up-never-shrinks")

	_, stderr, status = simrun(t, "", "shrink", "up-and-down")
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "nothing to shrink")
}

func TestProgressLine(t *testing.T) {
	assert.Equal(t, "[==========                    ] 100 of 300 runs, 4s left",
		progressLine(100, 300, "runs", 2*time.Second))
	assert.Equal(t, "[                              ] 0 of 300 runs", progressLine(0, 300, "runs", time.Second))
	assert.Equal(t, "shrinking what was found", progressLine(300, 300, "runs", time.Second))
}

func TestMergeRefusesAnEndlessLog(t *testing.T) {
	var stderr strings.Builder
	assert.Equal(t, exitBadInput, run(t.Context(), []string{"merge", "-"}, endless{}, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "standard input: the logs together are past the limit of 64 MiB")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("noise\n", 1000)), nil }
