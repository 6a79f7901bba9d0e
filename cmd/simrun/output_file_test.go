//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inFolder moves into a new folder with the scenario s.yaml, and the log ci.log.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.yaml", []byte(quietWorld), 0o666))
	require.NoError(t, os.WriteFile("ci.log", []byte("earlier\n"), 0o666))
}

// redirect opens a file as a shell does, and returns the name of its descriptor too.
func redirect(t *testing.T, path string, flag int) (f *os.File, descriptor string) {
	f, err := os.OpenFile(path, flag, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f, fmt.Sprint("/dev/fd/", f.Fd())
}

func contentOf(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// outputFlags are all the ways to name an output file, with how what they write begins.
var outputFlags = []struct{ command, flag, extension, start string }{
	{"run", "--log", "", "I0101"},
	{"run", "--plot", ".svg", "<"},
	{"run", "--report", ".html", "<!"},
	{"compare", "--plot", ".svg", "<"},
	{"compare", "--report", ".html", "<!"},
	{"test", "--junit", "", "<?xml"},
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	for _, o := range outputFlags {
		t.Run(o.command+o.flag, func(t *testing.T) {
			inFolder(t)
			soft, hard := "soft"+o.extension, "hard"+o.extension
			require.NoError(t, os.Symlink("s.yaml", soft))
			require.NoError(t, os.Link("s.yaml", hard))
			for _, output := range []string{soft, hard, "-"} {
				for _, input := range []string{"s.yaml", "-"} {
					stdin, _ := redirect(t, "s.yaml", os.O_RDONLY)
					stdout, _ := redirect(t, "s.yaml", os.O_WRONLY|os.O_APPEND)
					var stderr bytes.Buffer
					status := run(t.Context(), []string{o.command, input, o.flag, output}, stdin, stdout, &stderr)
					assert.Equal(t, exitBadInput, status)
					assert.Equal(t, "simrun: cannot write "+output+": it is also an input\n", stderr.String())
					assert.Equal(t, quietWorld, contentOf(t, "s.yaml"))
				}
			}
		})
	}
}

func TestADashIsStandardOutput(t *testing.T) {
	for _, o := range outputFlags {
		t.Run(o.command+o.flag, func(t *testing.T) {
			inFolder(t)
			text, _, _ := simrun(t, "", o.command, "s.yaml", o.flag, "out"+o.extension)
			stdout, stderr, status := simrun(t, "", o.command, "s.yaml", o.flag, "-")
			assert.Equal(t, exitExpected, status)
			assert.True(t, strings.HasPrefix(stdout, o.start))
			assert.Equal(t, contentOf(t, "out"+o.extension), stdout)
			assert.Equal(t, text, stderr)
			assert.NoFileExists(t, "-")
		})
	}
}

func TestAnOpenFileIsAddedTo(t *testing.T) {
	for _, as := range []string{"stdout", "stderr", "another descriptor", "a link to one", "stdout, by its own name"} {
		t.Run(as, func(t *testing.T) {
			inFolder(t)
			log, name := redirect(t, "ci.log", os.O_WRONLY|os.O_APPEND)
			stdout, stderr := io.Discard, io.Discard
			switch as {
			case "stdout":
				stdout = log
			case "stderr":
				stderr = log
			case "a link to one":
				require.NoError(t, os.Symlink(name, "link"))
				name = "link"
			case "stdout, by its own name":
				stdout, name = log, "ci.log"
			}
			assert.Equal(t, exitExpected,
				run(t.Context(), []string{"test", "s.yaml", "--junit", name}, nil, stdout, stderr))
			_, err := log.WriteString("later\n")
			require.NoError(t, err)
			assert.Regexp(t, `(?s)^earlier\n<\?xml.*</testsuites>\nlater\n$`, contentOf(t, "ci.log"))
		})
	}
}

func TestTwoOutputsCannotShareAFile(t *testing.T) {
	inFolder(t)
	require.NoError(t, os.Symlink("new.svg", "dangling"))
	require.NoError(t, os.Symlink(".", "here"))
	require.NoError(t, os.Link("ci.log", "old.html"))
	for _, flags := range []string{
		"--log new.svg --plot new.svg", "--log dangling --plot new.svg", "--log here/new.svg --plot ./new.svg",
		"--log ci.log --report old.html", "--log - --plot -", "--json --report -",
	} {
		stdout, stderr, status := simrun(t, "", strings.Fields("run s.yaml "+flags)...)
		assert.Equal(t, exitBadInput, status, flags)
		assert.Contains(t, stderr, "would both write to", flags)
		assert.Empty(t, stdout, flags)
	}
	assert.NoFileExists(t, "new.svg")
	assert.Equal(t, "earlier\n", contentOf(t, "ci.log"))
}

func TestAFolderIsNotStandardOutput(t *testing.T) {
	inFolder(t)
	for _, command := range []string{"plot", "search", "merge", "serve"} {
		_, stderr, status := simrun(t, "", command, "s.yaml", "--out", "-")
		assert.Equal(t, exitBadInput, status)
		assert.Contains(t, stderr, "--out names a folder")
	}
}

func TestAnInterruptedLogLeavesNothingBehind(t *testing.T) {
	inFolder(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stderr bytes.Buffer
	assert.Equal(t, exitBadInput, run(ctx, []string{"run", "s.yaml", "--log", "ci.log"}, nil, io.Discard, &stderr))
	assert.Equal(t, "simrun: cannot write ci.log: interrupted\n", stderr.String())
	assert.Equal(t, "earlier\n", contentOf(t, "ci.log"))
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}
