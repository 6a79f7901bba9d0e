package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// What is compared. Only the first three are reported; the rest guide the search.
type kind uint8

const (
	scaleUp kind = iota
	sizeChange
	deletion
	backoff
	unregistered
	unneeded
	offBeat
	waiting
)

var weights = [...]int{scaleUp: 200, sizeChange: 40, deletion: 40, backoff: 60, unregistered: 20, unneeded: 20, offBeat: 20, waiting: 20}

// An observation is one thing that a log and a replay should both show.
type observation struct {
	kind        kind
	pool, value int
	at          time.Duration
}

func compareWhat(a, b observation) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.pool, b.pool), cmp.Compare(a.value, b.value))
}

// observations lists what happened within the log's time, sorted by what and then when.
func (c *activity) observations(log *evidence) []observation {
	var observations []observation
	add := func(k kind, pool, value int, at time.Duration) {
		if log.from-sameLoop <= at && at <= log.end+sameLoop && (log.verbose || k != sizeChange && k != deletion) {
			observations = append(observations, observation{k, pool, value, at})
		}
	}
	for i := 1; i < len(c.loops); i++ {
		l, before := &c.loops[i], &c.loops[i-1]
		if l.unregistered != before.unregistered && (l.unregistered > 0 || l.complete) {
			add(unregistered, history.NoPool, l.unregistered, l.at)
		}
		if l.waiting() && !before.waiting() && before.complete {
			add(waiting, history.NoPool, 0, l.at)
		}
		if l.woken && l.at-before.at < log.period()-sameLoop {
			add(offBeat, history.NoPool, 0, l.at)
		}
	}
	for i := range c.pools {
		p := &c.pools[i]
		for _, g := range p.increases {
			add(scaleUp, i, g.to, g.at)
		}
		for _, s := range c.sizesOfLoops(p) {
			if log.atStart || s.at > log.from+log.period() { // the log lacks the size before its first
				add(sizeChange, i, s.value, s.at)
			}
		}
		for _, d := range p.deletes {
			add(deletion, i, d.vms, d.at)
		}
		for _, r := range p.backoffs {
			add(backoff, i, 0, r.At)
		}
		for _, s := range c.unneededSpans(p) {
			add(unneeded, i, 1, s.from)
			add(unneeded, i, 0, s.until)
		}
	}
	slices.SortFunc(observations, func(a, b observation) int {
		return cmp.Or(compareWhat(a, b), cmp.Compare(a.at, b.at))
	})
	return observations
}

// Count is how many of the log's events of one kind a replay has too, within one
// iteration, and how many others it has.
type Count struct{ Logged, Followed, Extra int }

type comparison struct {
	cost   int
	counts [len(weights)]Count
	// missed and extra are the earliest reported observations that only the log, or only the replay, has.
	missed, extra observation
	// firstDifference is when they first differ in anything.
	firstDifference time.Duration
}

// compare pairs observations of the same thing. A pair that is far apart costs less than none, so that
// the search is drawn towards it.
func compare(logged, replayed []observation, near time.Duration) comparison {
	const far = 5 * time.Minute
	c := comparison{missed: observation{at: forever}, extra: observation{at: forever}, firstDifference: forever}
	alone := func(m observation, isLogged bool, cost int) {
		first, count := &c.extra, &c.counts[m.kind].Extra
		if isLogged {
			first, count = &c.missed, &c.counts[m.kind].Logged
		}
		if *count++; m.kind <= deletion && m.at < first.at {
			*first = m
		}
		c.cost, c.firstDifference = c.cost+cost, min(c.firstDifference, m.at)
	}
	closer := func(list []observation, to observation) bool {
		return len(list) > 1 && compareWhat(list[1], to) == 0 && (list[1].at-to.at).Abs() < (list[0].at-to.at).Abs()
	}
	for len(logged)+len(replayed) > 0 {
		order := cmp.Compare(len(replayed), len(logged))
		if len(logged) > 0 && len(replayed) > 0 {
			order = compareWhat(logged[0], replayed[0])
			apart := (logged[0].at - replayed[0].at).Abs()
			if order == 0 && apart > near/5 && (apart > far || closer(logged, replayed[0]) || closer(replayed, logged[0])) {
				order = cmp.Compare(logged[0].at, replayed[0].at)
			}
		}
		switch {
		case order < 0:
			alone(logged[0], true, weights[logged[0].kind])
			logged = logged[1:]
		case order > 0:
			alone(replayed[0], false, weights[replayed[0].kind])
			replayed = replayed[1:]
		default:
			a, b := logged[0], replayed[0]
			logged, replayed = logged[1:], replayed[1:]
			apart, weight := (a.at - b.at).Abs(), weights[a.kind]
			if apart > near {
				alone(a, true, weight/2+int(time.Duration(weight/2)*apart/far))
				alone(b, false, 0)
				continue
			}
			c.counts[a.kind].Logged++
			if c.counts[a.kind].Followed++; apart > near/5 {
				c.cost, c.firstDifference = c.cost+weight/4, min(c.firstDifference, a.at, b.at)
			}
		}
	}
	return c
}
