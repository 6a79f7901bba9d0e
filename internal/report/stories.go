package report

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// story is a chain of causes.
type story struct {
	Title string
	Steps []*step
}

type step struct {
	ID, When, Text string
	Moment         *moment
	// Row is the id of the first row of its calls in the table, and Calls says what they are.
	Row, Calls string

	calls []history.Ref
}

// stories has first the chain that led to the worst harm.
func (r replayed) stories() (all []story) {
	violations := r.Verdict.Violations
	told := check.Stories(r.History, violations[:min(len(violations), mostFindings)])
	if len(told) == 0 {
		told = []check.Story{{Steps: check.Course(r.History)}}
	}
	if r.incident != nil {
		tellsIncident := func(s check.Story) bool { return covers(s.Steps, r.incident.Steps) }
		if i := slices.IndexFunc(told, tellsIncident); i >= 0 {
			told = slices.Concat(told[i:i+1], told[:i], told[i+1:])
		} else {
			all = append(all, story{"How the worst harm came about", r.steps(r.incident.Steps, history.NoPool, 0)})
		}
	}
	for _, s := range told {
		title, pool := "What went wrong in the whole run, though no invariant broke", history.NoPool
		if len(s.Violations) > 0 {
			pool = s.Violations[0].Pool
			title = "How " + check.Names(check.Verdict{Violations: s.Violations}.Broken()) + " broke" + r.inPool(pool)
		}
		if len(s.Steps) > 0 {
			all = append(all, story{title, r.steps(s.Steps, pool, len(all))})
		}
	}
	return all
}

// covers reports whether a chain tells of all that another does, without burying it.
func covers(chain, other []explain.Step) bool {
	const mostSteps = 14
	rows := map[history.Ref]bool{}
	for _, s := range chain {
		for _, row := range s.Rows {
			rows[row] = true
		}
	}
	return len(chain) <= max(len(other), mostSteps) && !slices.ContainsFunc(other, func(s explain.Step) bool {
		return slices.ContainsFunc(s.Rows, func(row history.Ref) bool { return !rows[row] })
	})
}

// steps names the pool of each step that is not in the story's own.
func (r replayed) steps(links []explain.Step, pool, story int) (steps []*step) {
	for i, link := range links {
		s := &step{
			ID: fmt.Sprintf("step-%d-%d", story+1, i+1), When: r.clock.Span(link.At, link.Until),
			Text: r.clock.Restate(link.Text), Moment: momentOf(link), calls: callsBehind(r.History, link.Rows),
		}
		if link.Pool != pool {
			s.When += r.inPool(link.Pool)
		}
		steps = append(steps, s)
	}
	return steps
}

// callsBehind returns those of the rows that are calls, and the calls that were the direct cause of the others.
func callsBehind(h *history.History, rows []history.Ref) (calls []history.Ref) {
	seen := map[history.Ref]bool{}
	for _, row := range rows {
		for _, ref := range []history.Ref{row, h.Entry(row).Cause} {
			if (ref.Table == history.Calls || ref.Table == history.BadReads) && !seen[ref] {
				calls, seen[ref] = append(calls, ref), true
			}
		}
	}
	return calls
}
