package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/release"
	"github.com/azscalesim/azscalesim/internal/term"
)

const releasesWidth = 100

func newReleasesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "releases [RELEASE]",
		Short: "Show the release table, or one release's behaviours and defaults",
		Long: `Show the upstream releases that are modelled, whether each one's provider and main loop
are held against recordings or derived from the tagged source, and how it differs from the one before.
With a RELEASE, show all its behaviours with their meaning, and its flags and config keys.`,
		Example: `  simrun releases
  simrun releases 1.28.6
  simrun releases --json`,
		Args:              argCount(0, 1),
		ValidArgsFunction: completeRelease,
		RunE: func(cmd *cobra.Command, args []string) error {
			shown := release.All()
			if len(args) == 1 {
				r, err := release.Lookup(args[0])
				if err != nil {
					return err
				}
				shown = []*release.Release{r}
			}
			rows := make([]releaseRow, len(shown))
			for i, r := range shown {
				rows[i] = describeRelease(r)
			}
			switch {
			case asJSON:
				return printJSON(cmd, rows)
			case len(args) == 1:
				printRelease(cmd.OutOrStdout(), rows[0])
			default:
				printReleaseTable(cmd.OutOrStdout(), rows)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array with an object for each release")
	return cmd
}

func completeRelease(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		for _, r := range release.All() {
			names = append(names, r.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// releaseRow is all that the model knows of a release.
type releaseRow struct {
	Release   string             `json:"release"`
	Provider  release.Evidence   `json:"provider"`
	Loop      release.Evidence   `json:"loop"`
	Providers []release.Provider `json:"providers"`
	Behaviors []string           `json:"behaviors"`
	Flags     []release.Option   `json:"flags"`
	Config    []release.Option   `json:"config"`

	source *release.Release
}

func describeRelease(r *release.Release) releaseRow {
	row := releaseRow{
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

func (r releaseRow) kinds() string {
	var names []string
	for _, p := range r.Providers {
		names = append(names, string(p))
	}
	return strings.Join(names, ", ")
}

// options spells the flags with their dashes, which tells them from the config keys.
func (r releaseRow) options() []release.Option {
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

// releaseChange is how a release differs from another.
type releaseChange struct{ gains, loses, changes []string }

func (r releaseRow) changeFrom(before releaseRow) (c releaseChange) {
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

func (r releaseRow) sameAs(other releaseRow) bool {
	return r.Provider == other.Provider && r.Loop == other.Loop && slices.Equal(r.Providers, other.Providers) &&
		slices.Equal(r.Behaviors, other.Behaviors) && slices.Equal(r.Flags, other.Flags) && slices.Equal(r.Config, other.Config)
}

// printReleaseTable gives one row to neighbours that the model cannot tell apart.
func printReleaseTable(w io.Writer, rows []releaseRow) {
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
			printHanging(w, "    gains   ", strings.Join(c.gains, ", "))
			printHanging(w, "    loses   ", strings.Join(c.loses, ", "))
			printHanging(w, "    changes ", strings.Join(c.changes, ", "))
		}
		first += len(same)
	}
	fmt.Fprint(w, `
Gains, losses and changes are against the row above. A fix that was backported is lost again
where the next line starts. "recorded": held against recordings of the released code. "derived":
read from the tagged source. 'simrun releases RELEASE' explains a release's behaviours.
`)
}

func printRelease(w io.Writer, row releaseRow) {
	bold := term.PaletteFor(w).Bold
	fmt.Fprintf(w, "%s: provider %s, loop %s; modelled for %s\n", bold(row.Release), row.Provider, row.Loop, row.kinds())
	var part release.Part
	for _, b := range release.AllBehaviors() {
		if !slices.Contains(row.Behaviors, b.Name) {
			continue
		}
		if b.Part != part {
			part = b.Part
			fmt.Fprintf(w, "\n%s\n", bold("Behaviours of the "+string(part)))
		}
		printHanging(w, fmt.Sprintf("  %-27s ", b.Name), b.About())
	}
	fmt.Fprintf(w, "\n%s\n", bold("Flags and config keys, with their defaults"))
	for _, o := range row.options() {
		fmt.Fprintln(w, " ", optionText(o))
	}
}

// printHanging wraps the text beside its label, and prints nothing for no text.
func printHanging(w io.Writer, label, text string) {
	if text == "" {
		return
	}
	for _, line := range term.Wrap(text, releasesWidth-len(label)) {
		fmt.Fprintln(w, label+line)
		label = strings.Repeat(" ", len(label))
	}
}
