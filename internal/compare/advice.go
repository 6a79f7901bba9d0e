package compare

import (
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/internal/release"
)

// Advice is the ways that were found to avoid the scenario's harm. It is empty if there is no harm.
type Advice struct {
	// Cures has the nearest release first, if one will do, and then the settings.
	Cures []Cure `json:"cures"`
	// Tried counts the settings that were tried and that the user could make.
	Tried int `json:"settingsTried"`
}

// Cure is a row that met every fault and broke nothing.
type Cure struct {
	// Change says what to change, as the user would write it.
	Change string `json:"change"`
	Row    Row    `json:"row"`
}

func (t *Table) advise(ctx context.Context) (Advice, error) {
	advice := Advice{Cures: []Cure{}}
	if len(t.Given.Violates) == 0 {
		return advice, nil
	}
	own, err := release.Lookup(t.Given.Release)
	if err != nil {
		return advice, err
	}
	managed := t.Scenario.Autoscaler.Managed

	// AKS chooses the release, so there only the settings count.
	releases := []*release.Release{own}
	if !managed {
		releases = t.Releases
		plain := t.Rows
		if len(t.Settings[0]) > 0 {
			if plain, err = t.grid(ctx, releases, []Setting{nil}); err != nil {
				return advice, err
			}
		}
		for _, row := range t.nearest(plain) {
			advice.Cures = append(advice.Cures, Cure{"release " + row.Release, row})
		}
	}

	// The varied settings come first, as the user has asked about them.
	tried := slices.Clone(t.Rows)
	if len(t.Settings[0]) == 0 {
		tried = nil
	} else if !slices.Contains(t.Releases, own) {
		rows, err := t.grid(ctx, []*release.Release{own}, t.Settings)
		if err != nil {
			return advice, err
		}
		tried = append(tried, rows...)
	}
	for _, r := range slices.Compact([]*release.Release{own, releases[len(releases)-1]}) {
		rows, err := t.grid(ctx, []*release.Release{r}, remedies(t.Scenario, r))
		if err != nil {
			return advice, err
		}
		// Settings on the newest release are the last resort.
		cures, count := t.settingCures(append(tried, rows...))
		advice.Cures, advice.Tried, tried = append(advice.Cures, cures...), advice.Tried+count, nil
		if len(advice.Cures) > 0 {
			break
		}
	}
	return advice, nil
}

// settingCures returns each setting that avoids the harm, on the release nearest
// to the user's on which it does, and how many settings there were to choose from.
func (t *Table) settingCures(rows []Row) (cures []Cure, tried int) {
	var order []string
	bySetting := map[string][]Row{}
	for _, row := range rows {
		text, ok := t.spell(&row)
		if !ok || t.lacksSetting(&row) || t.Scenario.Autoscaler.Managed && row.Release != t.Given.Release {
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
// if it is nearer, or stands alone if no newer one is safe.
func (t *Table) nearest(rows []Row) []Row {
	all := release.All()
	place := func(name string) int {
		return slices.IndexFunc(all, func(r *release.Release) bool { return r.Name == name })
	}
	own := place(t.Given.Release)
	var newer, older *Row
	ahead, behind := len(all), len(all)
	for i := range rows {
		switch distance := place(rows[i].Release) - own; {
		case !rows[i].Safe():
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
