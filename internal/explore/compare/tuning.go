package compare

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Tuning weighs cost against waiting, for the varied settings of one release.
type Tuning struct {
	// Choices are the settings and the scenario's own, the cheapest first.
	Choices []*Choice
	Own     *Choice
	// Ranked is false if the world was varied too. No choice is then better than another.
	Ranked bool
	// Picks are what to set, at most one for each goal. [Table.Screen] makes them.
	Picks []Pick
	// hazards has each setting or single change that opens one, in the order in which they were tried.
	hazards []hazardous
}

// Choice is one setting of a [Tuning].
type Choice struct {
	*Row
	// Scores are for the scenario's own duration, even if the row was made longer.
	Scores check.Scores
	// IsOwn says that it is the scenario's own.
	IsOwn bool
	// Unbeaten says that no other choice is as good on cost and on pod-minutes, and better on one.
	Unbeaten bool
	// Screening is how far the known hazards were tried on it. Opens has those that it makes worse.
	Screening Screening
	Opens     []Opened

	// changes counts its values that are not the scenario's own.
	changes int
}

func (t *Table) tunes() bool { return len(t.Releases) == 1 && len(t.Settings[0]) > 0 }

func (t *Table) tune() (*Tuning, error) {
	own := t.Given
	if own.Release != t.Releases[0].Name {
		var err error
		if own, err = runRow(t.Scenario, t.Releases[0], nil); err != nil {
			return nil, err
		}
	}
	u := &Tuning{Ranked: true, Picks: []Pick{}}
	for i := range t.Rows {
		c := &Choice{Row: &t.Rows[i], Scores: t.Rows[i].AsAsked}
		if u.Own == nil && c.Scores == own.AsAsked && !differs(own.asked, c.asked) {
			u.Own = c
		}
		ofTheWorld := func(change scenarios.Change) bool { return !isTunable(change.Path, own.asked, c.asked) }
		u.Choices, u.Ranked = append(u.Choices, c), u.Ranked && !slices.ContainsFunc(c.Set, ofTheWorld)
	}
	if u.Own == nil {
		u.Own = &Choice{Row: &own, Scores: own.AsAsked}
		u.Choices = slices.Insert(u.Choices, 0, u.Own)
	}
	if u.Own.IsOwn = true; u.Ranked {
		u.countChanges()
		slices.SortStableFunc(u.Choices, func(a, b *Choice) int {
			return cmp.Or(byCost(a, b), byWaiting(a, b), cmp.Compare(a.changes, b.changes))
		})
		for _, c := range u.Choices {
			c.Unbeaten = !slices.ContainsFunc(u.Choices, func(other *Choice) bool { return other.beats(c) })
		}
	}
	return u, nil
}

func (u *Tuning) countChanges() {
	isChange := map[scenarios.Change]bool{}
	for _, c := range u.Choices {
		for _, value := range c.Set {
			if _, known := isChange[value]; !known {
				alone, err := u.Own.asked.With(value)
				isChange[value] = err != nil || differs(u.Own.asked, alone)
			}
			if isChange[value] {
				c.changes++
			}
		}
	}
}

// isTunable also takes what the cluster's owner chooses, and advice never changes.
func isTunable(path string, given, changed *scenarios.Scenario) bool {
	return isSetting(path, given, changed) || isSize(path) || strings.HasSuffix(strings.ToLower(path), ".maxpods")
}

func isSize(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".vmsize") }

func byCost(a, b *Choice) int { return cmp.Compare(a.Scores.Cost, b.Scores.Cost) }

func byWaiting(a, b *Choice) int {
	return cmp.Compare(a.Scores.PodMinutesPending, b.Scores.PodMinutesPending)
}

func (c *Choice) beats(other *Choice) bool {
	cost, waiting := byCost(c, other), byWaiting(c, other)
	return cost <= 0 && waiting <= 0 && cost+waiting < 0
}

// mostVariedCures bounds the varied settings that are tested as cures: each takes a hundred runs.
const mostVariedCures = 4

// variedCures returns the varied settings to test as cures. Of many, it takes the cheapest that help.
func (a *adviser) variedCures() (settings []Setting) {
	if a.Tuning == nil || len(a.Settings) <= 2*mostVariedCures {
		return slices.DeleteFunc(slices.Clone(a.Settings), func(s Setting) bool { return len(s) == 0 })
	}
	for _, unbeaten := range []bool{true, false} {
		for _, c := range a.Tuning.Choices {
			if c.Unbeaten == unbeaten && len(c.Set) > 0 && len(settings) < mostVariedCures && a.helps(c.Row) {
				settings = append(settings, c.Set)
			}
		}
	}
	return settings
}

type tuningJSON struct {
	Unit    string    `json:"costUnit"`
	Choices []*Choice `json:"settings"`
	Picks   []Pick    `json:"picks"`
}

func (t *Table) tuningJSON() *tuningJSON {
	if t.Tuning == nil {
		return nil
	}
	return &tuningJSON{t.CostUnit(), t.Tuning.Choices, t.Tuning.Picks}
}

// MarshalJSON gives an item of `tuning.settings`.
func (c *Choice) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Set               Setting   `json:"set"`
		Own               bool      `json:"own"`
		Cost              float64   `json:"cost"`
		PodMinutesPending float64   `json:"podMinutesPending"`
		LongestWait       int       `json:"longestWait"`
		Outcome           Outcome   `json:"outcome"`
		Unbeaten          bool      `json:"unbeaten"`
		Screening         Screening `json:"hazardsTried"`
		Opens             []Opened  `json:"opens"`
	}{
		c.Set, c.IsOwn, c.Scores.Cost, c.Scores.PodMinutesPending, c.Scores.LongestWait, c.Outcome(),
		c.Unbeaten, cmp.Or(c.Screening, NotScreened), append([]Opened{}, c.Opens...),
	})
}
