// Package tree reads and writes YAML and JSON as a tree of text. It resolves
// aliases and merge keys within limits, and leaves the meaning of each
// scalar to its caller, so that 1.30 is never taken for 1.3.
package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the shape of a node.
type Kind uint8

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value in a document.
type Node struct {
	Kind Kind
	// Quoted marks a scalar that is text even if it looks like a number.
	Quoted bool
	// Line is that of the key, or else of the value; 0 if it came from no file.
	Line int
	// Key is the node's name in the Map that holds it.
	Key string
	// Text is a scalar as it was typed. A Null has none if nothing was typed.
	Text  string
	Items []*Node
}

// Text returns a scalar that is a string.
func Text(s string) *Node { return &Node{Kind: Scalar, Quoted: true, Text: s} }

// Plain returns a scalar that is written without quotes where YAML allows that.
func Plain(s string) *Node { return &Node{Kind: Scalar, Text: s} }

// Add appends an entry to a Map.
func (n *Node) Add(key string, value *Node) {
	value.Key = key
	n.Items = append(n.Items, value)
}

// Get returns an entry of a Map, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	if i := slices.IndexFunc(n.Items, func(c *Node) bool { return c.Key == key }); i >= 0 {
		return n.Items[i]
	}
	return nil
}

// Find is [Node.Get] for keys that may be spelled in kebab, camel or snake case. It returns the
// entry under the first of the keys that n has, which must be given as [FoldKey] returns them.
func (n *Node) Find(keys ...string) *Node {
	for _, key := range keys {
		for _, item := range n.Children() {
			if len(item.Key) >= len(key) && FoldKey(item.Key) == key {
				return item
			}
		}
	}
	return nil
}

// FoldKey returns a key in lower case, with no separators between its words.
func FoldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// Children returns the items of n, which may be nil.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Value returns a scalar without the space around it, or "" if n is anything else, or nil.
func (n *Node) Value() string {
	if n == nil || n.Kind != Scalar {
		return ""
	}
	return strings.TrimSpace(n.Text)
}

// Child returns an entry of a Map, or the item of a List whose index is given, or nil.
func (n *Node) Child(step string) *Node {
	if n == nil || n.Kind != List {
		return n.Get(step)
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items) {
		return n.Items[i]
	}
	return nil
}

// Name returns the name of a list item, or "".
func (n *Node) Name() string {
	if name := n.Get("name"); name != nil && name.Kind == Scalar {
		return name.Text
	}
	return ""
}

// Become gives n the value of another node. Its key and line stay.
func (n *Node) Become(value *Node) {
	n.Kind, n.Quoted, n.Text, n.Items = value.Kind, value.Quoted, value.Text, value.Items
}

// All yields n and everything under it.
func (n *Node) All(yield func(*Node) bool) { n.walk(yield) }

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, c := range n.Items {
		if !c.walk(yield) {
			return false
		}
	}
	return true
}

// Size counts the values in n, a long text as several.
func (n *Node) Size() int {
	const bytesInValue = 32
	size := 0
	for c := range n.All {
		size += 1 + len(c.Text)/bytesInValue
	}
	return size
}

// Describe names the shape of a node, for an error. It quotes nothing: what stands in the wrong place may be a secret.
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return "a single value"
	case List:
		return "a list"
	case Map:
		return "a mapping"
	}
	return "nothing"
}
