package tree

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
)

// toText turns a file as an editor saved it into UTF-8 with Unix line ends.
func toText(data []byte) (string, []Problem) {
	if e := encodingOf(data); e != nil {
		decoded, err := e.NewDecoder().Bytes(data)
		if err != nil {
			return "", []Problem{{Line: 1, Cause: "this is not a text file: " + err.Error()}}
		}
		data = decoded
	}
	text := strings.TrimRight(strings.TrimLeft(string(data), "\ufeff"), "\x00\x1a")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = unfence(text)
	isJSON := startsAsJSON.MatchString(text[:min(len(text), 1<<12)])
	if isJSON {
		text = jsonAsYAML(text)
	}
	for i, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xfffe || r == 0xffff {
			return "", []Problem{{Line: lineAt(text, i), Cause: fmt.Sprintf("control character %U; a scenario is a text file in YAML or JSON", r)}}
		}
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(mendLine(line, isJSON))
	}
	return b.String(), nil
}

var startsAsJSON = regexp.MustCompile(`^(\s|//.*\n)*\{(\s|//.*\n)*"`)

// unfence blanks the lines of a Markdown code fence that came along with a copied document.
func unfence(text string) string {
	const fence = "```"
	body := strings.TrimLeft(text, " \n")
	if _, rest, ok := strings.Cut(body, "\n"); ok && strings.HasPrefix(body, fence) {
		return text[:len(text)-len(body)] + "\n" + strings.TrimSuffix(strings.TrimRight(rest, " \n"), fence)
	}
	return text
}

// plainSpaces mends the no-break spaces that web pages put after YAML's punctuation. Quoted text stays.
func plainSpaces(line string) string {
	var quote, last rune
	return strings.Map(func(r rune) rune {
		switch {
		case quote == 0 && r == '\u00a0' && strings.ContainsRune(":,-", last):
			r = ' '
		case quote == 0 && (r == '"' || r == '\'') && strings.ContainsRune("\x00 [{", last):
			quote = r
		case r == quote && last != '\\':
			quote = 0
		}
		last = r
		return r
	}, line)
}

func mendLine(line string, isJSON bool) string {
	rest := strings.TrimLeft(line, " \t\u00a0")
	indent := strings.ReplaceAll(line[:len(line)-len(rest)], "\u00a0", " ")
	switch {
	case isJSON && strings.HasPrefix(rest, "//"), rest == "", rest == "\n":
		return "\n"
	case rest[0] == '#':
		indent = strings.ReplaceAll(indent, "\t", " ") // YAML would take the tab for indentation
	case !isJSON && strings.Contains(rest, "\u00a0"):
		rest = plainSpaces(rest)
	}
	return indent + rest
}

// encodingOf returns nil for UTF-8.
func encodingOf(data []byte) encoding.Encoding {
	if e := textfile.UTF16(data); e != nil || utf8.Valid(data) {
		return e
	}
	return charmap.Windows1252
}

// jsonAsYAML mends the JSON that yaml.v3 refuses: tabs, controls, \/ and surrogate pairs.
func jsonAsYAML(text string) string {
	const pair = len(`\ud83d\ude00`)
	text = strings.NewReplacer("\t", " ", `\\`, `\\`, `\/`, "/").Replace(escapeInJSON(text))
	var b strings.Builder
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 || i+pair > len(text) {
			return b.String() + text
		}
		var char string
		if strings.EqualFold(text[i:i+3], `\ud`) && json.Unmarshal([]byte(`"`+text[i:i+pair]+`"`), &char) == nil && utf8.RuneCountInString(char) == 1 {
			b.WriteString(text[:i] + char)
			text = text[i+pair:]
		} else {
			b.WriteString(text[:i+2])
			text = text[i+2:]
		}
	}
}

// escapeInJSON spells out what JSON allows in a string, but YAML or a terminal would not take as text.
func escapeInJSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r >= 0x7f && (unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xfeff || r == 0xfffe || r == 0xffff) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
