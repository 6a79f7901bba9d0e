package tree

import (
	"errors"
	"fmt"
)

// ErrLimit is wrapped by the error for a text that is past a limit.
var ErrLimit = errors.New("past the limit")

// Limits bound the time and memory that a file can take, with each alias written out.
type Limits struct{ Values, Depth, Bytes int }

// Parser turns texts into trees. Its limits hold for all of them together.
type Parser struct {
	Limits
	// Problems are the flaws that did not stop it, such as a duplicate key.
	Problems []Problem
	// KeepDuplicates keeps every entry of a repeated key, and not only the first.
	KeepDuplicates bool

	values, bytes int
}

// lineError is why a text gave no tree. It quotes none of the text.
type lineError struct {
	Line  int
	Cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }

func (e *lineError) Unwrap() error { return e.Cause }

// Count charges a value of so many bytes to the limits, and returns an error if they do not allow it.
func (p *Parser) Count(bytes, depth int) error {
	p.values++
	p.bytes += bytes
	switch {
	case p.values > p.Values:
		return p.tooMany()
	case p.bytes > p.Bytes:
		return fmt.Errorf("the text of the values is %w of %d MiB", ErrLimit, p.Bytes>>20)
	case depth > p.Depth:
		return p.tooDeep()
	}
	return nil
}

func (p *Parser) tooMany() error {
	return fmt.Errorf("the keys and values are %w of %d", ErrLimit, p.Values)
}

func (p *Parser) tooDeep() error {
	return fmt.Errorf("the nesting is %w of %d levels", ErrLimit, p.Depth)
}

func (p *Parser) note(line int, format string, args ...any) {
	if len(p.Problems) < MaxProblems {
		p.Problems = append(p.Problems, Problem{Line: line, Cause: fmt.Sprintf(format, args...)})
	}
}

// addEntry adds a value to a Map. lines holds the line of each key that the Map has.
func (p *Parser) addEntry(n *Node, lines map[string]int, key string, value *Node) {
	first, repeated := lines[key]
	if repeated && !p.KeepDuplicates {
		p.note(value.Line, "duplicate key %s; the first is on line %d", Quote(key), first)
		return
	}
	lines[key] = value.Line
	n.Add(key, value)
}
