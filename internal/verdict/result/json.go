package result

import (
	"encoding/json"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// All times in JSON are whole seconds, rounded down.
type resultJSON struct {
	Scenario      string          `json:"scenario"`
	Release       string          `json:"release"`
	Seed          uint64          `json:"seed"`
	Digest        string          `json:"digest"`
	AsExpected    bool            `json:"asExpected"`
	Harms         []check.Harm    `json:"harms"`
	Violations    []violationJSON `json:"violations"`
	Scores        check.Scores    `json:"scores"`
	UnfiredFaults []string        `json:"unfiredFaults"`
	Surprises     []string        `json:"surprises"`
	Remarks       []string        `json:"remarks"`
	Alternatives  []Alternative   `json:"alternatives,omitempty"`
	Basis         []Claim         `json:"basis"`
	Stories       []storyJSON     `json:"stories"`
	observed.Run
	Trace []stepJSON `json:"trace,omitempty"`
}

type violationJSON struct {
	Invariant scenarios.Invariant `json:"invariant"`
	Pool      string              `json:"pool"`
	At        int                 `json:"at"`
	Message   string              `json:"message"`
	Count     int                 `json:"count"`
	Cause     explain.Cause       `json:"cause"`
}

type storyJSON struct {
	Invariants []scenarios.Invariant `json:"invariants"`
	Steps      []stepJSON            `json:"steps"`
}

type stepJSON struct {
	At    int    `json:"at"`
	Until int    `json:"until"`
	Pool  string `json:"pool"`
	Text  string `json:"text"`
}

// MarshalJSON gives the result of `run --json`. It has the trace if the run was traced.
func (r *Result) MarshalJSON() ([]byte, error) {
	h, surprises := r.History, r.Surprises()
	out := resultJSON{
		Scenario: r.Scenario.Name, Release: r.Scenario.Autoscaler.Tag(), Seed: r.Scenario.Seed, Digest: h.Digest(),
		AsExpected: len(surprises) == 0, Harms: append([]check.Harm{}, r.Verdict.Harms...),
		Violations: []violationJSON{}, Scores: r.Verdict.Scores,
		UnfiredFaults: append([]string{}, r.Verdict.UnfiredFaults...), Surprises: append([]string{}, surprises...),
		Remarks: r.Remarks(), Basis: Basis(r.Scenario), Stories: []storyJSON{}, Run: observed.Of(h),
		Alternatives: r.Alternatives(),
	}
	for _, v := range r.Verdict.Violations {
		out.Violations = append(out.Violations, violationJSON{
			v.Invariant, nameOf(h, v.Pool), seconds(v.At), check.Message(h, v), v.Count, check.Cause(h, v),
		})
	}
	for _, story := range check.Stories(h, r.Verdict.Violations) {
		out.Stories = append(out.Stories, storyJSON{
			check.Verdict{Violations: story.Violations}.Broken(), stepsJSON(h, story.Steps),
		})
	}
	if h.Tracing {
		out.Trace = stepsJSON(h, explain.Trace(h))
	}
	return json.Marshal(out)
}

func stepsJSON(h *history.History, steps []explain.Step) []stepJSON {
	out := make([]stepJSON, len(steps))
	for i, s := range steps {
		out[i] = stepJSON{seconds(s.At), seconds(s.Until), nameOf(h, s.Pool), s.Text}
	}
	return out
}

func nameOf(h *history.History, pool int) string {
	if pool == history.NoPool {
		return ""
	}
	return h.Pools[pool].Name
}

func seconds(d time.Duration) int { return int(d / time.Second) }
