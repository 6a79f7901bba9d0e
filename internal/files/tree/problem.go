package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

// MaxProblems is how many problems are reported. Looking for more is a waste.
const MaxProblems = 100

// Problem is one thing that is wrong with a document.
type Problem struct {
	Line int
	// Where is the path of the value, if the cause does not make that plain.
	Where string
	Cause string
}

// Locate returns a problem with the value at a path of keys and indexes. Its line
// is that of the value, or else of the nearest thing around it that has one.
func Locate(root *Node, path []string, cause string) Problem {
	var where strings.Builder
	n, line := root, root.Line
	for _, step := range path {
		inList := n != nil && n.Kind == List
		n = n.Child(step)
		switch name := n.Name(); {
		case !inList:
			where.WriteString("." + Shorten(step))
		case name != "":
			where.WriteString("." + Shorten(name))
		default:
			where.WriteString("[" + step + "]")
		}
		if n == nil {
			continue
		}
		for c := range n.All {
			if c.Line != 0 {
				line = c.Line
				break
			}
		}
	}
	return Problem{Line: line, Where: strings.TrimPrefix(where.String(), "."), Cause: cause}
}

// Report returns an error with a line for each problem, or nil if there is none.
func Report(file string, problems []Problem) error {
	if len(problems) == 0 {
		return nil
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	problems = slices.Compact(problems)
	var lines []string
	for _, p := range problems[:min(len(problems), MaxProblems)] {
		place := file
		switch {
		case p.Line > 0 && file != "":
			place += ":" + strconv.Itoa(p.Line)
		case p.Line > 0:
			place = "line " + strconv.Itoa(p.Line)
		}
		parts := slices.DeleteFunc([]string{place, p.Where, p.Cause}, func(s string) bool { return s == "" })
		lines = append(lines, term.Line(strings.Join(parts, ": ")))
	}
	if len(problems) >= MaxProblems {
		lines = append(lines, fmt.Sprintf("stopped after %d problems", MaxProblems))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Shorten cuts a user's text to what a message may show: a short start, with no secret in it.
func Shorten(s string) string {
	const most = 80
	count := 0
	for i := range s {
		if count++; count > most {
			s = s[:i] + "…"
			break
		}
	}
	return secret.Hide(s)
}

// Quote returns a user's text for use in a message.
func Quote(s string) string { return strconv.Quote(Shorten(s)) }
