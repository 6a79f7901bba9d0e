package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/jsonc"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
)

// The limits of [Read]. They keep a refusal within 2 s and 200 MB.
const (
	MaxBytes  = 4 << 20
	maxValues = 300_000
	maxDepth  = 32
)

// Read parses a scenario file, or a value in one, as an editor saved it. It returns a nil
// node if nothing can be made of it, and a Null if it is empty.
func Read(data []byte) (*Node, []Problem) {
	p := Parser{Limits: Limits{Values: maxValues, Depth: maxDepth, Bytes: 2 * MaxBytes}}
	documents, err := p.file(data)
	if err != nil {
		located := &lineError{Line: 1, Cause: err}
		errors.As(err, &located)
		return nil, append(p.Problems, Problem{Line: located.Line, Cause: located.Cause.Error()})
	}
	for len(documents) > 1 && documents[0].Kind == Null {
		documents = documents[1:]
	}
	if len(documents) == 0 {
		return &Node{Line: 1}, p.Problems
	}
	if len(documents) > 1 {
		p.note(documents[1].Line, "a second document starts here; a file holds one scenario")
	}
	return documents[0], p.Problems
}

var startsAsJSON = regexp.MustCompile(`^(\s|//.*\n)*\{(\s|//.*\n)*"`)

func (p *Parser) file(data []byte) ([]*Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x00\x1a")
	text = unfence(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	looksLikeJSON := startsAsJSON.MatchString(text[:min(len(text), 1<<12)])
	var tidied strings.Builder
	for line := range strings.Lines(text) {
		tidied.WriteString(tidyLine(line, looksLikeJSON))
	}
	text = tidied.String()
	if looksLikeJSON {
		if json.Valid(jsonc.ToJSON([]byte(text))) {
			return p.JSON(text)
		}
		text = resolveJSONEscapes(text)
	}
	for i, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xfffe || r == 0xffff {
			cause := fmt.Errorf("control character %U; a scenario is a text file in YAML or JSON", r)
			return nil, &lineError{lineAt(text, i), cause}
		}
	}
	return p.YAML(text)
}

// jsonEscape matches \/ and a surrogate pair, which yaml.v3 refuses, and \\, which may hide one.
var jsonEscape = regexp.MustCompile(`\\\\|\\/|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)

// resolveJSONEscapes is for a file that was JSON until someone added a # comment or left out
// quotes. No parser takes that mix, but version 1 of the format does.
func resolveJSONEscapes(text string) string {
	text = escapeInJSON(strings.ReplaceAll(text, "\t", " "))
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		char := escape
		if escape != `\\` {
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &char) // the pattern matches only valid ones
		}
		return char
	})
}
