package audit

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
)

// inFull is how many hazards or differences the text tells in full, so that it fits a screen.
const inFull = 5

// Distinct returns the hazards that the cluster is exposed to, without those that are the same as an earlier one.
func (a *Audit) Distinct() []*Hazard {
	return slices.DeleteFunc(slices.Clone(a.Hazards), func(h *Hazard) bool { return !h.Exposed() || h.SameAs != nil })
}

// Headline gives the verdict in a line.
func (a *Audit) Headline() string {
	if a.Baseline != nil {
		worse, better := len(a.Regressions), len(a.Improvements)
		switch {
		case worse > 0:
			return fmt.Sprintf("%s got worse, and %d better", prose.Count(worse, "thing"), better)
		case better > 0:
			return fmt.Sprintf("nothing got worse, and %s better", prose.Count(better, "thing"))
		}
		return "nothing got worse"
	}
	exposed := a.Distinct()
	if len(exposed) == 0 {
		return fmt.Sprintf("none of %d known hazards showed", len(a.Hazards))
	}
	return fmt.Sprintf("exposed to %s; the worst: %s (%s)",
		prose.Count(len(exposed), "hazard"), exposed[0].Harm(), exposed[0].Name)
}

// Title names what was audited.
func (a *Audit) Title() string {
	title := fmt.Sprintf("%s on %s", a.Scenario.Name, a.Scenario.Autoscaler.Release)
	if b := a.Baseline; b != nil {
		title += ", against its baseline"
		if release := b.Scenario.Autoscaler.Release; release != a.Scenario.Autoscaler.Release {
			title += " on " + release
		}
	}
	return title
}

// Takes says in a sentence what the hazard needs.
func (h *Hazard) Takes() string { return fmt.Sprintf("Needs: %s. Worst %s.", h.Needs, h.When) }

// Remedy says in a sentence what to do about it.
func (h *Hazard) Remedy() string {
	switch {
	case h.Cure != nil:
		return strings.Join(append([]string{"Tested cure: " + h.Cure.Change + "."}, h.Cure.Notes...), " ")
	case h.Advice != "":
		return "No cure passed its tests. Untested: " + h.Advice + "."
	}
	return "No release or setting cured it in testing."
}

// Notes are what the result rests on and leaves out, a sentence each.
func (a *Audit) Notes() []string {
	runs := a.Runs
	if a.Baseline != nil {
		runs += a.Baseline.Runs
	}
	notes := []string{
		"From " + prose.Count(runs, "simulated run") + ".",
		"A hazard that none showed may need another timing, or a quota, sidecar or rule of pods that the scenario lacks.",
	}
	if a.Baseline != nil {
		notes = append(notes, a.Baseline.Untried...)
	}
	for _, d := range slices.Backward(a.Unproven) {
		notes = slices.Insert(notes, 0, "Not counted, as nobody has reported that Azure behaves so: "+d.Message+".")
	}
	return slices.Concat(notes, a.Untried, result.Doubts(a.Scenario))
}

// WriteText prints the answer on one screen.
func (a *Audit) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	paint := p.Good
	if len(a.Regressions) > 0 || a.Baseline == nil && len(a.Distinct()) > 0 {
		paint = p.Bad
	}
	p.Line(term.Cell{Text: a.Title() + ": "}, term.Cell{Text: a.Headline(), Paint: paint})
	if a.Baseline == nil {
		a.writeHazards(p)
	} else {
		writeDifferences(p, "Worse", a.Regressions)
		writeDifferences(p, "Better", a.Improvements)
	}
	p.Line()
	p.Paragraph(strings.Join(a.Notes(), " "))
	if i := slices.IndexFunc(a.Hazards, a.isNews); i >= 0 && len(a.Args) > 0 {
		show := term.Command(slices.Concat([]string{"simrun", "audit"}, a.Args, []string{"--show", a.Hazards[i].Name})...)
		p.Line(term.Cell{Text: "To see one: " + show + " | simrun run -"})
	}
}

// isNews reports whether the text names the hazard as one to look at.
func (a *Audit) isNews(h *Hazard) bool {
	return h.Exposed() && (a.Baseline == nil || a.regressionOf(h.Name) != "")
}

// regressionOf returns how a hazard got worse, or "".
func (a *Audit) regressionOf(name string) string {
	var messages []string
	for _, d := range a.Regressions {
		if d.Name == name {
			messages = append(messages, d.Message)
		}
	}
	return strings.Join(messages, "; ")
}

func (a *Audit) writeHazards(p *term.Page) {
	exposed := a.Distinct()
	exposed = exposed[:min(len(exposed), inFull)]
	var rows [][]term.Cell
	for i, h := range exposed {
		title := h.Name + ": " + h.Harm()
		if h.Pool != "" && len(a.Scenario.Pools) > 1 {
			title += fmt.Sprintf(", in pool %q", h.Pool)
		}
		rows = append(rows, []term.Cell{{Text: fmt.Sprintf("%d.", i+1)}, {Text: title, Paint: p.Bold}},
			term.Plain("", h.Takes()), term.Plain("", h.Remedy()))
	}
	p.Line()
	p.Table("", rows)
	var others, clear []string
	for _, h := range a.Hazards {
		switch {
		case !h.Exposed():
			clear = append(clear, h.Name)
		case !slices.Contains(exposed, h):
			others = append(others, h.Name)
		}
	}
	p.Line()
	if len(others) > 0 {
		p.Paragraph("Also exposed (less harmful, less likely, or the same as one above): " +
			prose.List(others, len(others)) + ".")
	}
	if len(clear) > 0 {
		p.Paragraph("Not exposed: " + prose.List(clear, 5) + ". --json and --report list them all.")
	}
}

func writeDifferences(p *term.Page, heading string, all []Difference) {
	if len(all) == 0 {
		return
	}
	p.Heading(heading)
	var rows [][]term.Cell
	for _, d := range all[:min(len(all), inFull)] {
		rows = append(rows, term.Plain("-", prose.Capital(d.Message)+"."))
	}
	if more := len(all) - inFull; more > 0 {
		rows = append(rows, term.Plain("-", fmt.Sprintf("And %d more, which --json lists.", more)))
	}
	p.Table("  ", rows)
}

type hazardJSON struct {
	Name     string        `json:"name"`
	About    string        `json:"about,omitempty"`
	Exposed  bool          `json:"exposed"`
	Needs    string        `json:"needs"`
	Harm     string        `json:"harm,omitempty"`
	SameAs   string        `json:"sameAs,omitempty"`
	Scenario string        `json:"scenario,omitempty"`
	Cure     *compare.Cure `json:"cure,omitempty"`
	Untested string        `json:"untested,omitempty"`
}

// MarshalJSON gives the result of `audit --json`.
func (a *Audit) MarshalJSON() ([]byte, error) {
	out := struct {
		Scenario     string       `json:"scenario"`
		Release      string       `json:"release"`
		Hazards      []hazardJSON `json:"hazards"`
		Regressions  []string     `json:"regressions,omitzero"`
		Improvements []string     `json:"improvements,omitzero"`
		Notes        []string     `json:"notes"`
	}{a.Scenario.Name, a.Scenario.Autoscaler.Tag(), nil, messages(a.Regressions), messages(a.Improvements), a.Notes()}
	for _, h := range a.Hazards {
		one := hazardJSON{
			Name: h.Name, About: h.About, Exposed: h.Exposed(), Needs: h.Needs, Cure: h.Cure, Untested: h.Advice,
		}
		if h.Exposed() {
			one.Harm, one.Scenario = h.Message(), string(h.Scenario.YAML())
		}
		if h.SameAs != nil {
			one.SameAs = h.SameAs.Name
		}
		out.Hazards = append(out.Hazards, one)
	}
	return json.Marshal(out)
}

// messages keeps nil apart from none.
func messages(differences []Difference) []string {
	if differences == nil {
		return nil
	}
	all := []string{}
	for _, d := range differences {
		all = append(all, d.Message)
	}
	return all
}
