package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// The limits on a file. They keep a refusal within 2 s and 200 MB.
const (
	MaxBytes  = 8 << 20
	maxValues = 400_000
	maxDepth  = 64
)

// ErrLimit is wrapped by the error for a file that is past a limit.
var ErrLimit = errors.New("past the limit")

var (
	errTooMany = fmt.Errorf("its keys and values, with each alias written out, are %w of %d", ErrLimit, maxValues)
	errTooDeep = fmt.Errorf("its nesting, or an alias that holds itself, is %w of %d levels", ErrLimit, maxDepth)
)

// A node is a value of YAML, JSON or Terraform, with its key if it has one. The
// methods take a nil node for one that is absent.
type node struct {
	key   string
	text  string
	items []*node
}

// bare makes one of a key's spellings: kebab, camel and snake case.
func bare(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// get returns the entry under the first of the keys that it has. They must be bare.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		for _, item := range n.all() {
			if len(item.key) >= len(key) && bare(item.key) == key {
				return item
			}
		}
	}
	return nil
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(n.text)
}

// budget counts what a file's documents, and those within its strings, have used.
type budget struct{ values, bytes int }

func (b *budget) admit(text string, depth int) error {
	if b.values, b.bytes = b.values+1, b.bytes+len(text); b.values > maxValues || b.bytes > 2*MaxBytes {
		return errTooMany
	}
	if depth > maxDepth {
		return errTooDeep
	}
	return nil
}

// syntaxError tells where a text is not valid, and quotes none of it.
type syntaxError struct {
	format string
	line   int
}

func (e *syntaxError) Error() string {
	return fmt.Sprintf("near line %d it is not valid %s", e.line, e.format)
}

func (b *budget) parseJSON(text string) (*node, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	root := &node{}
	for decoder.More() {
		n, err := b.jsonValue(decoder, 0)
		switch {
		case errors.Is(err, ErrLimit):
			return nil, err
		case err != nil && len(root.items) > 0 && n == nil: // a prompt or a remark follows
			return root, nil
		case err != nil:
			return nil, &syntaxError{"JSON", 1 + strings.Count(text[:decoder.InputOffset()], "\n")}
		}
		root.items = append(root.items, n)
	}
	return root, nil
}

// jsonValue returns a node, even with an error, once the value has begun.
func (b *budget) jsonValue(decoder *json.Decoder, depth int) (*node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	n := &node{}
	open, isOpen := token.(json.Delim)
	if token != nil && !isOpen {
		n.text = fmt.Sprint(token)
	}
	if err := b.admit(n.text, depth); err != nil || !isOpen {
		return n, err
	}
	for decoder.More() {
		var key json.Token = ""
		if open == '{' {
			if key, err = decoder.Token(); err != nil {
				return n, err
			}
		}
		item, err := b.jsonValue(decoder, depth+1)
		if err != nil {
			return n, err
		}
		item.key, n.items = fmt.Sprint(key), append(n.items, item)
	}
	_, err = decoder.Token()
	return n, err
}

var (
	yamlLine  = regexp.MustCompile(`^yaml: line (\d+)`)
	tabIndent = regexp.MustCompile(`(?m)^ *\t`)
)

func (b *budget) parseYAML(text string) (*node, error) {
	// The parser has no limit of its own, and each of these may cost it a value or two.
	marks := 0
	for _, mark := range [...]string{"\n", ",", ": ", "- ", "[", "{", "?"} {
		marks += strings.Count(text, mark)
	}
	if b.values += marks / 2; marks > maxValues || b.values > maxValues {
		return nil, errTooMany
	}
	root := &node{}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, errTooDeep
		case err != nil:
			problem := &syntaxError{"YAML", 1}
			if m := yamlLine.FindStringSubmatch(err.Error()); m != nil {
				_, _ = fmt.Sscan(m[1], &problem.line)
			}
			if tab := tabIndent.FindStringIndex(text); tab != nil {
				problem = &syntaxError{"YAML, which takes no tab for indentation", 1 + strings.Count(text[:tab[0]], "\n")}
			}
			return nil, problem
		}
		for _, y := range document.Content {
			n, err := b.yamlValue(y, 0)
			if err != nil {
				return nil, err
			}
			root.items = append(root.items, n)
		}
	}
}

func (b *budget) yamlValue(y *yaml.Node, depth int) (*node, error) {
	if err := b.admit(y.Value, depth); err != nil {
		return nil, err
	}
	if y.Kind == yaml.AliasNode {
		return b.yamlValue(y.Alias, depth+1)
	}
	n := &node{}
	if y.Tag != "!!null" {
		n.text = y.Value
	}
	var merged []*node
	for i := 0; i < len(y.Content); i++ {
		key := &yaml.Node{}
		if y.Kind == yaml.MappingNode {
			key, i = y.Content[i], i+1
		}
		item, err := b.yamlValue(y.Content[i], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Tag != "!!merge":
			item.key, n.items = key.Value, append(n.items, item)
		case y.Content[i].Kind == yaml.SequenceNode:
			for _, source := range item.items {
				merged = append(merged, source.items...)
			}
		default:
			merged = append(merged, item.items...)
		}
	}
	return withMerged(n, merged), nil
}

func withMerged(n *node, merged []*node) *node {
	if len(merged) == 0 {
		return n
	}
	has := map[string]bool{}
	for _, item := range n.items {
		has[item.key] = true
	}
	for _, item := range merged {
		if !has[item.key] {
			has[item.key], n.items = true, append(n.items, item)
		}
	}
	return n
}

// assignment matches, in this order: a comment; key=value; the start of a block; its end; a bare flag.
var assignment = regexp.MustCompile(`(?m)(?:^|\s)(?:#|//).*|([\w-]+)[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|\[[^\]\n]{0,200}\]|\{|(?:[^\s,"'{}=]|,[a-z-]+(?:\s|$))+)?|([\w-]*)[ \t"]*\{|(\})|\B(--[a-z][\w-]*)(?:\s|$)`)

// parseAssignments reads Terraform, a command line and a list of variables alike:
// as keys with values, in blocks.
func (b *budget) parseAssignments(text string) (*node, error) {
	if strings.Count(text, "=") > maxValues/4 { // each costs a search
		return nil, errTooMany
	}
	open := []*node{{}}
	for text != "" {
		m := assignment.FindStringSubmatch(text)
		if m == nil {
			break
		}
		text = text[strings.Index(text, m[0])+len(m[0]):]
		if err := b.admit(m[0], len(open)); err != nil {
			return nil, err
		}
		top, n := open[len(open)-1], &node{key: m[1] + m[3] + m[5], text: strings.Trim(m[2], `"'`)}
		switch {
		case m[4] != "":
			open = open[:max(1, len(open)-1)]
			continue
		case m[2] == "{" || n.key == m[3] && strings.HasSuffix(m[0], "{") && !strings.ContainsAny(m[0], "#/"):
			n.text, open = "", append(open, n)
		case n.key == "":
			continue
		case strings.HasPrefix(m[2], "["):
			for _, item := range strings.Split(strings.Trim(m[2], "[]"), ",") {
				n.items = append(n.items, &node{text: strings.Trim(item, `" `)})
			}
		}
		top.items = append(top.items, n)
	}
	return open[0], nil
}
