package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const recordings = "../../../testdata/recordings/loop"

// with applies changes of the form path=value.
func with(t testing.TB, s *scenarios.Scenario, sets ...string) *scenarios.Scenario {
	t.Helper()
	var changes []scenarios.Change
	for _, set := range sets {
		path, value, _ := strings.Cut(set, "=")
		changes = append(changes, scenarios.Change{Path: path, Value: value})
	}
	s, err := s.With(changes...)
	require.NoError(t, err)
	return s
}

// world reads a built-in, the world of a recording ("1.28.6/incident"), or YAML.
func world(t testing.TB, source string, sets ...string) *scenarios.Scenario {
	t.Helper()
	var s *scenarios.Scenario
	var err error
	switch {
	case strings.Contains(source, ":"):
		s, err = scenarios.Parse("", []byte(source))
	case strings.Contains(source, "/"):
		data, readErr := os.ReadFile(filepath.Join(recordings, source+".json"))
		require.NoError(t, readErr)
		loop, decodeErr := recording.Decode(data)
		require.NoError(t, decodeErr)
		s = loop.Scenario()
	default:
		s, err = scenarios.Builtin(source)
	}
	require.NoError(t, err)
	return with(t, s, sets...)
}

func judge(t testing.TB, s *scenarios.Scenario) (*history.History, check.Verdict) {
	t.Helper()
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	return h, check.Judge(s, h)
}

// violation returns the first violation of an invariant, which must have broken.
func violation(t testing.TB, verdict check.Verdict, name scenarios.Invariant) check.Violation {
	t.Helper()
	for _, v := range verdict.Violations {
		if v.Invariant == name {
			return v
		}
	}
	require.FailNow(t, "the invariant held", "%s; broken: %v", name, verdict.Broken())
	return check.Violation{}
}

// told writes a chain with one line for each step.
func told(steps []explain.Step) string {
	var b strings.Builder
	for _, s := range steps {
		when := prose.Clock(s.At)
		if until := prose.Clock(s.Until); until != when {
			when += "–" + until
		}
		b.WriteString(when + ": " + s.Text + "\n")
	}
	return b.String()
}

// chainOf returns the chain of causes of one violation.
func chainOf(h *history.History, v check.Violation) []explain.Step {
	return check.Stories(h, []check.Violation{v})[0].Steps
}
