package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/scenarios"
)

// A Screen tries the known hazards on a cluster before and after a change.
type Screen interface {
	Opens(ctx context.Context, before, after *scenarios.Scenario) ([]Opened, error)
	// Spent reports whether it has done its share of work. It should then be asked only what cannot be left out.
	Spent() bool
}

// Opened is a hazard that a setting brings, or makes clearly worse.
type Opened struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Screening is how the hazards were tried on a choice.
type Screening string

// The ways.
const (
	NotScreened Screening = "no"
	EachValue   Screening = "on each value alone"
	Whole       Screening = "yes"
)

type hazardous struct {
	set   Setting
	opens []Opened
}

// Pick is the best choice for a goal, of those that do no harm and open no hazard.
type Pick struct {
	Goal   string   `json:"goal"`
	Change string   `json:"change"`
	Set    Setting  `json:"set"`
	How    []string `json:"how"`
	// Effect compares its cost and waiting with those of the scenario's own setting.
	Effect string `json:"effect"`
}

// Screen tries the hazards on the cheaper choices of a tuning, and picks what to set. There may be too many
// combinations for that, so it begins with each value alone. A pick is always tried as a whole.
func (t *Table) Screen(ctx context.Context, screen Screen) error {
	u := t.Tuning
	if u == nil || !u.Ranked {
		return nil
	}
	s := &screener{Table: t, ctx: ctx, screen: screen, tried: map[string][]Opened{}}
	cheaper := slices.DeleteFunc(slices.Clone(u.Choices), func(c *Choice) bool { return byCost(c, u.Own) >= 0 })
	// A single change that passes can be advised with no more work.
	slices.SortStableFunc(cheaper, func(a, b *Choice) int { return cmp.Compare(a.changes, b.changes) })
	for _, c := range cheaper {
		s.eachValue(c)
	}
	for _, g := range t.goals() {
		s.pick(g)
	}
	for _, c := range cheaper {
		if !screen.Spent() {
			s.whole(c)
		}
	}
	return s.err
}

type screener struct {
	*Table
	ctx    context.Context
	screen Screen
	// tried has the result for each setting, by its text.
	tried map[string][]Opened
	err   error
}

func (s *screener) try(set Setting, changed *scenarios.Scenario) []Opened {
	opens, ok := s.tried[set.String()]
	if own := s.Tuning.Own.asked; !ok && s.err == nil && differs(own, changed) {
		opens, s.err = s.screen.Opens(s.ctx, own, changed)
		if len(opens) > 0 {
			s.Tuning.hazards = append(s.Tuning.hazards, hazardous{set, opens})
		}
	}
	s.tried[set.String()] = opens
	return opens
}

func (s *screener) eachValue(c *Choice) {
	all := true
	for _, change := range c.Set {
		opens, ok := s.tried[Setting{change}.String()]
		if !ok && !s.screen.Spent() {
			// A value may be valid only together with another.
			if alone, err := s.Tuning.Own.asked.With(change); err == nil {
				opens, ok = s.try(Setting{change}, alone), true
			}
		}
		for _, o := range opens {
			if !slices.ContainsFunc(c.Opens, func(has Opened) bool { return has.Name == o.Name }) {
				c.Opens = append(c.Opens, o)
			}
		}
		all = all && ok
	}
	if all && c.changes <= 1 {
		c.Screening = Whole
	} else if all {
		c.Screening = EachValue
	}
}

func (s *screener) whole(c *Choice) {
	if c.Screening != Whole {
		c.Screening, c.Opens = Whole, s.try(c.Set, c.asked)
	}
}

// pick takes the goal's best candidate that opens no hazard. With no work left, it still tries one.
func (s *screener) pick(g goal) {
	tries := 0
	for _, c := range g.candidates {
		if len(c.Opens) > 0 || c.Screening != Whole && s.screen.Spent() && tries > 0 {
			continue
		}
		if c.Screening != Whole {
			tries++
		}
		if s.whole(c); len(c.Opens) > 0 {
			continue
		}
		if u := s.Tuning; !slices.ContainsFunc(u.Picks, func(p Pick) bool { return slices.Equal(p.Set, c.Set) }) {
			spelled, _ := s.spell(c.Row)
			u.Picks = append(u.Picks, Pick{g.name, s.name(c.Row), c.Set, spelled.how, s.effect(c)})
		}
		return
	}
}

// A goal is something to tune for, and the choices that serve it, the best first.
type goal struct {
	name       string
	candidates []*Choice
}

func (t *Table) goals() []goal {
	own := t.Tuning.Own
	better, cheaper, quicker := goal{name: "Better on both"}, goal{name: "For less cost"}, goal{name: "For less waiting"}
	var last *Choice
	for _, c := range t.Tuning.Choices {
		harmless := len(c.Violations)+len(c.Avoidable()) == 0
		// Of those that come out the same, the first will do. One that is known to open nothing stays in reserve.
		outdone := last != nil && byWaiting(last, c) <= 0 && (c.Screening != Whole || last.Screening == Whole)
		if !harmless || outdone || len(c.Opens) > 0 {
			continue
		}
		if _, canSet := t.spell(c.Row); !canSet || t.lacksSetting(c.Row) {
			continue
		}
		last = c
		saves := clearlyLess(c.Scores.Cost, own.Scores.Cost)
		hastens := clearlyLess(c.Scores.PodMinutesPending, own.Scores.PodMinutesPending)
		if c.beats(own) && (saves || hastens) {
			better.candidates = append(better.candidates, c)
		}
		if saves {
			cheaper.candidates = append(cheaper.candidates, c)
		}
		if hastens {
			quicker.candidates = append(quicker.candidates, c)
		}
	}
	slices.SortStableFunc(quicker.candidates, byWaiting)
	return []goal{better, cheaper, quicker}
}

// clearlyLess leaves out gains that another seed could undo.
func clearlyLess(a, b float64) bool { return 100*a < 99*b }
