// Package term prepares text for a terminal: users' words cannot steer it, and
// colour appears only where it is wanted.
package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Line returns the text with control characters, line breaks included, and bytes
// that are not UTF-8 written as Go escapes.
func Line(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// Lines is [Line] for text that may keep its line breaks and tabs.
func Lines(text string) string {
	var b strings.Builder
	for {
		i := strings.IndexAny(text, "\n\t")
		if i < 0 {
			return b.String() + Line(text)
		}
		b.WriteString(Line(text[:i]))
		b.WriteByte(text[i])
		text = text[i+1:]
	}
}

// Wrap breaks the text between words into lines of at most width columns. A
// longer word gets a line of its own.
func Wrap(text string, width int) []string {
	lines, used := []string{""}, 0
	for _, word := range strings.Fields(text) {
		switch last, needs := &lines[len(lines)-1], uniseg.StringWidth(word); {
		case *last == "":
			*last, used = word, needs
		case used+1+needs <= width:
			*last, used = *last+" "+word, used+1+needs
		default:
			lines, used = append(lines, word), needs
		}
	}
	return lines
}

// Quote returns the word as a POSIX shell needs it.
func Quote(word string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./=,:@+%", r)
	}
	if word != "" && strings.TrimLeftFunc(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Command returns the words as one line for a POSIX shell.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
