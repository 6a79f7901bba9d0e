package textfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, saved := range []string{"aé", "\ufeffaé", "a\x00\xe9\x00", "\x00a\x00\xe9", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		text, err := io.ReadAll(AsUTF8(strings.NewReader(saved)))
		require.NoError(t, err)
		assert.Equal(t, "aé", string(text), "%q", saved)
		whole, err := Decode([]byte(saved))
		require.NoError(t, err)
		assert.Equal(t, "aé", whole, "%q", saved)
	}
}

func TestBelowLeavesOutWhatIsHiddenOrUnwanted(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".named")
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"b.json": {}, "a/c.json": {}, "d.txt": {}, ".e.json": {}, ".git/f.json": {}}))
	files, err := Below(dir, func(name string) bool { return filepath.Ext(name) == ".json" })
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "a", "c.json"), filepath.Join(dir, "b.json")}, files)
}
