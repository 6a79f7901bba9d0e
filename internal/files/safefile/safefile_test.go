package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// folder returns the path of a file that holds "old", alone in its folder.
func folder(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, Create(path, 0o600, Bytes([]byte("old"))))
	return path
}

func assertOnly(t *testing.T, path, content string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, content, string(data))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "nothing else is left behind")
}

func TestCreateNeverOverwrites(t *testing.T) {
	path := folder(t)
	assert.ErrorIs(t, Create(path, 0o600, Bytes([]byte("new"))), fs.ErrExist)
	assertOnly(t, path, "old")
}

func TestReplaceSaysSoAndKeepsTheMode(t *testing.T) {
	path := folder(t)
	before, err := os.Stat(path)
	require.NoError(t, err)
	replaced, err := Replace(path, Bytes([]byte("new")))
	require.NoError(t, err)
	assert.True(t, replaced)
	assertOnly(t, path, "new")
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())

	replaced, err = Replace(path+"2", Bytes(nil))
	require.NoError(t, err)
	assert.False(t, replaced)
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	path, failure := folder(t), errors.New("half-way")
	_, err := Replace(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "ne")
		return failure
	})
	assert.ErrorIs(t, err, failure)
	assertOnly(t, path, "old")
}

func TestReplaceRefuses(t *testing.T) {
	path := folder(t)
	for target, want := range map[string]string{
		filepath.Dir(path): "it is a folder",
		filepath.Join(filepath.Dir(path), "missing", "file"): "its folder does not exist", "": "the file's name is empty",
	} {
		_, err := Replace(target, Bytes([]byte("new")))
		assert.ErrorContains(t, err, want)
	}
	require.NoError(t, os.Chmod(path, 0o400))
	_, err := Replace(path, Bytes([]byte("new")))
	assert.ErrorContains(t, err, "it is read-only")
	assertOnly(t, path, "old")
}

func TestNameStaysInItsFolder(t *testing.T) {
	for text, want := range map[string]string{
		"size-drift": "size-drift", "节点池": "节点池", "../../etc/x": "etc-x", `C:\a b`: "C--a-b", "..": "scenario", "": "scenario",
		"-rf": "rf", "NUL.txt": "_NUL.txt", "a\x00b": "a-b", strings.Repeat("x", 999): strings.Repeat("x",
			maxNameBytes),
	} {
		assert.Equal(t, want, Name(text))
		assert.True(t, filepath.IsLocal(Name(text)))
	}
}
