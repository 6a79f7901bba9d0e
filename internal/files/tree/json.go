package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/jsonc"
)

// JSON parses a series of values, which may have comments and trailing commas. It
// ignores what follows the last, such as a shell's prompt.
func (p *Parser) JSON(text string) ([]*Node, error) {
	data := jsonc.ToJSON([]byte(text))
	w := jsonWalker{Parser: p, decoder: json.NewDecoder(bytes.NewReader(data)), data: data}
	w.decoder.UseNumber()
	var documents []*Node
	for w.decoder.More() {
		first, err := w.decoder.Token()
		if err != nil && len(documents) > 0 {
			break
		}
		var n *Node
		if err == nil {
			n, err = w.value(first, 0)
		}
		if err != nil {
			if !errors.Is(err, ErrLimit) {
				err = errors.New("invalid JSON") // the decoder's message quotes the text
			}
			return nil, &lineError{w.line(), err}
		}
		documents = append(documents, n)
	}
	return documents, nil
}

type jsonWalker struct {
	*Parser
	decoder *json.Decoder
	data    []byte
	// breaks is the number of line breaks in data[:counted].
	counted, breaks int
}

// line returns the line of the last token.
func (w *jsonWalker) line() int {
	offset := int(w.decoder.InputOffset())
	w.breaks += bytes.Count(w.data[w.counted:offset], []byte("\n"))
	w.counted = offset
	return w.breaks + 1
}

// value reads the rest of the value that starts with a token.
func (w *jsonWalker) value(first json.Token, depth int) (*Node, error) {
	n := &Node{Kind: Scalar, Line: w.line()}
	switch first {
	case json.Delim('{'):
		n.Kind = Map
	case json.Delim('['):
		n.Kind = List
	case nil:
		n.Kind, n.Text = Null, "null"
	default:
		n.Text = fmt.Sprint(first)
		_, n.Quoted = first.(string)
	}
	if err := w.Count(len(n.Text), depth); err != nil || n.Kind == Scalar || n.Kind == Null {
		return n, err
	}
	lines := map[string]int{}
	for w.decoder.More() {
		if err := w.item(n, lines, depth+1); err != nil {
			return nil, err
		}
	}
	_, err := w.decoder.Token() // the closing bracket
	return n, err
}

// item reads the next item of a List or entry of a Map.
func (w *jsonWalker) item(parent *Node, lines map[string]int, depth int) error {
	token, err := w.decoder.Token()
	key, _ := token.(string)
	line := w.line()
	if err == nil && parent.Kind == Map {
		token, err = w.decoder.Token()
	}
	if err != nil {
		return err
	}
	n, err := w.value(token, depth)
	if err != nil {
		return err
	}
	if n.Line = line; parent.Kind == Map {
		w.addEntry(parent, lines, key, n)
	} else {
		parent.Items = append(parent.Items, n)
	}
	return nil
}
