// Package report turns a result into a picture, and into one HTML file that works
// offline: for a run, for many seeds, for a comparison or for an audit.
package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"net/url"
	"regexp"
	"strings"

	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/plots"
	"github.com/azscalesim/azscalesim/scenarios"
)

//go:embed web
var web embed.FS

// Report is a result that is ready to be shown.
type Report struct {
	Figure *plots.Figure
	page   page
}

// page is what the template shows. A part that is empty is left out.
type page struct {
	Title    string
	Scenario *scenarios.Scenario
	// Baseline is what an audit compares with.
	Baseline *scenarios.Scenario
	Verdict  verdict
	Stories  []story
	// Findings are all the harms and violations, of which the verdict has the worst.
	Findings []point
	Scores   []score
	Table    table
	Basis    []result.Claim
	Digest   string
}

// verdict is the first screen.
type verdict struct {
	Headline string
	Tone     tone
	Answers  []answer
	Summary  string
	Points   []point
	// Trust closes the answers, or the points if there are none.
	Trust string
	// Remarks come later, with what the result rests on.
	Remarks []string
}

// answer is to a question that every reader has.
type answer struct {
	Question string
	point
	// Detail follows the text. A narrow screen folds it, with the command, under the title Fold.
	Fold, Detail string
	// More is the id of the part of the page that says the rest.
	More    string
	Command *command
}

// trust says what a result rests on, and what was not known.
func trust(s *scenarios.Scenario, basis []result.Claim, doubts ...string) string {
	sentences := append(append(imported.FitAndGuesses(s), doubts...), result.Sentences(basis)...)
	return imported.Clock(s).Restate(strings.Join(sentences, " "))
}

// tone is a CSS class.
type tone string

const (
	fine     tone = ""
	untested tone = "untested"
	broken   tone = "broken"
)

func toneOf(broke, unfired bool) tone {
	switch {
	case broke:
		return broken
	case unfired:
		return untested
	}
	return fine
}

// point is an item of a list.
type point struct{ Lead, Text string }

type score struct{ Name, Value string }

// table has a filter.
type table struct {
	Title, Note, Example string
	// Cut says which rows are missing, if some are.
	Cut     string
	Columns []column
	Rows    []row
}

type column struct {
	Title string
	// Word keeps its cells on one line. Labelled repeats the title where there is no room for a heading.
	Word, Labelled bool
}

type row struct {
	Bad   bool
	Cells []string
	// Also is more words by which the filter finds it.
	Also string
	// ID is set if steps link to it, and Steps has their ids.
	ID, Steps string
	// Moment makes the first cell a link to the timeline.
	Moment *moment
}

// moment is a part of the timeline: a panel, between two seconds.
type moment struct {
	At, Until int64
	Subject   string
}

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer, origin Origin) error {
	picture, err := r.Figure.Embed()
	if err != nil {
		return err
	}
	sh := newShell(origin, &r.page)
	// Parsed here, so that a command that writes no report does not pay for it.
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"spell": sh.spell, "isWeb": isWeb, "whole": keepWordsWhole,
	}).ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	script := asset("page.js")
	if picture.Model != nil {
		script += asset("model.js") + asset("draw.js") + asset("timeline.js")
	}
	hash := sha256.Sum256([]byte(script))
	return t.Execute(w, struct {
		page
		Shell        *shell
		Picture      plots.Embedded
		Wide, Narrow template.HTML // plots escapes all the text in them
		Style        template.CSS
		Script       template.JS
		ScriptHash   string
	}{
		r.page, sh, picture, template.HTML(picture.Wide), template.HTML(picture.Narrow),
		template.CSS(picture.CSS + asset("page.css")), template.JS(script), base64.StdEncoding.EncodeToString(hash[:]),
	})
}

// asset has plain line ends, as a browser hashes them. A checkout on Windows may not.
func asset(name string) string {
	data, _ := web.ReadFile("web/" + name) // it is compiled in
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && !strings.Contains(address, " ")
}

var word = regexp.MustCompile(`\s+|\S+`)

// keepWordsWhole escapes text, and keeps a browser from ending a line at a dash within a word.
func keepWordsWhole(text string) template.HTML {
	return template.HTML(word.ReplaceAllStringFunc(text, func(w string) string {
		if strings.ContainsAny(w, "-–/") {
			return `<span class="whole">` + template.HTMLEscapeString(w) + "</span>"
		}
		return template.HTMLEscapeString(w)
	}))
}
