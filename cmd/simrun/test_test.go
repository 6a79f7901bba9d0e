package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBuiltinsAreAsExpected(t *testing.T) {
	stdout, stderr, status := simrun(t, "", "test")
	assert.Equal(t, exitExpected, status, "%s%s", stdout, stderr)
	assert.Contains(t, stdout, "ok    size-drift/strict")
}

func TestTestWalksFoldersAndWritesJUnit(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = `<script>a&b 节点池]]>`
	for path, text := range map[string]string{
		"suite/a.yaml": quietWorld + "name: '" + name + "'\nexpect: {violates: [pods-get-nodes]}\n" +
			"variants: [{name: calm, set: {faults: [{name: idle, api: setCapacity, effect: reject}]}}]",
		"suite/deep/b.YML":    quietWorld,
		"suite/README.md":     "not a scenario",
		"suite/.hidden/c.yml": "not a scenario",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	a := filepath.Join("suite", "a.yaml")

	stdout, stderr, status := simrun(t, "", "test", "suite", a, "--junit", "out.xml")
	assert.Equal(t, exitUnexpected, status)
	assert.Equal(t, "wrote out.xml\n", stderr)
	assert.Contains(t, stdout, "FAIL  "+a)
	assert.Contains(t, stdout, "pods-get-nodes held, and was expected to break")
	assert.Contains(t, stdout, "ok?   "+a+`/calm: breaks no invariant; not exercised: fault "idle" never fired`)
	assert.Contains(t, stdout, "2 of 3 as expected, 1 of them with a fault that never fired.")

	data, err := os.ReadFile("out.xml")
	require.NoError(t, err)
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(data, &junit))
	assert.Equal(t, []int{3, 1}, []int{junit.Tests, junit.Failures})
	require.Len(t, junit.Cases, 3)
	assert.Equal(t, name, junit.Cases[0].Name)
	assert.Contains(t, junit.Cases[0].Failure, name+" on 1.36.1")
	assert.Empty(t, junit.Cases[1].Failure)

	_, stderr, _ = simrun(t, "", "test", "suite", "--junit", "out.xml")
	assert.Equal(t, "replaced out.xml\n", stderr)
	_, stderr, status = simrun(t, "", "test", "suite", "--junit", a)
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "it is also an input")
}

func TestBadInputIsAnErrorInJUnit(t *testing.T) {
	t.Chdir(t.TempDir())
	const bad = "duration: soon\n"
	require.NoError(t, os.Mkdir("suite", 0o777))
	require.NoError(t, os.WriteFile("suite/bad.yaml", []byte(bad), 0o666))
	require.NoError(t, os.WriteFile("suite/good.yaml", []byte(quietWorld), 0o666))

	stdout, stderr, status := simrun(t, "", "test", "suite", t.TempDir(), "--junit", "-")
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "1 of 3 as expected; 2 could not be run.")
	assert.Contains(t, stderr, "bad.yaml:1")
	assert.Contains(t, stderr, "holds no .yaml")
	assert.Contains(t, stdout, `<testsuites name="simrun" tests="3" failures="0" errors="2">`)
	assert.Contains(t, stdout, `bad.yaml" tests="1" failures="0" errors="1">`)
	assert.Contains(t, stdout, `good.yaml" tests="1" failures="0" errors="0">`)
	assert.Regexp(t, `<error message="suite.bad.yaml:1`, stdout)

	_, stderr, _ = simrun(t, "", "test", "suite", "--junit", "suite/bad.yaml")
	assert.Contains(t, stderr, "it is also an input")
}
