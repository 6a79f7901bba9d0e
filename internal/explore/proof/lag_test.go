package proof

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A lag is a known way in which guarded leaves the cached size wrong for too long. Another
// provider might do better. It has the name of the file in testdata/unmended that shows it.
type lag struct {
	name    string
	applies func(wrongSize) bool
}

var lags = []lag{
	{"reads-trail-deletes", wrongSize.trailsChanges},
	{"loop-waits-for-other-pool", wrongSize.waitsForOtherPool},
	{"size-forgets-survivors", func(x wrongSize) bool { return forgotSurvivors(x.s, x.h, x.pool, x.Until) }},
}

// wrongSize is a stretch of time in which a pool's size was wrong.
type wrongSize struct {
	period.Period
	s    *scenarios.Scenario
	h    *history.History
	pool int
}

// trailsChanges: calls take time, and the size was read anew again and again while deletes went on.
func (x wrongSize) trailsChanges() bool {
	during := func(e history.Entry) bool { return e.Pool == x.pool && x.From <= e.At && e.At <= x.Until }
	reads, deletes := 0, 0
	for _, c := range x.h.Sizes {
		if during(c.Entry) && c.Reason == history.SizeRead {
			reads++
		}
	}
	for i := range x.h.Calls {
		if c := &x.h.Calls[i]; during(c.Entry) && c.API.ScalesDown() {
			deletes++
		}
	}
	return x.s.Azure.CallTime.Max > 0 && reads >= 3 && deletes >= 10
}

// waitsForOtherPool: for most of the time one iteration did not end, and reads of another pool failed.
func (x wrongSize) waitsForOtherPool() bool {
	mostly := func(s history.Span) bool { return 2*(min(s.Until, x.Until)-max(s.At, x.From)) > x.Length() }
	blocked := func(s history.Span) bool { return s.Kind == history.LoopBlocked && mostly(s) }
	blind := func(s history.Span) bool { return s.Kind == history.Blind && s.Pool != x.pool && mostly(s) }
	return slices.ContainsFunc(x.h.Spans, blocked) && slices.ContainsFunc(x.h.Spans, blind)
}

// lagOf returns the lag behind a violation, or "" unless there is one for each long stretch.
func lagOf(s *scenarios.Scenario, h *history.History, v check.Violation) (name string) {
	for stretch := range period.While(h, v.Pool, history.PoolState.SizeIsWrong) {
		if stretch.Length() <= v.Within {
			continue
		}
		i := slices.IndexFunc(lags, func(l lag) bool { return l.applies(wrongSize{stretch, s, h, v.Pool}) })
		if i < 0 {
			return ""
		}
		name = lags[i].name
	}
	return name
}

// knownCases names the excuses and the lags.
func knownCases() (names []string) {
	for _, e := range excuses {
		names = append(names, e.name)
	}
	for _, l := range lags {
		names = append(names, l.name)
	}
	return names
}
