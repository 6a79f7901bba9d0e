package main

import (
	"bytes"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

// simrun runs the program as a shell would.
func simrun(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestFullDiskIsAnError(t *testing.T) {
	var stderr bytes.Buffer
	status := run(t.Context(), []string{"--version"}, nil, failingWriter{syscall.ENOSPC}, &stderr)
	assert.Equal(t, exitBadInput, status)
	assert.Equal(t, "simrun: cannot write the result: "+syscall.ENOSPC.Error()+"\n", stderr.String())
}

func TestClosedPipeIsNoError(t *testing.T) {
	var stderr bytes.Buffer
	status := run(t.Context(), []string{"--help"}, nil, failingWriter{syscall.EPIPE}, &stderr)
	assert.Equal(t, exitExpected, status)
	assert.Empty(t, stderr.String())
}

func TestVersion(t *testing.T) {
	version = "v1.2.3"
	t.Cleanup(func() { version = "" })
	stdout, _, status := simrun(t, "", "--version")
	assert.Equal(t, exitExpected, status)
	assert.Equal(t, "simrun version v1.2.3\n", stdout)
}

func TestTheVersionNamesTheBuild(t *testing.T) {
	info := &debug.BuildInfo{GoVersion: "go1.25.1", Main: debug.Module{Version: "(devel)"}}
	assert.Equal(t, "(devel)", describeBuild("", "", info))
	assert.Regexp(t, `^v1.2.3 \(commit 0123456789ab, go1.25.1, \w+/\w+\)$`,
		describeBuild("v1.2.3", "0123456789ab", info))

	info.Main.Version = "v0.4.0"
	info.Settings = []debug.BuildSetting{
		{Key: "vcs.revision", Value: strings.Repeat("ab", 20)}, {Key: "vcs.modified", Value: "true"},
	}
	assert.Contains(t, describeBuild("", "", info), "v0.4.0 (commit abababababab-dirty, go1.25.1, ")
}
