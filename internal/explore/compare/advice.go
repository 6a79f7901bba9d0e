package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Advice is what to change, and what not. It is empty if the scenario does no harm that could be avoided.
type Advice struct {
	// Cures has a patch release first, then the settings, then a release of a later minor.
	Cures []Cure `json:"cures"`
	// DoNot has the changes that help in the scenario as it is, and fail near it.
	DoNot []Rejection `json:"doNot"`
	// Tried counts the settings that were tried and that the user could make.
	Tried int `json:"settingsTried"`
	// Unproven has the settings that helped on the given release, but left a fault unfired.
	Unproven []string `json:"unproven"`
	// Probe is nil if there is no cure.
	Probe *Probe `json:"search,omitempty"`
}

// Cure is a change that helps in the scenario, and held under every stress.
type Cure struct {
	// Change names it in a few words.
	Change  string  `json:"change"`
	Release string  `json:"release"`
	Set     Setting `json:"set"`
	// How has each way to make the change, as its user would write it.
	How   []string `json:"how"`
	Price Price    `json:"price"`
	// Notes are what else to know before making it, a sentence each.
	Notes []string `json:"notes"`
	Row   Row      `json:"row"`
}

// Rejection is a change that must not be taken for a cure.
type Rejection struct {
	Change string `json:"change"`
	Reason string `json:"reason"`
	// Scenario shows it, on the first of the releases if the change names several.
	Scenario string `json:"scenario"`

	releases []*release.Release
}

// adviser looks for the cures of a table's scenario.
type adviser struct {
	*Table
	ctx context.Context
	own *release.Release
	// stresses has first those that a change has failed, as the next is likely to fail them too.
	stresses []stress.Stress
	failed   int
	advice   Advice
	tried    map[string]bool
}

func (t *Table) advise(ctx context.Context, own *release.Release) (Advice, error) {
	a := &adviser{Table: t, ctx: ctx, own: own, tried: map[string]bool{}}
	a.advice = Advice{Cures: []Cure{}, DoNot: []Rejection{}, Unproven: []string{}}
	if !t.curable() {
		return a.advice, nil
	}
	a.stresses = stress.For(t.Scenario, troubledPool(t.Given.Trial))
	plain, err := a.releasesToChooseFrom()
	if err != nil {
		return a.advice, err
	}
	patches, minors := a.upgrades(plain)
	patched := a.adviseRelease(patches, plain)
	if err := a.adviseSettings(own); err != nil {
		return a.advice, err
	}
	if !patched {
		a.adviseRelease(minors, plain)
	}
	// A setting that the user's release lacks may help on a later one.
	for _, rows := range [][]Row{patches, minors} {
		if len(a.advice.Cures) > 0 || len(rows) == 0 {
			continue
		}
		if newest := slices.MaxFunc(rows, byRelease); byRelease(newest, t.Given) > 0 {
			if err := a.adviseSettings(newest.release); err != nil {
				return a.advice, err
			}
		}
	}
	a.advice.Tried = len(a.tried)
	return a.advice, ctx.Err()
}

func (t *Table) curable() bool { return len(t.Given.Violations)+len(t.Given.Avoidable()) > 0 }

func troubledPool(t *trial.Trial) int {
	for _, f := range t.Findings {
		if f.Pool != history.NoPool {
			return f.Pool
		}
	}
	for _, harm := range t.Harms {
		if harm.Pool != history.NoPool {
			return harm.Pool
		}
	}
	return 0
}

// releasesToChooseFrom returns a row for each release, with the scenario's own settings.
func (a *adviser) releasesToChooseFrom() ([]Row, error) {
	if a.Scenario.Autoscaler.Managed && !a.own.Managed {
		return nil, nil // the table of AKS versions does not reach back to its provider
	}
	if len(a.Settings[0]) == 0 {
		return a.Rows, nil
	}
	return a.grid(a.ctx, a.Releases, []Setting{nil})
}

// upgrades sorts the rows by how easy the move is: later patches of the user's minor, then
// earlier ones, and apart from those the later minors. An older minor does not match the cluster.
func (a *adviser) upgrades(rows []Row) (patches, minors []Row) {
	if a.own.Managed {
		return nil, clusterUpgrades(rows, a.own)
	}
	var earlier []Row
	for _, row := range rows {
		switch order := byRelease(row, a.Given); {
		case row.release.Managed:
		case row.release.Minor() != a.own.Minor():
			if order > 0 {
				minors = append(minors, row)
			}
		case order > 0:
			patches = append(patches, row)
		case order < 0:
			earlier = slices.Insert(earlier, 0, row)
		}
	}
	return append(patches, earlier...), minors
}

func byRelease(a, b Row) int { return release.Compare(a.release, b.release) }

// adviseRelease advises the first of the rows that is a cure, and if that leaves some harm,
// also the first that leaves none. It reports whether it found any.
func (a *adviser) adviseRelease(rows, all []Row) (found bool) {
	for i := range rows {
		row := &rows[i]
		harmless := len(row.Avoidable()) == 0
		if a.done() || found && !harmless || !a.helps(row) || !a.meetsTheFaults(row) {
			continue
		}
		if rejection, rejected := a.attack(row, a.stresses); rejected {
			a.rejectRelease(row, rejection)
			continue
		}
		cure := a.cure(row)
		if hazard := a.newHazard(row); hazard != "" {
			cure.Notes = append(cure.Notes, "It has a bug that yours does not, "+hazard+".")
		}
		if window := a.remainingWindow(row); window != "" {
			cure.Notes = append(cure.Notes, "It is still exposed for some seconds after each failure, "+window+".")
		}
		if again := a.affectedAfter(row, all); len(again) > 0 {
			cure.Notes = append(cure.Notes, "Later releases that are affected again: "+release.Fold(again)+".")
		}
		if a.advice.Cures, found = append(a.advice.Cures, cure), true; harmless {
			break
		}
	}
	return found
}

// affectedAfter returns the releases after a cure that are none. It holds them only
// against the stresses that some change has failed.
func (a *adviser) affectedAfter(cure *Row, all []Row) (again []*release.Release) {
	for i := range all {
		row := &all[i]
		if byRelease(*row, *cure) <= 0 {
			continue
		}
		affected := !a.helps(row)
		if !affected {
			_, affected = a.attack(row, a.stresses[:a.failed])
		}
		if affected {
			again = append(again, row.release)
		}
	}
	return again
}

// rejectRelease folds the releases that fail for one reason.
func (a *adviser) rejectRelease(row *Row, rejection Rejection) {
	i := slices.IndexFunc(a.advice.DoNot, func(o Rejection) bool {
		return len(o.releases) > 0 && o.Reason == rejection.Reason
	})
	if i < 0 {
		i, a.advice.DoNot = len(a.advice.DoNot), append(a.advice.DoNot, rejection)
	}
	folded := &a.advice.DoNot[i]
	folded.releases = append(folded.releases, row.release)
	folded.Change = prose.Plural(len(folded.releases), "release ", "releases ") + release.Fold(folded.releases)
	if a.own.Managed {
		folded.Change = "an upgrade to " + release.Fold(folded.releases)
	}
}

// mostCombined bounds the remedies in one cure. Each is for what the one before it leaves.
const mostCombined = 3

// adviseSettings advises the varied settings and the remedies that are cures on a release.
func (a *adviser) adviseSettings(r *release.Release) error {
	start, err := runRow(a.Scenario, r, nil)
	if err != nil {
		return err
	}
	var all []remedy
	for _, set := range a.variedCures() {
		all = append(all, remedy{steps: []Setting{set}})
	}
	var cures []Cure
	for _, remedy := range slices.Concat(all, remediesOfCauses(&start), usualRemedies(&start)) {
		if !a.done() && (!a.firstOnly || len(cures) == 0) {
			cures = append(cures, a.tryRemedy(&start, remedy, mostCombined)...)
		}
	}
	// Those that leave the least harm come first.
	slices.SortStableFunc(cures, func(x, y Cure) int { return cmp.Compare(x.Price.left, y.Price.left) })
	a.advice.Cures = append(a.advice.Cures, cures...)
	return nil
}

// tryRemedy takes the remedy's steps on top of a row until one is a cure. If a step brings
// another cause to light, it goes on with the remedies for that.
func (a *adviser) tryRemedy(base *Row, remedy remedy, depth int) (cures []Cure) {
	var rejected *Rejection
	for _, step := range remedy.steps {
		row, ok := a.trySetting(base, step)
		if !ok {
			continue
		}
		caveats := remedy.caveats
		if remedy.ofCause && depth > 1 && row.Bad() {
			for _, next := range remediesOfCauses(&row) {
				if !slices.Contains(causesOf(base.Trial), next.cause) {
					next.caveats = slices.Concat(caveats, next.caveats)
					cures = append(cures, a.tryRemedy(&row, next, depth-1)...)
				}
			}
		}
		if !a.helps(&row) || depth < mostCombined && !lessHarm(row.Trial, base.Trial) {
			continue
		}
		if !a.meetsTheFaults(&row) {
			if row.Release == a.own.Name {
				a.advice.Unproven = append(a.advice.Unproven, a.name(&row))
			}
			continue
		}
		if rejection, failed := a.attack(&row, a.stresses); failed {
			rejected = cmp.Or(rejected, &rejection)
			continue
		}
		cure := a.cure(&row)
		cure.Notes = append(cure.Notes, caveats...)
		if a.stopsParking(&row) {
			if hazard := a.newHazard(&row); hazard != "" {
				cure.Notes = append(cure.Notes, "Delete mode has a fault of its own, "+hazard+".")
			}
		}
		return append(cures, cure)
	}
	if rejected != nil && base.release == a.own {
		a.advice.DoNot = append(a.advice.DoNot, *rejected)
	}
	return cures
}

// trySetting runs a step on top of a row, unless the user cannot make it, it changes
// nothing on that release, or it has been tried.
func (a *adviser) trySetting(base *Row, step Setting) (Row, bool) {
	set := slices.DeleteFunc(slices.Clone(base.Set), func(c scenarios.Change) bool {
		return slices.ContainsFunc(step, func(o scenarios.Change) bool { return o.Path == c.Path })
	})
	changed, err := base.asked.With(step...)
	if err != nil || a.ctx.Err() != nil || !differs(base.asked, changed) {
		return Row{}, false // it conflicts with the user's other settings, or is idle
	}
	row := Row{Release: base.Release, Set: append(set, step...), release: base.release, asked: changed}
	if _, ok := a.spell(&row); !ok || a.tried[a.name(&row)] {
		return Row{}, false
	}
	a.tried[a.name(&row)] = true
	row, err = runRow(changed, base.release, row.Set)
	return row, err == nil && !a.lacksSetting(&row)
}

// differs reports whether a change makes a difference to the release.
func differs(a, b *scenarios.Scenario) bool {
	before, _ := replay.Check(a)
	after, _ := replay.Check(b)
	x, y := *a, *b
	x.Autoscaler.Flags, x.Autoscaler.Config, y.Autoscaler.Flags, y.Autoscaler.Config = nil, nil, nil, nil
	return !reflect.DeepEqual(before, after) || !bytes.Equal(x.YAML(), y.YAML())
}

// lacksSetting reports whether the row's release ignores part of what the row changes.
func (t *Table) lacksSetting(row *Row) bool {
	given, changed := &t.Scenario.Autoscaler, &row.asked.Autoscaler
	names := append(differing(given.Flags, changed.Flags), differing(given.Config, changed.Config)...)
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(row.Ignored, name) })
}

func (a *adviser) cure(row *Row) Cure {
	spelled, _ := a.spell(row)
	c := Cure{Change: a.name(row), Release: row.Release, Set: row.Set, How: spelled.how, Price: a.price(row), Notes: []string{}, Row: *row}
	if from, to := a.own.Minor(), row.release.Minor(); from != to {
		c.Notes = append(c.Notes,
			fmt.Sprintf("That means upgrading the cluster from Kubernetes 1.%d to 1.%d.", from, to))
	} else if byRelease(*row, a.Given) < 0 {
		c.Notes = append(c.Notes, "That is an earlier patch release, which lacks the later ones' other fixes.")
	}
	if left := row.Avoidable(); len(left) > 0 {
		c.Notes = append(c.Notes, "What remains: "+left[0].Message+".")
	}
	lacks := slices.DeleteFunc(slices.Clone(row.Ignored), func(name string) bool {
		return slices.Contains(a.Given.Ignored, name)
	})
	if len(lacks) > 0 {
		c.Notes = append(c.Notes, "It lacks your "+prose.List(lacks, len(lacks))+".")
	}
	return c
}
