package tree

import "strings"

// unfence blanks the lines of a Markdown code fence that came along with a copied document.
func unfence(text string) string {
	const fence = "```"
	body := strings.TrimLeft(text, " \n")
	if _, rest, ok := strings.Cut(body, "\n"); ok && strings.HasPrefix(body, fence) {
		return text[:len(text)-len(body)] + "\n" + strings.TrimSuffix(strings.TrimRight(rest, " \n"), fence)
	}
	return text
}

// plainSpaces replaces the no-break spaces that web pages put after YAML's punctuation. Quoted text stays.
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

// tidyLine evens out white space that YAML would refuse, and blanks a // comment in JSON.
func tidyLine(line string, isJSON bool) string {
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
