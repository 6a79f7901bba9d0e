package explain

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// obstacle is something that stood in the way for a period.
type obstacle struct {
	period.Period
	cause Cause
	pool  int
	// row shows it in the history, if a row does.
	row history.Ref
	// say puts it in a clause, given the last second of which that must be true.
	say func(at time.Duration) string
	// detail tells apart obstacles of one cause and pool that need words of their own.
	detail string
}

func saying(text string) func(time.Duration) string {
	return func(time.Duration) string { return text }
}

// during returns the same obstacle for another period.
func (o obstacle) during(p period.Period) obstacle {
	o.Period = p
	return o
}

// timeline has one obstacle at most for each instant, in order of time.
type timeline []obstacle

// layered gives each instant to the first layer that has an obstacle then. Within a
// layer it goes to the obstacle that began first.
func layered(layers ...[]obstacle) (t timeline) {
	for _, layer := range layers {
		if len(layer) > 0 {
			t = t.fill(slices.SortedStableFunc(slices.Values(layer), byStart))
		}
	}
	return t
}

func byStart(a, b obstacle) int { return cmp.Compare(a.From, b.From) }

// fill puts obstacles, which are in order of their start, into the timeline's gaps.
func (t timeline) fill(layer []obstacle) timeline {
	filled := make(timeline, 0, len(t)+len(layer))
	var done time.Duration // filled is complete until then
	for _, o := range layer {
		for from := max(o.From, done); from < o.Until; from = max(o.From, done) {
			if len(t) > 0 && t[0].From <= from {
				filled, done, t = append(filled, t[0]), t[0].Until, t[1:]
				continue
			}
			if done = o.Until; len(t) > 0 {
				done = min(done, t[0].From)
			}
			filled = append(filled, o.during(period.Of(from, done)))
		}
	}
	return append(filled, t...)
}

// within returns the part of the timeline that lies in the period.
func (t timeline) within(p period.Period) (parts timeline) {
	for i := sort.Search(len(t), func(i int) bool { return t[i].Until > p.From }); i < len(t) &&
		t[i].From < p.Until; i++ {
		parts = append(parts, t[i].during(t[i].Within(p)))
	}
	return parts
}

// periods returns the time that has an obstacle.
func (t timeline) periods() []period.Period {
	all := make([]period.Period, len(t))
	for i := range t {
		all[i] = t[i].Period
	}
	return period.Union(all)
}

// at returns the obstacle of an instant, whole.
func (t timeline) at(at time.Duration) (obstacle, bool) {
	i := sort.Search(len(t), func(i int) bool { return t[i].Until > at })
	if i == len(t) || t[i].From > at {
		return obstacle{}, false
	}
	return t[i], true
}

// Reason is the obstacles of one kind and pool, in some time that is to be explained.
type Reason struct {
	// Lasted is how much of that time they account for.
	Lasted time.Duration

	h       *history.History
	longest obstacle
}

// reasons sums the timeline up over the periods. The reason that accounts for the most time comes first.
func (t timeline) reasons(h *history.History, during []period.Period) (reasons []Reason) {
	for _, p := range during {
		for _, o := range t.within(p) {
			next := Reason{o.Length(), h, o}
			i := slices.IndexFunc(reasons, next.Like)
			if i < 0 {
				reasons = append(reasons, next)
				continue
			}
			if reasons[i].Lasted += next.Lasted; o.Length() > reasons[i].longest.Length() {
				reasons[i].longest = o
			}
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(b.Lasted, a.Lasted) })
	return reasons
}

// Like reports whether the two are of one kind and pool.
func (r Reason) Like(o Reason) bool {
	return r.longest.cause == o.longest.cause && r.longest.pool == o.longest.pool &&
		r.longest.detail == o.longest.detail
}

// Pool is the pool in which the trouble lay, or history.NoPool.
func (r Reason) Pool() int { return r.longest.pool }

// Template returns the mistake of a template, if that is the reason.
func (r Reason) Template() *history.TemplateMisfit {
	switch row := r.longest.row; row.Table {
	case history.Spans:
		return r.h.Spans[row.Index].Template
	case history.Decisions:
		return r.h.Decisions[row.Index].InVain
	default:
		return nil
	}
}

// Cause names the kind of reason. For a wrong size, it is what made the size wrong.
func (r Reason) Cause() Cause {
	if d, ok := r.drift(); ok {
		return d.Cause()
	}
	return r.longest.cause
}

// String tells the reason in a clause, which holds users' names as they are.
func (r Reason) String() string { return r.longest.say(r.lastSecond()) }

func (r Reason) lastSecond() time.Duration { return r.longest.Until - time.Second }

func (r Reason) drift() (Drift, bool) {
	if r.longest.cause != WrongSize {
		return Drift{}, false
	}
	return DriftAt(r.h, r.Pool(), r.lastSecond()), true
}
