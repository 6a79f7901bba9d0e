package klog

import (
	"bytes"
	"regexp"
	"strings"
)

// maxLine is the most that is held of one line.
const maxLine = 1 << 20

// splitLines is a bufio.SplitFunc that never gives up. It ends a line at a lone CR
// too, and between the objects or rows of a JSON array. A longer line comes in pieces.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	const near = 4096 // spares a file with one kind of end the search of a whole buffer for the others
	for from := 0; from < len(data); from += near {
		part := data[from:min(len(data), from+near+2)]
		end := len(part)
		for _, mark := range [...]string{"\n", "\r", "},{", "}, {", `],["`, `], ["`} {
			if i := bytes.Index(part[:end], []byte(mark)); i >= 0 {
				end = i
			}
		}
		if end < len(part) {
			return from + end + 1, data[:from+end], nil
		}
	}
	if len(data) >= maxLine || atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// isField reports whether a line is one of a record that is printed a value to a line.
func isField(line []byte) bool {
	value := bytes.TrimLeft(line, " \t")
	return len(value) < len(line) && bytes.HasPrefix(value, []byte(`"`)) && !bytes.HasSuffix(value, []byte("["))
}

// Every wrapper is taken off alike: no message needs its quotes, so the quoting of
// CSV and JSON, however often it was applied, goes with them.
var unwrapper = strings.NewReplacer(
	`\\n`, " ", `\n`, " ", `\r`, " ", `\t`, " ", `\u003e`, ">", `\u003E`, ">", `\u003c`, "<", `\u003C`, "<", `\u0026`, "&", `\u0022`, "",
	"&gt;", ">", "&lt;", "<", "&amp;", "&", "&quot;", "", "&#34;", "",
	// A word processor's punctuation, also as JSON writes it.
	"–", "-", `\u2013`, "-", "—", "--", `\u2014`, "--", "‘", "'", `\u2018`, "'", "’", "'", `\u2019`, "'",
	`\u201c`, "", `\u201C`, "", `\u201d`, "", `\u201D`, "", `\u00a0`, " ", `\u00A0`, " ",
	`"`, "", "“", "", "”", "", `\`, "", "│", " ", "\u00a0", " ",
)

// colour matches what stern and the like put in, also as JSON writes it.
var colour = regexp.MustCompile(`(\x1b|\\+u001[bB])\[[0-9;]*[mK]`)

func unwrap(line string) string {
	if strings.Contains(line, "\x1b") || strings.Contains(line, `\u001`) {
		line = colour.ReplaceAllString(line, "")
	}
	for i := range len(line) {
		if c := line[i]; c == '"' || c == '\\' || c == '&' || c >= 0x80 {
			return unwrapper.Replace(line)
		}
	}
	return line
}

// cutHeader splits a line at the "file.go:78] " that ends klog's header.
func cutHeader(line string) (before, message string, found bool) {
	for from := 0; ; {
		i := strings.Index(line[from:], ".go:")
		if i < 0 {
			return "", "", false
		}
		file := from + i
		from = file + len(".go:")
		if rest := strings.TrimLeft(line[from:], "0123456789"); len(rest) < len(line)-from &&
			strings.HasPrefix(rest, "]") {
			return line[:strings.LastIndexAny(line[:file], " \t")+1], strings.TrimLeft(rest[1:], " \t"), true
		}
	}
}

// findMessage looks for a message at the start of each field of a line that has no header.
func findMessage(line string) (m message, text string, ok bool) {
	const mostFields = 40
	for range mostFields {
		line = strings.TrimLeft(line, " ")
		if m, ok = parseMessage(line); ok || isStartUp(line) {
			return m, line, ok
		}
		i := strings.IndexAny(line, ",;\t :|[")
		if i < 0 {
			break
		}
		line = line[i+1:]
	}
	return message{}, "", false
}
