package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

// width is the length of line beyond which a nested value is spread over several.
const width = 120

// YAML writes a Map as a document, with each item of a list on one line. A comment
// stands above the line that holds its node.
func (n *Node) YAML(comments map[*Node]string) []byte { return emit(n.block(0, comments)) }

// Flow writes a value on one line.
func (n *Node) Flow() string { return strings.TrimSuffix(string(emit(n.flow())), "\n") }

// Item writes a value as it would be typed in a list on one line, with no more quotes than that needs.
func (n *Node) Item() string {
	for c := range n.All {
		c.Quoted = false
	}
	list := (&Node{Kind: List, Items: []*Node{n}}).Flow()
	return list[1 : len(list)-1]
}

func emit(y *yaml.Node) []byte {
	var b bytes.Buffer
	e := yaml.NewEncoder(&b)
	e.SetIndent(2)
	if err := e.Encode(y); err != nil {
		panic(err) // only a malformed node fails, and a buffer takes every write
	}
	// Such a space is always in double quotes, and spelled out it cannot be taken for a plain one.
	return bytes.ReplaceAll(b.Bytes(), []byte("\u00a0"), []byte(`\_`))
}

func (n *Node) flow() *yaml.Node {
	switch n.Kind {
	case Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case Scalar:
		return scalar(n.Text, n.Quoted)
	}
	y := n.collection()
	y.Style = yaml.FlowStyle
	for _, c := range n.Items {
		if n.Kind == Map {
			y.Content = append(y.Content, scalar(c.Key, true))
		}
		y.Content = append(y.Content, c.flow())
	}
	return y
}

func (n *Node) collection() *yaml.Node {
	if n.Kind == Map {
		return &yaml.Node{Kind: yaml.MappingNode}
	}
	return &yaml.Node{Kind: yaml.SequenceNode}
}

// misread are the words that yaml.v3 leaves unquoted though some reader takes them for more than text.
var misread = []string{"<<", "=", "y", "n", "yes", "no", "on", "off"}

func scalar(text string, quoted bool) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(text, "\ufffd")}
	if quoted || isNull(text) {
		y.Tag = "!!str"
	}
	if quoted && slices.Contains(misread, strings.ToLower(text)) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}

func isNull(text string) bool { return text == "" || text == "~" || strings.EqualFold(text, "null") }

func (n *Node) block(depth int, comments map[*Node]string) *yaml.Node {
	y := n.collection()
	for _, c := range n.Items {
		var value *yaml.Node
		var notes []string
		if c.spreads(depth + 1) {
			value, notes = c.block(depth+1, comments), []string{comments[c]}
		} else {
			value = c.flow()
			for inner := range c.All {
				if note := comments[inner]; note != "" && inner != c && inner.Key != "" {
					notes = append(notes, inner.Key+": "+note)
				} else {
					notes = append(notes, note)
				}
			}
		}
		first := value
		if n.Kind == Map {
			first = scalar(c.Key, true)
			y.Content = append(y.Content, first)
		}
		first.HeadComment = comment(notes)
		y.Content = append(y.Content, value)
	}
	return y
}

// spreads reports whether a node takes a line for each of its items.
func (n *Node) spreads(depth int) bool {
	switch {
	case len(n.Items) == 0:
		return false
	case depth == 1:
		return true
	case depth == 2 && n.Key == "" && !slices.ContainsFunc(n.Items, func(c *Node) bool { return c.Kind == Map }):
		return false
	}
	return n.Kind == Map && 2*depth+len(n.Key)+len(n.Flow()) > width
}

// unreadable removes the characters, other than controls, that YAML forbids in a comment.
var unreadable = strings.NewReplacer("\ufeff", "", "\ufffe", "", "\uffff", "", "\u00a0", " ")

func comment(notes []string) string {
	var lines []string
	for _, note := range notes {
		for line := range strings.Lines(note) {
			lines = append(lines, strings.TrimSpace("# "+term.Line(unreadable.Replace(strings.TrimSpace(line)))))
		}
	}
	return strings.Join(lines, "\n")
}

// isLiteral reports whether the text is a number or a boolean, to YAML and JSON alike.
func isLiteral(text string) bool {
	return !isNull(text) && !strings.ContainsAny(text, "[{\" \t\r\n") && json.Valid([]byte(text))
}

// Requote is for values whose type is not known. It takes each scalar in n for
// a string unless it looks like a number or a boolean, however it was typed.
func (n *Node) Requote() {
	for c := range n.All {
		c.Quoted = !isLiteral(c.Text)
	}
}

// MarshalJSON writes the value with its keys in order.
func (n *Node) MarshalJSON() ([]byte, error) {
	switch n.Kind {
	case Null:
		return []byte("null"), nil
	case Scalar:
		if !n.Quoted && isLiteral(n.Text) {
			return []byte(n.Text), nil
		}
		return jsonString(n.Text)
	case List:
		return json.Marshal(append([]*Node{}, n.Items...))
	}
	var entries [][]byte
	for _, c := range n.Items {
		key, err := jsonString(c.Key)
		if err != nil {
			return nil, err
		}
		value, err := c.MarshalJSON()
		if err != nil {
			return nil, err
		}
		entries = append(entries, slices.Concat(key, []byte(":"), value))
	}
	return slices.Concat([]byte("{"), bytes.Join(entries, []byte(",")), []byte("}")), nil
}

func jsonString(text string) ([]byte, error) {
	data, err := json.Marshal(text)
	return []byte(escapeInJSON(string(data))), err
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
