package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryBuiltinWithASourceIsDocumented(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	var docs []byte
	for _, page := range pages {
		if name := filepath.Base(page); name == "incidents.md" || name == "findings.md" {
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			docs = append(docs, text...)
		}
	}
	for _, name := range Builtins() {
		s, err := Builtin(name)
		require.NoError(t, err)
		if s.Source != "" {
			// The whole name, so that size-drift-unseen does not stand in for size-drift.
			named := regexp.MustCompile("[` ]" + regexp.QuoteMeta(name) + "[` \n]").Match(docs)
			assert.True(t, named, "%s is in neither docs/incidents.md nor docs/findings.md", name)
		}
	}
}

func TestIncidentsPageLinksEachSource(t *testing.T) {
	page, err := os.ReadFile("../docs/incidents.md")
	require.NoError(t, err)
	rows := regexp.MustCompile("(?m)^\\| `simrun run ([a-z0-9-]+)` \\|.*$").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		s, err := Builtin(row[1])
		require.NoError(t, err)
		assert.Contains(t, row[0], "("+s.Source+")")
	}
}
