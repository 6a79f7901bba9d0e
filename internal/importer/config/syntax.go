package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// The limits on a file. They keep a refusal within 2 s and 200 MB.
const (
	MaxBytes  = 8 << 20
	maxValues = 500_000
	maxDepth  = 64
)

// ErrLimit is wrapped by the error for a file that is past a limit.
var ErrLimit = tree.ErrLimit

// newParser returns the parser for a file's documents, and for those within its strings.
func newParser() *tree.Parser {
	// People paste several objects into one file with no --- between them.
	limits := tree.Limits{Values: maxValues, Depth: maxDepth, Bytes: 2 * MaxBytes}
	return &tree.Parser{Limits: limits, KeepDuplicates: true}
}

var (
	// noise is a line that a terminal or a forum puts around a document.
	noise = regexp.MustCompile("(?m)^(?:```.*|(?i:warning|warn)[: ].*|The behavior of this command.*|" +
		"(?:Command group|This command|Argument) .*preview.*|(?:USER-SUPPLIED|COMPUTED) VALUES:|[ \t]*//.*|" +
		`(?:[$>%❯]|PS [^>]*>|[A-Z]:\\[^>]*>|\[?[\w.-]+@[\w.-]+[^$#%]{0,80}[$#%]) *` +
		`(?:(?:kubectl|k|helm get|cat|type|terraform show|az aks (?:show|list|nodepool (?:list|show))) .*)?)$`)
	colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
	spacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\x00", "", "\x1a", "")
	quotes  = strings.NewReplacer("“", `"`, "”", `"`)
	fence   = regexp.MustCompile("(?m)^(?:```|WARNING: ).*|[ \t]+$")
)

// tidy takes off what a text picks up on its way from a terminal. It keeps the number of each line.
func tidy(text string) string {
	text = colours.ReplaceAllString(spacing.Replace(text), "")
	if !strings.Contains(text, `"`) { // or else a word processor's quotes are part of some value
		text = quotes.Replace(text)
	}
	var tidied strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); len(line) >= 500 || !noise.MatchString(line) {
			tidied.WriteString(line)
		}
		tidied.WriteByte('\n')
	}
	return tidied.String()
}

// tidyLightly is for a format in which the noise of other formats has a meaning.
func tidyLightly(text string) string { return fence.ReplaceAllString(spacing.Replace(text), "") }

// parse returns the documents of a text in JSON or YAML.
func (r *reader) parse(format Format, text string) ([]*tree.Node, error) {
	if format == YAML {
		documents, err := r.parser.YAML(text)
		return separated(documents), err
	}
	start := max(0, startOfJSON(text))
	above, body := strings.Repeat("\n", strings.Count(text[:start], "\n")), strings.TrimSpace(text[start:])
	if strings.HasPrefix(body, `"`) { // entries that were cut from an object
		body = "{" + body + "}"
	}
	return r.parser.JSON(above + body)
}

// separated splits objects of Kubernetes that were pasted one below the other.
func separated(documents []*tree.Node) []*tree.Node {
	var all []*tree.Node
	for _, n := range documents {
		if n.Get("apiVersion") == nil {
			all = append(all, n)
			continue
		}
		for i, entry := range n.Items {
			if i == 0 || all[len(all)-1].Get(entry.Key) != nil {
				all = append(all, &tree.Node{Kind: tree.Map, Line: entry.Line})
			}
			all[len(all)-1].Add(entry.Key, entry)
		}
	}
	return all
}

// within returns the document that a value holds as text, or the value itself if it is no text.
func (r *reader) within(n *tree.Node, what string) *tree.Node {
	if n.Value() == "" {
		return n
	}
	r.at(n)
	format, text := YAML, tidy(n.Text)
	if startOfJSON(text) >= 0 {
		format = JSON
	}
	documents, err := r.parse(format, text)
	switch {
	case errors.Is(err, ErrLimit):
		r.fail("%s: %v", what, err)
	case err != nil:
		r.fail("%s: within its text, %v", what, err)
	case len(documents) > 0:
		for part := range documents[0].All {
			part.Line = r.line
		}
		return documents[0]
	}
	return nil
}
