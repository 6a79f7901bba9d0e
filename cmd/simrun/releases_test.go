package main

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

func releasesOutput(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand()
	root.SetOut(&out)
	root.SetArgs(append([]string{"releases"}, args...))
	require.NoError(t, root.Execute())
	return out.String()
}

func TestReleasesJSON(t *testing.T) {
	type row struct{ Release, Provider, Loop string }
	var rows []row
	require.NoError(t, json.Unmarshal([]byte(releasesOutput(t, "--json")), &rows))
	assert.Len(t, rows, len(release.All()))
	assert.Subset(t, rows, []row{
		{"1.28.6", "recorded", "recorded"}, {"1.30.3", "recorded", "derived"}, {"1.26.0", "derived", "derived"},
	})
}

func TestReleasesShowsGainsAndLosses(t *testing.T) {
	text := releasesOutput(t)
	assert.Contains(t, text, "changes --expander=random to least-waste\n")
	assert.Regexp(t, `(?m)^1\.28\.6 +recorded +recorded +vmss, clusterAPI$`, text)
	assert.Regexp(t, `(?m)^1\.31\.3–1\.31\.4 +derived`, text)
}

func TestReleasesExplainsOne(t *testing.T) {
	lines := strings.Split(releasesOutput(t, "v1.36.1"), "\n")
	assert.Equal(t, "1.36.1: provider recorded, loop recorded; modelled for vmss, clusterAPI", lines[0])
	assert.Contains(t, lines, "  --frequent-loops-enabled=true")
	assert.True(t, slices.ContainsFunc(lines, func(line string) bool {
		return strings.Contains(line, "ThresholdIsUnneeded") && strings.Contains(line, "utilisation threshold")
	}))
}
