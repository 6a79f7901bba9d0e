package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/conform"
	"github.com/azscalesim/azscalesim/internal/term"
)

// differencesShown keeps one broken rule from filling the screen.
const differencesShown = 10

func newConformCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "conform RECORDING...",
		Short: "Hold the models against recordings of the real autoscaler",
		Long: `Hold the models against recordings of the real autoscaler.

A RECORDING is a .json, .jsonl or .jsonl.gz file, a folder of them, or - for
standard input. A recording of the provider must match in every call, answer,
error and size. One of the main loop must match within its tolerances, and is
counted as exact if it matches to the second.`,
		Example: "  simrun conform testdata/recordings",
		Args:    argCount(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var c conformance
			for _, path := range paths {
				if err := c.replayAll(cmd, path); err != nil {
					return err
				}
			}
			c.print(term.NewPage(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout())))
			if len(c.differences) > 0 {
				return errUnexpected
			}
			return nil
		},
	}
}

// conformance is the outcome of many recordings.
type conformance struct {
	tallies     []conformTally
	differences []conformDifference
}

// conformTally counts the recordings of one kind and release.
type conformTally struct {
	kind                conform.Kind
	release             string
	all, conform, exact int
}

type conformDifference struct{ recording, text string }

func (c *conformance) replayAll(cmd *cobra.Command, path string) (err error) {
	var recordings []conform.Recording
	if path == "-" {
		recordings, err = conform.ReadFrom("standard input", cmd.InOrStdin())
	} else {
		recordings, err = conform.Read(path)
	}
	if err != nil {
		return err
	}
	for _, rec := range recordings {
		result, err := rec.Replay()
		if err != nil {
			return err
		}
		c.add(rec, result)
	}
	return nil
}

func (c *conformance) add(rec conform.Recording, result conform.Result) {
	i := slices.IndexFunc(c.tallies, func(t conformTally) bool { return t.kind == rec.Kind && t.release == result.Release })
	if i < 0 {
		i, c.tallies = len(c.tallies), append(c.tallies, conformTally{kind: rec.Kind, release: result.Release})
	}
	t := &c.tallies[i]
	t.all++
	if result.Difference != "" {
		where := fmt.Sprintf("%s:%d: %s %s", rec.File, rec.Line, result.Release, result.Name)
		c.differences = append(c.differences, conformDifference{where, result.Difference})
		return
	}
	t.conform++
	if result.Exact {
		t.exact++
	}
}

func (c *conformance) print(p *term.Page) {
	for _, d := range c.differences[:min(len(c.differences), differencesShown)] {
		p.Line(term.Cell{Text: "DIFFERS", Paint: p.Bad}, term.Cell{Text: " " + d.recording})
		p.Line(term.Cell{Text: "  " + d.text})
	}
	if more := len(c.differences) - differencesShown; more > 0 {
		p.Line(term.Cell{Text: fmt.Sprintf("... and %d more", more)})
	}
	if len(c.differences) > 0 {
		p.Line()
	}

	rows := [][]term.Cell{term.Plain("kind", "release", "recordings", "conform", "exact")}
	var totals []term.Cell
	for _, kind := range []conform.Kind{conform.ProviderKind, conform.LoopKind} {
		total := conformTally{kind: kind}
		for _, t := range c.tallies {
			if t.kind == kind {
				rows = append(rows, term.Plain(string(kind), t.release, strconv.Itoa(t.all), strconv.Itoa(t.conform), strconv.Itoa(t.exact)))
				total.all, total.conform, total.exact = total.all+t.all, total.conform+t.conform, total.exact+t.exact
			}
		}
		if total.all > 0 {
			totals = append(totals, total.summary(p.Palette))
		}
	}
	p.Table("", rows)
	p.Line()
	for _, total := range totals {
		p.Line(total)
	}
}

func (t conformTally) summary(p term.Palette) term.Cell {
	cell := term.Cell{Text: fmt.Sprintf("%d of %d %s recordings conform", t.conform, t.all, t.kind), Paint: p.Good}
	if t.kind == conform.LoopKind {
		cell.Text += fmt.Sprintf("; %d match to the exact second", t.exact)
	}
	if t.conform < t.all {
		cell.Paint = p.Bad
	}
	return cell
}
