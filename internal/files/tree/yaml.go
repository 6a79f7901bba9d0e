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

// YAML parses the documents of a text that are not empty, with aliases and merge keys written out.
func (p *Parser) YAML(text string) ([]*Node, error) {
	if at := overflow(text, p.Values); at >= 0 {
		return nil, &lineError{lineAt(text, at), p.tooMany()}
	}
	var documents []*Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, p.yamlError(text, err)
		}
		for _, y := range document.Content {
			n, err := p.convert(y, 0)
			if err != nil {
				return nil, err
			}
			if n.Kind != Null || n.Text != "" {
				documents = append(documents, n)
			}
		}
	}
}

// overflow returns the offset at which the text may pass a number of values, or -1. yaml.v3
// takes 160 bytes a value and has no limit, so this judges by punctuation.
func overflow(text string, limit int) int {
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
		if values > limit {
			return i
		}
	}
	return -1
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// The errors of yaml.v3 are plain text, of this form.
var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(unknown anchor '(.*)' referenced|.*)`)

// yamlError keeps the line that yaml.v3 gives, which may be where the broken block starts.
func (p *Parser) yamlError(text string, err error) *lineError {
	m := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1])
	line = max(line, 1)
	switch cause, anchor := m[2], m[3]; {
	case anchor != "": // the name may be a secret, and comes with no line
		line = lineAt(text, max(0, strings.Index(text, "*"+anchor)))
		err = errors.New("an alias has no anchor before it; put text that starts with * in quotes")
	case strings.Contains(cause, "max depth"):
		err = p.tooDeep()
	default:
		const advice = "check brackets, quotes and indentation, which takes no tabs"
		err = fmt.Errorf("invalid YAML, on this line or below: %s; %s", cause, advice)
	}
	return &lineError{line, err}
}

func (p *Parser) convert(y *yaml.Node, depth int) (*Node, *lineError) {
	if y.Kind == yaml.AliasNode {
		n, err := p.convert(y.Alias, depth)
		if err != nil { // the outermost alias is the last to come here
			const format = "this alias holds itself, or expands %w of %d keys and values or %d levels"
			err = &lineError{y.Line, fmt.Errorf(format, ErrLimit, p.Values, p.Depth)}
		}
		return n, err
	}
	if err := p.Count(len(y.Value), depth); err != nil {
		return nil, &lineError{y.Line, err}
	}
	if y.Style&yaml.TaggedStyle != 0 && (!strings.HasPrefix(y.Tag, "!!") || y.Tag == "!!binary") {
		p.note(y.Line, "a tag has no meaning here; put text that starts with ! in quotes")
	}
	n := &Node{Line: y.Line}
	switch y.Kind {
	case yaml.MappingNode:
		n.Kind = Map
		return n, p.fill(n, y, depth)
	case yaml.SequenceNode:
		n.Kind = List
		for _, content := range y.Content {
			item, err := p.convert(content, depth+1)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
	default:
		n.Text, n.Quoted = y.Value, y.Tag == "!!str"
		if y.Tag != "!!null" {
			n.Kind = Scalar
		}
	}
	return n, nil
}

// fill copies a mapping. Its own keys outrank merged ones, and earlier merges later ones.
func (p *Parser) fill(n *Node, y *yaml.Node, depth int) *lineError {
	lines := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, err := p.convert(y.Content[i], depth+1)
		if err != nil {
			return err
		}
		value, err := p.convert(y.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		value.Line = y.Content[i].Line
		switch isMerge := y.Content[i].Tag == "!!merge"; {
		case key.Kind == Map || key.Kind == List:
			p.note(value.Line, "a key must be text, not %s; is this a template that was not filled in?", key.Describe())
		case isMerge && value.Kind == List:
			merged = append(merged, value.Items...)
		case isMerge:
			merged = append(merged, value)
		default:
			p.addEntry(n, lines, key.Text, value)
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			p.note(source.Line, "<< merges mappings, not %s", source.Describe())
			continue
		}
		for _, entry := range source.Items {
			if _, ok := lines[entry.Key]; !ok {
				p.addEntry(n, lines, entry.Key, entry)
			}
		}
	}
	return nil
}
