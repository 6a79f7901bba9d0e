// Package codec maps Go types to documents and to a JSON Schema, led by struct tags:
//
//	yaml  the key
//	doc   its description
//	zero  refuses a typed 0 where Go's zero means "none", and says what to do instead
//
// Structs, lists, maps and pointers need nothing more. A scalar, and whatever has
// defaults or a short form, is described by a [Type].
package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

// Codec knows a set of types. Its zero value knows none.
type Codec struct{ rules map[reflect.Type]rule }

// Type says what is particular to values of T. Every field is optional.
type Type[T any] struct {
	// Default holds what a struct's absent keys mean.
	Default T
	// Required lists the keys that a struct must have, and Kept the others that are always written.
	Required func(T) []string
	Kept     []string
	// Expand rewrites another accepted spelling into the usual one, before it is read.
	Expand func(*tree.Node) error
	// Finish completes a value that was read from the node.
	Finish func(*T, *tree.Node)
	// Read and Write replace the usual way. Write may return nil to decline.
	Read  func(*tree.Node) (T, error)
	Write func(T) *tree.Node
	// Schema replaces the usual schema, which it is given.
	Schema func(Schema) Schema
}

// rule is a Type for use by reflection.
type rule struct {
	initial  reflect.Value
	required func(reflect.Value) []string
	kept     []string
	expand   func(*tree.Node) error
	finish   func(reflect.Value, *tree.Node)
	read     func(*tree.Node, reflect.Value) error
	write    func(reflect.Value) *tree.Node
	schema   func(Schema) Schema
}

// Define teaches c a type.
func Define[T any](c *Codec, t Type[T]) {
	get := func(v reflect.Value) T { value, _ := reflect.TypeAssert[T](v); return value }
	r := rule{initial: reflect.ValueOf(t.Default), kept: t.Kept, expand: t.Expand, schema: t.Schema}
	if t.Required != nil {
		r.required = func(v reflect.Value) []string { return t.Required(get(v)) }
	}
	if t.Finish != nil {
		r.finish = func(v reflect.Value, n *tree.Node) { p, _ := reflect.TypeAssert[*T](v.Addr()); t.Finish(p, n) }
	}
	if t.Read != nil {
		r.read = func(n *tree.Node, v reflect.Value) error {
			value, err := t.Read(n)
			if err == nil {
				v.Set(reflect.ValueOf(value))
			}
			return err
		}
	}
	if t.Write != nil {
		r.write = func(v reflect.Value) *tree.Node { return t.Write(get(v)) }
	}
	if c.rules == nil {
		c.rules = map[reflect.Type]rule{}
	}
	c.rules[reflect.TypeFor[T]()] = r
}

// Scalar describes a type that is written as one word. An error of parse completes
// a sentence about that word.
func Scalar[T any](parse func(string) (T, error), format func(T) string, schema Schema) Type[T] {
	return Type[T]{
		Read: func(n *tree.Node) (value T, err error) {
			if n.Kind != tree.Scalar {
				return value, fmt.Errorf("must be a single value, not %s", n.Describe())
			}
			if value, err = parse(n.Text); err != nil {
				return value, fmt.Errorf("%s %w", tree.Quote(n.Text), err)
			}
			return value, nil
		},
		Write: func(value T) *tree.Node {
			n := tree.Plain(format(value))
			n.Quoted = reflect.TypeFor[T]().Kind() == reflect.String
			return n
		},
		Schema: func(Schema) Schema { return schema },
	}
}

// Enum teaches c a type with a fixed set of values, which may be typed in any letter case.
func Enum[T ~string](c *Codec, values ...T) {
	enum(c, values, func(text string) (T, error) { return "", fmt.Errorf("is unknown%s", Choices(text, values)) })
}

// DependentEnum is [Enum] for a type whose valid values depend on another field. It keeps an
// unknown value, so that validation can suggest only those that fit.
func DependentEnum[T ~string](c *Codec, values ...T) {
	enum(c, values, func(text string) (T, error) { return T(text), nil })
}

func enum[T ~string](c *Codec, values []T, unknown func(string) (T, error)) {
	var names []string
	for _, v := range values {
		names = append(names, string(v))
	}
	parse := func(text string) (T, error) {
		for _, v := range values {
			if strings.EqualFold(string(v), strings.TrimSpace(text)) {
				return v, nil
			}
		}
		return unknown(text)
	}
	Define(c, Scalar(parse, func(v T) string { return string(v) }, Schema{Enum: names}))
}

// Choices ends an error about an unknown name: with the nearest valid one, or else with them all.
func Choices[S ~string](name string, valid []S) string {
	const most, mostWork = 24, 2_000_000
	work := 0
	for _, v := range valid {
		if work += len(v) * len(tree.Shorten(name)); work > mostWork {
			return "" // comparing them all would hold up the refusal
		}
	}
	if hint := suggest.Hint(tree.Shorten(name), valid); hint != "" || len(valid) == 0 || len(valid) > most {
		return hint
	}
	var names []string
	for _, v := range valid {
		names = append(names, tree.Shorten(string(v)))
	}
	return "; choose from " + strings.Join(names, ", ")
}

// initial returns a new value of a type, with its defaults.
func (c *Codec) initial(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	if r, ok := c.rules[t]; ok {
		v.Set(r.initial)
	}
	return v
}

// required returns the keys that a struct must have.
func (c *Codec) required(v reflect.Value) []string {
	if r := c.rules[v.Type()]; r.required != nil {
		return r.required(v)
	}
	return nil
}

var keyCache sync.Map // reflect.Type to []string

// keys returns the key of each of a struct's fields.
func keys(t reflect.Type) []string {
	cached, _ := keyCache.Load(t)
	names, ok := cached.([]string)
	if !ok {
		for i := range t.NumField() {
			names = append(names, t.Field(i).Tag.Get("yaml"))
		}
		keyCache.Store(t, names)
	}
	return names
}

// fieldIndex returns the field that a key names, in any letter case, or -1.
func fieldIndex(t reflect.Type, key string) int {
	return slices.IndexFunc(keys(t), func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(key)) })
}
