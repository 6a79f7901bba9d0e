package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
)

// The search ends after so many replays, or so many steps of them. A count keeps its result the same on any machine.
const (
	mostReplays = 2500
	mostWork    = 6_000_000
)

// A search has a budget of replays.
type search struct {
	done, most int
	progress   func(done, most int)
}

func newSearch(work int64, progress func(done, most int)) *search {
	return &search{most: int(min(mostReplays, mostWork/work)), progress: progress}
}

func (s *search) spent() bool { return s.done >= s.most }

// origins returns how many are worth a search of their own.
func (s *search) origins() int { return min(3, 1+s.most/100) }

func (s *search) try(t *target, a answers) (*trial, error) {
	if s.done++; s.progress != nil {
		s.progress(s.done, max(s.done, s.most))
	}
	return t.try(a)
}

// with returns the trial that one other answer gives, or nil if that is no valid scenario.
func (s *search) with(t *trial, q question, answer int) *trial {
	a := maps.Clone(t.answers)
	a[q] = answer
	other, _ := s.try(t.target, a)
	return other
}

// improve looks for better answers. Those for single moments may only have made up for a
// wrong one about the whole run, so if the replay still differs it starts over without them.
func (s *search) improve(t *trial) *trial {
	best := s.descend(t)
	general := maps.Clone(best.answers)
	maps.DeleteFunc(general, func(q question, _ int) bool { return q.at != always })
	if best.fits() || s.spent() || len(general) == 0 || len(general) == len(best.answers) {
		return best
	}
	if again, err := s.try(t.target, general); err == nil {
		return slices.MinFunc([]*trial{best, s.descend(again)}, byTotal)
	}
	return best
}

// descend changes one answer at a time for as long as that helps, and the replays last.
func (s *search) descend(best *trial) *trial {
	type change struct {
		question
		answer, total int
	}
	helps := func(t *trial) bool { return t != nil && t.total() < best.total() }
	for !s.spent() {
		var helpful []change
		limit := (s.done + s.most + 1) / 2
		for _, q := range best.openQuestions() {
			for answer := 0; answer < q.options && s.done < limit; answer++ {
				if answer == best.answers[q.question] {
					continue
				}
				if t := s.with(best, q.question, answer); helps(t) {
					helpful = append(helpful, change{q.question, answer, t.total()})
				}
			}
		}
		if len(helpful) == 0 {
			break
		}
		slices.SortStableFunc(helpful, func(a, b change) int { return cmp.Compare(a.total, b.total) })
		for _, c := range helpful[:min(len(helpful), 8)] {
			if t := s.with(best, c.question, c.answer); helps(t) {
				best = t
			}
		}
	}
	return best
}

// openQuestions returns the questions that are worth another answer, those nearest to the
// first difference first. Once the replay follows the log, all that is left is to drop what it does not need.
func (t *trial) openQuestions() []asked {
	open := slices.Clone(t.asked)
	if t.fits() {
		return slices.DeleteFunc(open, func(q asked) bool { return t.answers[q.question] == 0 })
	}
	distance := func(q asked) time.Duration {
		switch {
		case q.at == always:
			return 5 * time.Minute
		case q.at > t.First+t.Period():
			return time.Hour + q.at - t.First
		}
		return (t.First - q.at).Abs()
	}
	slices.SortStableFunc(open, func(a, b asked) int { return cmp.Compare(distance(a), distance(b)) })
	return open
}

// ties names the causes that fit the log as well as those of a trial, and give another verdict.
func (s *search) ties(best *trial) (all []string) {
	const mostTold, mostTried = 4, 40
	limit, verdict := s.done+min(mostTried, s.most/4), best.verdict()
	for _, q := range best.asked {
		taken := best.answers[q.question]
		for answer := 0; answer < len(q.causes) && taken < len(q.causes) && s.done < limit &&
			len(all) < mostTold; answer++ {
			if q.causes[answer] == q.causes[taken] {
				continue
			}
			if t := s.with(best, q.question, answer); t != nil && t.Cost <= best.Cost &&
				!slices.Equal(t.verdict(), verdict) {
				all = append(all, fmt.Sprintf("two causes fit the log equally: here %s, but it may be that %s",
					q.causes[taken], q.causes[answer]))
				break
			}
		}
	}
	return all
}

// verdict lists what broke and what caused harm.
func (t *trial) verdict() (words []string) {
	v := check.Judge(t.s, t.run)
	for _, name := range v.Broken() {
		words = append(words, string(name))
	}
	for _, harm := range v.Harms {
		words = append(words, string(harm.Kind)+string(harm.Cause))
	}
	return words
}
