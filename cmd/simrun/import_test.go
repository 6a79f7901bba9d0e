package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARunComesBackFromItsLog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "drift.log")
	_, stderr, status := simrun(t, "", "run", "size-drift", "--log", log)
	require.Equal(t, exitExpected, status, stderr)
	for _, args := range [][]string{{"import", log}, {"import", log, "--json"}} {
		scenario, stderr, status := simrun(t, "", args...)
		require.Equal(t, exitExpected, status, stderr)
		assert.Contains(t, stderr, "4 of 4 scale-ups")
		verdict, _, status := simrun(t, scenario, "run", "-")
		assert.Equal(t, exitUnexpected, status)
		assert.Contains(t, verdict, "sent 53 while Azure had 86")
	}
}

func TestImportNamesEveryBadFile(t *testing.T) {
	stdout, stderr, status := simrun(t, "hello", "import", "-", "missing.yaml")
	assert.Equal(t, exitBadInput, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "standard input: it has no")
	assert.Contains(t, stderr, "missing.yaml: ")
}

func TestImportTakesAFormatAndACluster(t *testing.T) {
	const clusters = "[{name: a, agentPoolProfiles: [{name: one, maxCount: 3}]}, {name: b, agentPoolProfiles: " +
		"[{name: two, maxCount: 4}]}]"
	stdout, stderr, status := simrun(t, clusters, "import", "-", "--format=-=yaml", "--cluster", "b", "--release",
		"aks-1.33")
	require.Equal(t, exitExpected, status, stderr)
	assert.Contains(t, stdout, "name: two")
	assert.NotContains(t, stdout, "name: one")
	for format, want := range map[string]string{"xml": "the formats are json", "other.txt=yaml": "not among the files",
		"json": "invalid JSON"} {
		_, stderr, status = simrun(t, clusters, "import", "-", "--format", format)
		assert.Equal(t, exitBadInput, status)
		assert.Contains(t, stderr, want)
	}
}
