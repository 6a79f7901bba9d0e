// Package tree reads and writes YAML as a tree of text. It resolves encodings,
// aliases and merge keys within fixed limits, and leaves the meaning of each
// scalar to its caller, so that 1.30 is never taken for 1.3.
package tree

import (
	"slices"
	"strconv"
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

// Describe says what was found, for an error.
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return Quote(n.Text)
	case List:
		return "a list"
	case Map:
		return "a mapping"
	}
	return "nothing"
}
