package compare

import (
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// Advice is the ways that were found to avoid the scenario's harm. It is empty if there is no harm.
type Advice struct {
	// Cures has the nearest release first, if one will do, and then the settings.
	Cures []Cure `json:"cures"`
	// Tried counts the settings that were tried and that the user could make.
	Tried int `json:"settingsTried"`
	// Unproven has the settings that broke nothing on the given release, but left a fault unfired.
	Unproven []string `json:"unproven"`
	// Probe is nil if there is no cure.
	Probe *Probe `json:"search,omitempty"`
}

// Cure is a row that met every fault and broke nothing.
type Cure struct {
	// Change says what to change, as the user would write it.
	Change string `json:"change"`
	Row    Row    `json:"row"`
}

func (t *Table) advise(ctx context.Context) (Advice, error) {
	advice := Advice{Cures: []Cure{}, Unproven: []string{}}
	if len(t.Given.Violates) == 0 {
		return advice, nil
	}
	own, err := release.Lookup(t.Given.Release)
	if err != nil {
		return advice, err
	}
	plain, varied, err := t.candidates(ctx, own)
	if err != nil {
		return advice, err
	}
	for _, row := range t.nearest(plain) {
		advice.Cures = append(advice.Cures, Cure{"release " + row.Release, row})
	}
	// A setting is no cure on a release that needs none.
	varied = slices.DeleteFunc(varied, func(row Row) bool {
		return slices.ContainsFunc(plain, func(p Row) bool { return p.Release == row.Release && p.staysSafe() })
	})

	// The usual remedies are tried on the user's release, and as a last resort on the newest.
	releases := []*release.Release{own}
	if newest := t.Releases[len(t.Releases)-1]; newest != own && len(plain) > 0 {
		releases = append(releases, newest)
	}
	for _, r := range releases {
		rows, err := t.grid(ctx, []*release.Release{r}, remedies(t.Scenario, r))
		if err != nil {
			return advice, err
		}
		varied = append(varied, rows...)
		cures, tried := t.settingCures(varied)
		if advice.Cures, advice.Tried = append(advice.Cures, cures...), tried; len(advice.Cures) > 0 {
			break
		}
	}
	for _, row := range varied {
		text, ok := t.spell(&row)
		if ok && row.Release == own.Name && len(row.Violates) == 0 && !row.Exercised() && !slices.Contains(advice.Unproven, text) {
			advice.Unproven = append(advice.Unproven, text)
		}
	}
	return advice, nil
}

// candidates returns the rows to choose from: each release with the scenario's own
// settings, and with the varied ones. On managed AKS the release is not the user's to choose.
func (t *Table) candidates(ctx context.Context, own *release.Release) (plain, varied []Row, err error) {
	managed := t.Scenario.Autoscaler.Managed
	if len(t.Settings[0]) == 0 {
		if managed {
			return nil, nil, nil
		}
		return t.Rows, nil, nil
	}
	if varied, err = t.grid(ctx, []*release.Release{own}, t.Settings); err != nil || managed {
		return nil, varied, err
	}
	plain, err = t.grid(ctx, t.Releases, []Setting{nil})
	return plain, append(varied, t.Rows...), err
}

// settingCures returns each setting that avoids the harm, on the release nearest
// to the user's on which it does, and how many settings there were to choose from.
func (t *Table) settingCures(rows []Row) (cures []Cure, tried int) {
	var order []string
	bySetting := map[string][]Row{}
	for _, row := range rows {
		text, ok := t.spell(&row)
		if !ok || t.lacksSetting(&row) {
			continue
		}
		if bySetting[text] == nil {
			order = append(order, text)
		}
		bySetting[text] = append(bySetting[text], row)
	}
	for _, text := range order {
		if near := t.nearest(bySetting[text]); len(near) > 0 {
			cure := Cure{text, near[0]}
			if cure.Row.Release != t.Given.Release {
				cure.Change = "release " + cure.Row.Release + " with " + text
			}
			cures = append(cures, cure)
		}
	}
	return cures, len(order)
}

// lacksSetting reports whether the row's release ignores part of what the row changes.
func (t *Table) lacksSetting(row *Row) bool {
	given, changed := &t.Scenario.Autoscaler, &row.Scenario.Autoscaler
	names := append(differing(given.Flags, changed.Flags), differing(given.Config, changed.Config)...)
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(row.Ignored, name) })
}

// nearest returns the first safe row from the user's release on. An older one follows
// if it is nearer, or stands alone if no newer one is safe. One that only ends too soon
// to break is the last resort.
func (t *Table) nearest(rows []Row) []Row {
	all := release.All()
	place := func(name string) int {
		return slices.IndexFunc(all, func(r *release.Release) bool { return r.Name == name })
	}
	own := place(t.Given.Release)
	better := slices.ContainsFunc(rows, func(r Row) bool { return r.staysSafe() })
	var newer, older *Row
	ahead, behind := len(all), len(all)
	for i := range rows {
		switch distance := place(rows[i].Release) - own; {
		case !rows[i].Safe(), rows[i].EndsTooSoon && better:
		case distance >= 0 && distance < ahead:
			newer, ahead = &rows[i], distance
		case distance < 0 && -distance < behind:
			older, behind = &rows[i], -distance
		}
	}
	var near []Row
	if newer != nil {
		near = append(near, *newer)
	}
	if behind < ahead {
		near = append(near, *older)
	}
	return near
}
