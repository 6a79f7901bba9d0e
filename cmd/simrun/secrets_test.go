package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

const (
	canary       = "CANARYs3cret"
	tinyScenario = "duration: 1m\npools: [{max: 3}]\n"
	secretPath   = "autoscaler.config.aadClientSecret"
)

// requireNoLeak runs a command on s.yaml in an empty folder, and searches all that it prints and writes.
func requireNoLeak(t *testing.T, file string, args ...string) (stderr string, status int) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.yaml", []byte(file), 0o600))
	stdout, stderr, status := simrun(t, "", args...)
	require.NotContains(t, stdout+stderr, canary, "%q on %q", args, file)
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == "s.yaml" {
			return err
		}
		data, err := os.ReadFile(path)
		require.False(t, strings.Contains(string(data), canary), "%s, from %q on %q", path, args, file)
		return err
	}))
	return stderr, status
}

func TestNoCommandShowsASecret(t *testing.T) {
	// The fault makes runs fail, so that search and shrink have something to save.
	const file = `
duration: 20m
autoscaler: {config: {aadClientCertPassword: ` + canary + `}}
pools: [{max: 3}]
workloads: [{replicas: 1, cpu: 1}]
invariants: {pods-get-nodes: 10s}
variants:
  - {name: v, set: {` + secretPath + `: ` + canary + `}}
  - {name: w, set: {autoscaler: {config: {tenantId: ` + canary + `}}}}
`
	set := []string{"--set", "autoscaler.config.subscriptionId=" + canary}
	pictures := []string{"--plot", "p.svg", "--report", "r.html"}
	compare := []string{"compare", "--releases", "1.36.1", "--vary", secretPath + "=" + canary + ",x" + canary}
	for _, args := range [][]string{
		{"test", "--junit", "j.xml"}, {"plot", "--out", "plots"},
		slices.Concat([]string{"run"}, pictures),
		slices.Concat([]string{"run", "--variant", "v", "--log", "run.log"}, set, pictures),
		slices.Concat([]string{"run", "--json"}, set),
		slices.Concat([]string{"run", "--seeds", "2"}, set, pictures),
		slices.Concat(compare, set, pictures),
		slices.Concat(compare, []string{"--json"}),
		slices.Concat([]string{"shrink"}, set),
		slices.Concat([]string{"search", "--runs", "4", "--out", "found"}, set),
		slices.Concat([]string{"search", "--runs", "4", "--json"}, set),
	} {
		stderr, status := requireNoLeak(t, file, append(args, "s.yaml")...)
		assert.NotEqual(t, exitBadInput, status, "%q: %s", args, stderr)
	}
	_, status := requireNoLeak(t, `{"vmType": "vmss", "aadClientSecret": "`+canary+`"}`,
		slices.Concat([]string{"import", "s.yaml", "--release", "1.33", "--set", "pools.a={max: 3}"}, set)...)
	assert.Equal(t, exitExpected, status)
}

func TestServeHandsNoSecretOn(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "s.yaml")
	const settings = "autoscaler: {config: {aadClientCertPassword: " + canary +
		"}, flags: {kubeconfig: " + canary + "}}"
	require.NoError(t, os.WriteFile(file, []byte(tinyScenario+settings), 0o600))
	s := startServing(t, dir, file, "--set", secretPath+"="+canary)
	s.send(canary, "GET", "/api/v1/nodes", "")
	s.send(canary, "GET", azureapi.ScaleSets+"?api-version=1", "")
	stdout, stderr, _ := s.interrupt()
	assert.NotContains(t, stdout+stderr, canary)
	written, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, written, 4)
	for _, entry := range written {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		assert.NotContains(t, string(data), canary, entry.Name())
	}
}

func TestNoSpellingOfAChangeShowsASecret(t *testing.T) {
	for _, change := range []string{
		secretPath + "=*" + canary,
		secretPath + "=a,b}" + canary,
		secretPath + "={a: " + canary + "}",
		"Autoscaler. Config.AADClientSecret =" + canary,
		"autoscaler.config={vmssCacheTTL: 5, tenantId: [a, " + canary + "]}",
		"autoscaler.config=[tenantId=" + canary + "]",
		"autoscaler={config.tenantId: " + canary + "}",
		"variants.v={set: {" + secretPath + ": " + canary + "}}",
		"variants.v={set: {" + secretPath + "=" + canary + "}}",
		"variants=[{name: v, set: {autoscaler.config: {tenantId: " + canary + "}}}]",
	} {
		stderr, status := requireNoLeak(t, tinyScenario, "run", "s.yaml", "--set", change, "--report", "r.html")
		assert.Equal(t, exitExpected, status, "%s: %s", change, stderr)
	}
}

func TestNoErrorQuotesASecret(t *testing.T) {
	for _, file := range []string{
		"ARM_CLIENT_SECRET=" + canary,
		canary,
		`{"aadClientSecret": "` + canary + `"`,
		tinyScenario + "aadClientSecret=" + canary + ": x",
		tinyScenario + "autoscaler: {aadClientSecret:" + canary + "}",
		tinyScenario + "autoscaler: {config: {aadClientSecret:" + canary + "}}",
		tinyScenario + "autoscaler: {config: [aadClientSecret " + canary + "]}",
		tinyScenario + `autoscaler: {config: '{"aadClientSecret": "` + canary + `"}'}`,
		tinyScenario + "autoscaler: {config: {aadClientSecret: *" + canary + "}}",
		tinyScenario + "autoscaler: {config: {aadClientSecret: !" + canary + " }}",
		tinyScenario + "autoscaler:\n  config:\n    vmssCacheTTL: 5\n      aadClientSecret=" + canary,
		tinyScenario + "autoscaler:\n  release: 1.31\n    password=" + canary,
		tinyScenario + "variants: [{name: v, set: " + secretPath + "=" + canary + "}]",
	} {
		_, status := requireNoLeak(t, file, "run", "s.yaml")
		assert.Equal(t, exitBadInput, status, file)
		requireNoLeak(t, file, "import", "s.yaml")
	}
	for _, args := range [][]string{
		{"run", "--set", secretPath + ":" + canary},
		{"run", "--set", secretPath + ":" + canary + "=="},
		{"run", "--set", "autoscaler.config={aadClientSecret: " + canary},
		{"run", "--set", "autoscaler.config.aadClientSecert=" + canary},
		{"run", "--set", "aadClientSecret=" + canary},
		{"run", "--set", "seed=2", secretPath + "=" + canary},
		{"run", "-set=" + secretPath + "=" + canary},
		{"compare", "--vary", secretPath + "=[" + canary},
		{"compare", "--vary", "config.aadClientSecret=a," + canary},
	} {
		_, status := requireNoLeak(t, tinyScenario, slices.Insert(args, 1, "s.yaml")...)
		assert.Equal(t, exitBadInput, status, "%q", args)
	}
}
