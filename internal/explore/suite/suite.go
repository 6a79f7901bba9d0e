// Package suite holds scenarios and their variants against what they expect.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
)

// Case is the outcome of a scenario, or of one of its variants.
type Case struct {
	Source  load.Source
	Variant string // empty for the scenario itself
	// Err is why the case could not be run: bad input, and not a wrong result.
	Err error
	// Surprises is empty if the case passed.
	Surprises     []string
	UnfiredFaults []string
	Warnings      []string

	headline string
	details  string // of a failure: what `run` prints
}

// Cases are in the order of their sources, each scenario before its variants.
type Cases []Case

// Run replays every scenario and variant, on all cores.
func Run(ctx context.Context, sources []load.Source) (Cases, error) {
	var todo Cases
	for _, source := range sources {
		todo = append(todo, Case{Source: source, Err: source.Err})
		if source.Err != nil {
			continue
		}
		for _, v := range source.Scenario.Variants {
			todo = append(todo, Case{Source: source, Variant: v.Name})
		}
	}
	return parallel.Map(ctx, len(todo), func(i int) (Case, error) {
		c := todo[i]
		if c.Err != nil {
			return c, nil
		}
		if err := c.run(); err != nil {
			c.Err = fmt.Errorf("%s: %w", c.Name(), err)
		}
		return c, nil
	})
}

func (c *Case) run() (err error) {
	s := c.Source.Scenario
	if c.Variant != "" {
		if s, err = s.Variant(c.Variant); err != nil {
			return err
		}
	}
	r, err := result.Run(s, replay.Options{})
	if err != nil {
		return err
	}
	c.Surprises, c.UnfiredFaults, c.Warnings = r.Surprises(), r.Verdict.UnfiredFaults, s.Warnings()
	c.headline = "breaks no invariant"
	if broken := r.Verdict.Broken(); len(broken) > 0 {
		c.headline = "breaks " + prose.Count(len(broken), "invariant")
	}
	if harms := r.Verdict.Harms; len(harms) > 0 {
		c.headline += "; " + harms[0].Brief
	}
	if len(c.UnfiredFaults) > 0 {
		c.headline += "; not exercised: " + result.NeverFired(c.UnfiredFaults)
	}
	if len(c.Surprises) > 0 {
		var details strings.Builder
		r.WriteText(&details, term.Palette{})
		c.details = details.String()
	}
	return nil
}

// Name is the case's file or built-in, and its variant.
func (c *Case) Name() string {
	if c.Variant == "" {
		return c.Source.Path
	}
	return c.Source.Path + "/" + c.Variant
}

// command returns the command line that replays the case.
func (c *Case) command() string {
	if c.Variant == "" {
		return term.Command("simrun", "run", c.Source.Path)
	}
	return term.Command("simrun", "run", c.Source.Path, "--variant", c.Variant)
}

// Failed counts the cases that were not as expected.
func (cs Cases) Failed() (n int) {
	for i := range cs {
		if len(cs[i].Surprises) > 0 {
			n++
		}
	}
	return n
}

// Err has the errors of all the cases that could not be run.
func (cs Cases) Err() error {
	var problems []error
	for i := range cs {
		problems = append(problems, cs[i].Err)
	}
	return errors.Join(problems...)
}

// WriteText prints a line for each case, why each failure failed, and the totals.
func (cs Cases) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	unexercised, notRun := 0, 0
	for i := range cs {
		c := &cs[i]
		if c.Err != nil {
			p.Line(term.Cell{Text: "ERR ", Paint: p.Bad}, term.Cell{Text: "  " + c.Name() + ": could not be run"})
			notRun++
			continue
		}
		status := term.Cell{Text: "ok  ", Paint: p.Good}
		if len(c.Surprises) > 0 {
			status = term.Cell{Text: "FAIL", Paint: p.Bad}
		} else if len(c.UnfiredFaults) > 0 {
			status = term.Cell{Text: "ok? ", Paint: p.Doubt}
			unexercised++
		}
		p.Line(status, term.Cell{Text: "  " + c.Name() + ": " + c.headline})
		for _, surprise := range c.Surprises {
			p.Line(term.Cell{Text: "        " + surprise})
		}
		if len(c.Surprises) > 0 {
			p.Line(term.Cell{Text: "        to see why: " + c.command()})
		}
	}
	totals := fmt.Sprintf("%d of %d as expected", len(cs)-cs.Failed()-notRun, len(cs))
	if unexercised > 0 {
		totals += fmt.Sprintf(", %d of them with a fault that never fired", unexercised)
	}
	if notRun > 0 {
		totals += fmt.Sprintf("; %d could not be run", notRun)
	}
	p.Line()
	p.Paragraph(totals + ".")
}
