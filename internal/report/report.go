// Package report turns a result into a picture, and into one HTML file that works
// offline: for a run, for many seeds, or for a comparison.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/plots"
	"github.com/azscalesim/azscalesim/scenarios"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Report is a result that is ready to be shown.
type Report struct {
	Figure *plots.Figure
	page   page
}

// page is what the template shows. A part that is empty is left out.
type page struct {
	Title    string
	Scenario *scenarios.Scenario
	Verdict  verdict
	Scores   []score
	Stories  []story
	// Subjects are the values behind a timeline, by the names that its areas have.
	Subjects map[string]subject
	Table    table
	Basis    []result.Claim
	Digest   string
}

type verdict struct {
	Headline string
	Tone     tone
	Summary  string
	Points   []point
	Remarks  []string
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

// point is an item of the verdict's list.
type point struct{ Lead, Text string }

type score struct{ Name, Value string }

// table has a filter.
type table struct {
	Title, Note, Example string
	Columns              []column
	Rows                 []row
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
}

// WriteHTML writes the page. The command is the one that repeats the result.
func (r *Report) WriteHTML(w io.Writer, command string) error {
	// Parsed here, so that a command that writes no report does not pay for it.
	t, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	svg, err := r.Figure.Encode(".svg")
	if err != nil {
		return err
	}
	// A browser hashes the script with its line ends made plain, as a checkout on Windows would not have them.
	script := strings.ReplaceAll(pageJS, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	return t.Execute(w, struct {
		page
		Command, YAML, ScriptHash string
		Picture                   template.HTML // plots escapes all the text in it
		Style                     template.CSS
		Script                    template.JS
	}{
		r.page, command, string(r.page.Scenario.YAML()), base64.StdEncoding.EncodeToString(hash[:]),
		template.HTML(svg), template.CSS(pageCSS), template.JS(script),
	})
}
