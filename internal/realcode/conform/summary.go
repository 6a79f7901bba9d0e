package conform

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

// differencesShown keeps one broken rule from filling the screen.
const differencesShown = 10

// Summary is the outcome of many recordings.
type Summary struct {
	tallies     []tally
	differences []departure
}

// tally counts the recordings of one kind and release.
type tally struct {
	kind                kind
	release             string
	all, conform, exact int
}

type departure struct{ recording, text string }

// Replay holds the models against the recordings, and counts the results.
func (s *Summary) Replay(recordings []Recording) error {
	for _, rec := range recordings {
		result, err := rec.Replay()
		if err != nil {
			return err
		}
		s.add(rec, result)
	}
	return nil
}

func (s *Summary) add(rec Recording, result Result) {
	i := slices.IndexFunc(s.tallies, func(t tally) bool { return t.kind == rec.kind && t.release == result.Release })
	if i < 0 {
		i, s.tallies = len(s.tallies), append(s.tallies, tally{kind: rec.kind, release: result.Release})
	}
	t := &s.tallies[i]
	t.all++
	if result.Difference != "" {
		where := fmt.Sprintf("%s:%d: %s %s", rec.File, rec.Line, result.Release, result.Name)
		s.differences = append(s.differences, departure{where, result.Difference})
		return
	}
	t.conform++
	if result.Exact {
		t.exact++
	}
}

// Conforms reports whether every recording did.
func (s *Summary) Conforms() bool { return len(s.differences) == 0 }

// WriteText prints the first differences, and the counts for each kind and release.
func (s *Summary) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	for _, d := range s.differences[:min(len(s.differences), differencesShown)] {
		p.Line(term.Cell{Text: "DIFFERS", Paint: p.Bad}, term.Cell{Text: " " + d.recording})
		p.Line(term.Cell{Text: "  " + d.text})
	}
	if more := len(s.differences) - differencesShown; more > 0 {
		p.Line(term.Cell{Text: fmt.Sprintf("... and %d more", more)})
	}
	if len(s.differences) > 0 {
		p.Line()
	}

	rows := [][]term.Cell{term.Plain("kind", "release", "recordings", "conform", "exact")}
	var totals []term.Cell
	for _, kind := range []kind{providerKind, loopKind} {
		total := tally{kind: kind}
		for _, t := range s.tallies {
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

func (t tally) summary(p term.Palette) term.Cell {
	cell := term.Cell{Text: fmt.Sprintf("%d of %d %s recordings conform", t.conform, t.all, t.kind), Paint: p.Good}
	if t.kind == loopKind {
		cell.Text += fmt.Sprintf("; %d match to the exact second", t.exact)
	}
	if t.conform < t.all {
		cell.Paint = p.Bad
	}
	return cell
}
