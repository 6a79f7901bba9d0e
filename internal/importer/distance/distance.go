// Package distance measures how far a replay is from a log.
package distance

import (
	"cmp"
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// Count is how many of the log's observations of one kind a replay has too, within one
// iteration, and how many others it has.
type Count struct{ Logged, Followed, Extra int }

// Distance is how a replay differs from a log.
type Distance struct {
	// Cost is 0 if both have the same observations at the same times. One that only
	// either has costs its weight. A pair costs less the nearer it is, and always less
	// than if it were none, so that a search is drawn towards it.
	Cost   int
	Counts [kinds]Count
	// First is when they first differ in anything.
	First time.Duration
	// Extra are the reported observations that only the replay has.
	Extra []Observation

	// missed and extra are the earliest reported ones that only the log, or only the replay, has.
	missed, extra Observation
	near          time.Duration
}

// far is how far apart two observations can be to count as the same.
const far = 5 * time.Minute

// Between compares what [Observe] returns. Two observations agree if they are within a period of the loop.
func Between(logged, replayed []Observation, period time.Duration) Distance {
	never := Observation{At: evidence.Forever}
	d := Distance{missed: never, extra: never, First: never.At, near: period + time.Second}
	for len(logged)+len(replayed) > 0 {
		switch order := d.order(logged, replayed); {
		case order < 0:
			d.alone(logged[0], true, weights[logged[0].Kind])
			logged = logged[1:]
		case order > 0:
			d.alone(replayed[0], false, weights[replayed[0].Kind])
			replayed = replayed[1:]
		default:
			d.pair(logged[0], replayed[0])
			logged, replayed = logged[1:], replayed[1:]
		}
	}
	return d
}

// order says which list's first observation has no partner, or else is 0.
func (d *Distance) order(logged, replayed []Observation) int {
	if len(logged) == 0 || len(replayed) == 0 {
		return cmp.Compare(len(replayed), len(logged))
	}
	a, b := logged[0], replayed[0]
	apart := (a.At - b.At).Abs()
	if order := compareWhat(a, b); order != 0 || apart <= d.near/5 {
		return order
	}
	hasCloser := func(list []Observation, to Observation) bool {
		return len(list) > 1 && compareWhat(list[1], to) == 0 && (list[1].At-to.At).Abs() < apart
	}
	if apart > far || hasCloser(logged, b) || hasCloser(replayed, a) {
		return cmp.Compare(a.At, b.At)
	}
	return 0
}

// AddWait counts pods of a workload that wait in the replay from an instant on, and not in the log.
func (d *Distance) AddWait(workload string, at time.Duration) {
	d.alone(Observation{Kind: Waiting, Value: 1, At: at, Workload: workload}, false, 2*weights[Waiting])
}

func (d *Distance) alone(o Observation, isLogged bool, cost int) {
	first, count := &d.extra, &d.Counts[o.Kind].Extra
	if isLogged {
		first, count = &d.missed, &d.Counts[o.Kind].Logged
	}
	*count++
	d.Cost, d.First = d.Cost+cost, min(d.First, o.At)
	if o.Kind >= Backoff {
		return
	}
	if o.At < first.At {
		*first = o
	}
	if !isLogged {
		d.Extra = append(d.Extra, o)
	}
}

func (d *Distance) pair(a, b Observation) {
	apart, weight := (a.At - b.At).Abs(), weights[a.Kind]
	if apart > d.near {
		d.alone(a, true, weight/2+int(time.Duration(weight/2)*apart/far))
		d.alone(b, false, 0)
		return
	}
	d.Counts[a.Kind].Logged++
	if d.Counts[a.Kind].Followed++; apart > d.near/5 {
		d.Cost, d.First = d.Cost+weight/4, min(d.First, a.At, b.At)
	}
}

// Departure returns when the two first differ in something that is reported, and how. That is "" if they do not.
func (d *Distance) Departure(pools []string) (at time.Duration, how string) {
	first, other, who, whoElse := d.missed, d.extra, "the log", "the replay"
	if other.At < first.At-evidence.SameLoop {
		first, other, who, whoElse = other, first, whoElse, who
	}
	if first.At == evidence.Forever {
		return 0, ""
	}
	instead := "does not"
	if later := other.At - first.At; compareWhat(first, other) == 0 && other.At != evidence.Forever {
		instead = fmt.Sprintf("does so %s later", prose.Duration(later.Round(time.Second)))
	} else if later < d.near && other.Kind == first.Kind {
		instead = other.tell(pools)
	}
	return first.At, fmt.Sprintf("%s %s; %s %s", who, first.tell(pools), whoElse, instead)
}
