package tree

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// The limits on a document. They keep a refusal within 2 s and 200 MB.
const (
	MaxBytes  = 4 << 20
	MaxValues = 300_000
	MaxDepth  = 32
)

// Read parses one document. It returns a nil node if nothing can be made of it,
// and a Null if it is empty.
func Read(data []byte) (*Node, []Problem) {
	if len(data) > MaxBytes {
		return nil, []Problem{{Line: 1, Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20)}}
	}
	text, problems := toText(data)
	if problems != nil {
		return nil, problems
	}
	if at := overflow(text); at >= 0 {
		return nil, []Problem{{Line: lineAt(text, at), Cause: fmt.Sprintf("the file has more than the limit of %d keys and values", MaxValues)}}
	}
	var r reader
	root := &Node{Line: 1}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, r.problems
		case err != nil:
			return nil, append(r.problems, syntaxProblem(text, err))
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null" && document.Content[0].Value == "":
		case root.Kind != Null:
			r.fail(document.Line, "a second document starts here; a file holds one scenario")
			return root, r.problems
		default:
			if root = r.convert(document.Content[0], 0); r.stopped {
				return nil, r.problems
			}
		}
	}
}

// overflow returns the offset at which the text may pass MaxValues, or -1. The parser
// takes 160 bytes a value and has no limit, so this judges by punctuation.
func overflow(text string) int {
	values, comma := 0, 2
	for i := range len(text) {
		switch text[i] {
		case ':':
			values, comma = values+1, 1
		case ',':
			values, comma = values+comma, 2
		case '?':
			values += 3
		case '[', '{', '\n':
			values++
		case '-':
			if i+1 < len(text) && text[i+1] == ' ' {
				values++
			}
		}
		if values > MaxValues {
			return i
		}
	}
	return -1
}

var (
	syntaxError   = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	tabIndent     = regexp.MustCompile(`(?m)^[ -]*\t`)
)

// syntaxProblem puts an error of yaml.v3 in a user's terms.
func syntaxProblem(text string, err error) Problem {
	p := Problem{Line: 1, Cause: err.Error()}
	if m := syntaxError.FindStringSubmatch(p.Cause); m != nil {
		p.Line, _ = strconv.Atoi(m[1])
		p.Cause = m[2]
	}
	anchor := unknownAnchor.FindStringSubmatch(p.Cause)
	tab := 0
	if at := tabIndent.FindStringIndex(text); at != nil {
		tab = lineAt(text, at[0])
	}
	switch {
	case anchor != nil:
		at := max(0, strings.Index(text, "*"+anchor[1]))
		return Problem{Line: lineAt(text, at), Cause: "an alias has no anchor before it; put text that starts with * in quotes"}
	case strings.Contains(p.Cause, "max depth"):
		return Problem{Line: max(1, p.Line), Cause: tooDeep}
	case tab > 0 && (tab <= p.Line+1 || strings.Contains(p.Cause, "tab character")):
		return Problem{Line: tab, Cause: "a tab is used for indentation; YAML takes only spaces"}
	case strings.HasPrefix(p.Cause, "did not find expected ',' or"):
		// These errors count lines from 0, and point at the start of the collection.
		p.Line++
		p.Cause += "; a bracket or comma is missing, or text needs quotes"
	case p.Cause == "did not find expected key", p.Cause == "did not find expected '-' indicator":
		p.Line++
		p.Cause += "; check the indentation and quotes from here on"
	case p.Cause == "did not find expected node content":
		p.Line++
	case strings.HasPrefix(p.Cause, "mapping values are not allowed"):
		p.Cause += `; check the indentation, and put text that holds ": " in quotes`
	}
	return Problem{Line: max(1, p.Line), Cause: "invalid YAML: " + p.Cause}
}

var tooDeep = fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth)

// reader copies a parsed document, with each alias written out.
type reader struct {
	problems      []Problem
	values, bytes int
	// alias is the line of the outermost alias that is being written out, or 0.
	alias   int
	stopped bool
}

func (r *reader) fail(line int, format string, args ...any) {
	if len(r.problems) < MaxProblems {
		r.problems = append(r.problems, Problem{Line: line, Cause: fmt.Sprintf(format, args...)})
	}
}

// admit counts a value, and reports whether the limits allow it.
func (r *reader) admit(y *yaml.Node, depth int) bool {
	r.values++
	r.bytes += len(y.Value)
	switch over := r.values > MaxValues || r.bytes > 2*MaxBytes; {
	case r.stopped:
	case !over && depth <= MaxDepth:
		return true
	case r.alias != 0:
		r.fail(r.alias, "this alias holds itself, or expands past the limits of %d keys and values and %d levels", MaxValues, MaxDepth)
	case over:
		r.fail(y.Line, "the file has more than the limit of %d keys and values", MaxValues)
	default:
		r.fail(y.Line, "%s", tooDeep)
	}
	r.stopped = true
	return false
}

func (r *reader) convert(y *yaml.Node, depth int) *Node {
	if y.Kind == yaml.AliasNode {
		if r.alias == 0 {
			r.alias = y.Line
			defer func() { r.alias = 0 }()
		}
		return r.convert(y.Alias, depth)
	}
	n := &Node{Line: y.Line}
	if !r.admit(y, depth) {
		return n
	}
	if y.Style&yaml.TaggedStyle != 0 && (!strings.HasPrefix(y.Tag, "!!") || y.Tag == "!!binary") {
		r.fail(y.Line, "a tag has no meaning here; put text that starts with ! in quotes")
	}
	switch y.Kind {
	case yaml.MappingNode:
		n.Kind = Map
		r.fill(n, y, depth)
	case yaml.SequenceNode:
		n.Kind = List
		for i := 0; i < len(y.Content) && !r.stopped; i++ {
			n.Items = append(n.Items, r.convert(y.Content[i], depth+1))
		}
	default:
		n.Text, n.Quoted = y.Value, y.Tag == "!!str"
		if y.Tag != "!!null" {
			n.Kind = Scalar
		}
	}
	return n
}

// fill copies a mapping. Its own keys outrank merged ones, and earlier merges later ones.
func (r *reader) fill(n *Node, y *yaml.Node, depth int) {
	lines := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(y.Content) && !r.stopped; i += 2 {
		key, value := r.convert(y.Content[i], depth+1), r.convert(y.Content[i+1], depth+1)
		value.Line = y.Content[i].Line
		switch first, repeated := lines[key.Text]; {
		case key.Kind == Map || key.Kind == List:
			r.fail(value.Line, "a key must be text, not %s; is this a template that was not filled in?", key.Describe())
		case y.Content[i].Tag == "!!merge" && value.Kind == List:
			merged = append(merged, value.Items...)
		case y.Content[i].Tag == "!!merge":
			merged = append(merged, value)
		case repeated:
			r.fail(value.Line, "duplicate key %s; the first is on line %d", Quote(key.Text), first)
		default:
			lines[key.Text] = value.Line
			n.Add(key.Text, value)
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			if !r.stopped {
				r.fail(source.Line, "<< merges mappings, not %s", source.Describe())
			}
			continue
		}
		for _, entry := range source.Items {
			if _, ok := lines[entry.Key]; !ok {
				lines[entry.Key] = entry.Line
				n.Items = append(n.Items, entry)
			}
		}
	}
}
