package audit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/junit"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

// WriteJUnit writes a case for each hazard. As with the exit status, only one that got worse fails.
func (a *Audit) WriteJUnit(w io.Writer) error {
	suite := junit.NewSuite(a.Title())
	add := func(name, output string) {
		test := junit.Case{Name: name, Class: a.Scenario.Name, Output: output}
		if message := a.regressionOf(name); message != "" {
			test.Failure = &junit.Problem{Message: message, Text: output}
		}
		suite.Cases = append(suite.Cases, test)
	}
	if a.Baseline != nil {
		add(noLongerFits, "")
	}
	for _, h := range a.Hazards {
		if h.Exposed() {
			add(h.Name, fmt.Sprintf("exposed: %s\n%s\n\n%s", h.Message(), h.Takes(), h.Scenario.YAML()))
		} else {
			add(h.Name, "not exposed")
		}
	}
	return junit.Write(w, []junit.Suite{suite})
}

// WriteMarkdown writes a comment for a pull request.
func (a *Audit) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s: %s\n", markdown(a.Title()), markdown(a.Headline()))
	for _, part := range []struct {
		heading string
		all     []Difference
	}{{"Worse", a.Regressions}, {"Better", a.Improvements}} {
		if len(part.all) > 0 {
			fmt.Fprintf(&b, "\n**%s**\n\n", part.heading)
		}
		for _, d := range part.all {
			fmt.Fprintf(&b, "- %s.\n", markdown(prose.Capital(d.Message)))
		}
	}
	if exposed := a.Distinct(); len(exposed) > 0 {
		last := "cure"
		if a.Baseline != nil {
			last = "against the baseline"
		}
		fmt.Fprintf(&b, "\n| hazard | worst harm | needs | %s |\n| --- | --- | --- | --- |\n", last)
		for _, h := range exposed {
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n",
				markdown(h.Name), markdown(h.Harm()), markdown(h.Needs), markdown(a.Outlook(h)))
		}
	}
	fmt.Fprintf(&b, "\n%s\n", markdown(strings.Join(a.Notes(), " ")))
	_, err := io.WriteString(w, b.String())
	return err
}

// Outlook is the cure of a hazard or, given a baseline, whether it got worse.
func (a *Audit) Outlook(h *Hazard) string {
	switch {
	case a.Baseline == nil:
		return h.Remedy()
	case a.regressionOf(h.Name) != "":
		return "worse"
	case slices.ContainsFunc(a.Unproven, func(d Difference) bool { return d.Name == h.Name }):
		return "worse, if Azure behaves so"
	}
	return "no worse"
}

// markdownEscapes keeps users' names from becoming markup, links or mentions.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "#", "#&#8203;", "://", ":&#8203;//")

func markdown(text string) string { return markdownEscapes.Replace(term.Line(text)) }
