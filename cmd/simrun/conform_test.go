package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	loopRecording     = "../../testdata/recordings/loop/1.28.6/incident.json"
	providerRecording = `{"release": "1.28.6", "name": "empty", "pool": {"max": 3}, "steps": [{"do": "Start", "calls": [` +
		`{"api": "listScaleSets"}, {"api": "listScaleSets"}, {"api": "listVMs"}]}, {"at": 5000, "do": "TargetSize", "size": 0}]}` + "\n"
)

func TestConformCountsBothKinds(t *testing.T) {
	stdout, stderr, status := simrun(t, providerRecording+providerRecording, "conform", loopRecording, "-")
	assert.Equal(t, exitExpected, status)
	assert.Empty(t, stderr)
	assert.Equal(t, `kind      release  recordings  conform  exact
provider  1.28.6   2           2        2
loop      1.28.6   1           1        1

2 of 2 provider recordings conform
1 of 1 loop recordings conform; 1 match to the exact second
`, stdout)
}

func TestConformNamesAChangedProviderFigure(t *testing.T) {
	changed := strings.Replace(providerRecording, `"size": 0`, `"size": 1`, 1)
	stdout, _, status := simrun(t, providerRecording+strings.Repeat(changed, 10+2), "conform", "-")
	assert.Equal(t, exitUnexpected, status)
	assert.Contains(t, stdout,
		"DIFFERS standard input:2: 1.28.6 empty\n  step 2 (TargetSize at 5s): size: recorded 1, model 0\n")
	assert.Contains(t, stdout, "... and 2 more\n")
	assert.Contains(t, stdout, "1 of 13 provider recordings conform\n")
}

func TestConformNamesAChangedLoopFigure(t *testing.T) {
	text, err := os.ReadFile(loopRecording)
	require.NoError(t, err)
	stdout, _, status := simrun(t, strings.Replace(string(text), `"capacity": 53`, `"capacity": 54`, 1), "conform", "-")
	assert.Equal(t, exitUnexpected, status)
	assert.Regexp(t, `^DIFFERS standard input:1: 1.28.6 incident\n  .*54.*53`, stdout)
	assert.Contains(t, stdout, "0 of 1 loop recordings conform; 0 match to the exact second\n")
}

func TestConformRefusesBadInput(t *testing.T) {
	for _, c := range []struct{ stdin, path, want string }{
		{"", t.TempDir(), "no recordings"},
		{"", "absent.json", "absent.json"},
		{providerRecording + "{", "-", "standard input:2: the recording that begins here is cut short"},
		{"{\n" + `"world": {"duration": "long"}}`, "-", `standard input:2: "duration" must be a whole number; found string`},
	} {
		stdout, stderr, status := simrun(t, c.stdin, "conform", c.path)
		assert.Equal(t, exitBadInput, status)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, c.want)
	}
}
