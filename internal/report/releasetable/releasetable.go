// Package releasetable shows the release table, and how each release differs from the one before.
package releasetable

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// Row is all that the model knows of a release.
type Row struct {
	Release   string             `json:"release"`
	Provider  release.Evidence   `json:"provider"`
	Loop      release.Evidence   `json:"loop"`
	Providers []release.Provider `json:"providers"`
	Behaviors []string           `json:"behaviors"`
	Flags     []release.Option   `json:"flags"`
	Config    []release.Option   `json:"config"`

	source *release.Release
}

// Rows describes the releases.
func Rows(releases []*release.Release) []Row {
	rows := make([]Row, len(releases))
	for i, r := range releases {
		rows[i] = describe(r)
	}
	return rows
}

func describe(r *release.Release) Row {
	row := Row{
		Release: r.Name, Provider: r.Provider, Loop: r.Loop, Providers: r.Providers,
		Behaviors: []string{}, Flags: r.FlagOptions(), Config: r.ConfigOptions(), source: r,
	}
	defaults := r.Defaults()
	for _, b := range release.AllBehaviors() {
		// The scale-set provider's behaviours mean nothing where it is not modelled.
		if b.On(defaults) && (b.Part == release.LoopPart || b.Part == release.MachinePart || r.Serves(release.VMSS)) {
			row.Behaviors = append(row.Behaviors, b.Name)
		}
	}
	return row
}

func (r Row) kinds() string {
	var names []string
	for _, p := range r.Providers {
		names = append(names, string(p))
	}
	return strings.Join(names, ", ")
}

// options spells the flags with their dashes, which tells them from the config keys.
func (r Row) options() []release.Option {
	all := slices.Concat(r.Flags, r.Config)
	for i := range r.Flags {
		all[i].Name = "--" + all[i].Name
	}
	return all
}

func optionText(o release.Option) string {
	if o.Note != "" {
		return o.Name + "=" + o.Default + " (" + o.Note + ")"
	}
	return o.Name + "=" + o.Default
}

// change is how a release differs from another.
type change struct{ gains, loses, changes []string }

func (r Row) changeFrom(before Row) (c change) {
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(others, name) })
	}
	c.gains, c.loses = without(r.Behaviors, before.Behaviors), without(before.Behaviors, r.Behaviors)
	old := before.options()
	for _, o := range r.options() {
		i := slices.IndexFunc(old, func(was release.Option) bool { return was.Name == o.Name })
		if i < 0 {
			c.gains = append(c.gains, optionText(o))
			continue
		}
		if old[i] != o {
			c.changes = append(c.changes, optionText(old[i])+" to "+strings.TrimPrefix(optionText(o), o.Name+"="))
		}
		old = slices.Delete(old, i, i+1)
	}
	for _, o := range old {
		c.loses = append(c.loses, o.Name)
	}
	return c
}

func (r Row) sameAs(other Row) bool {
	return r.Provider == other.Provider && r.Loop == other.Loop && slices.Equal(r.Providers, other.Providers) &&
		slices.Equal(r.Behaviors, other.Behaviors) && slices.Equal(r.Flags, other.Flags) &&
		slices.Equal(r.Config, other.Config)
}

// Write prints the table. It gives one row to neighbours that the model cannot tell apart.
func Write(w io.Writer, rows []Row) {
	const format = "%-19s %-9s %-9s %s"
	bold := term.PaletteFor(w).Bold
	fmt.Fprintf(w, format+"\n", "RELEASES", "PROVIDER", "LOOP", "MODELLED FOR")
	for first := 0; first < len(rows); {
		row := rows[first]
		var same []*release.Release
		for i := first; i < len(rows) && rows[i].sameAs(row); i++ {
			same = append(same, rows[i].source)
		}
		fmt.Fprintln(w, bold(fmt.Sprintf(format, release.Fold(same), row.Provider, row.Loop, row.kinds())))
		if first > 0 {
			c := row.changeFrom(rows[first-1])
			hang(w, "    gains   ", strings.Join(c.gains, ", "))
			hang(w, "    loses   ", strings.Join(c.loses, ", "))
			hang(w, "    changes ", strings.Join(c.changes, ", "))
		}
		first += len(same)
	}
	fmt.Fprintf(w, "\n%s\n", bold("Managed AKS, as announced by "+release.AKSTableDate+" (all derived)"))
	for _, r := range release.AKSVersions() {
		fmt.Fprintf(w, "%-19s AKS's fork of %s\n", r.Name, r.Tag())
	}
	fmt.Fprint(w, `
Gains, losses and changes are against the row above. A fix that was backported is lost again
where the next line starts. "recorded": held against recordings of the released code. "derived":
read from the tagged source. 'simrun releases RELEASE' explains a release's behaviours.
`)
}

// Write prints the release's behaviours with their meaning, and its flags and config keys.
func (r Row) Write(w io.Writer) {
	bold := term.PaletteFor(w).Bold
	fmt.Fprintf(w, "%s: provider %s, loop %s; modelled for %s\n", bold(r.Release), r.Provider, r.Loop, r.kinds())
	if r.source.Managed {
		fmt.Fprintf(w, "It is AKS's fork of %s, as announced by %s.\n", r.source.Tag(), release.AKSTableDate)
	}
	var part release.Part
	for _, b := range release.AllBehaviors() {
		if !slices.Contains(r.Behaviors, b.Name) {
			continue
		}
		if b.Part != part {
			part = b.Part
			fmt.Fprintf(w, "\n%s\n", bold("Behaviours of the "+string(part)))
		}
		hang(w, fmt.Sprintf("  %-27s ", b.Name), b.About())
	}
	fmt.Fprintf(w, "\n%s\n", bold("Flags and config keys, with their defaults"))
	for _, o := range r.options() {
		fmt.Fprintln(w, " ", optionText(o))
	}
}

// hang wraps the text beside its label, and prints nothing for no text.
func hang(w io.Writer, label, text string) {
	if text == "" {
		return
	}
	for _, line := range term.Wrap(text, term.Width-len(label)) {
		fmt.Fprintln(w, label+line)
		label = strings.Repeat(" ", len(label))
	}
}
