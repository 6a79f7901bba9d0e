package codec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Encode returns the document for what the pointer points to, without its defaults.
func (c *Codec) Encode(pointer any) *tree.Node {
	v := reflect.ValueOf(pointer).Elem()
	return c.encode(v, c.initial(v.Type()))
}

func (c *Codec) encode(v, initial reflect.Value) *tree.Node {
	if r := c.rules[v.Type()]; r.write != nil {
		if n := r.write(v); n != nil {
			return n
		}
	}
	n := &tree.Node{Kind: tree.Map}
	switch v.Kind() {
	case reflect.Pointer:
		return c.encode(v.Elem(), c.initial(v.Type().Elem()))
	case reflect.Slice:
		n.Kind, initial = tree.List, c.initial(v.Type().Elem())
		for i := range v.Len() {
			n.Items = append(n.Items, c.encode(v.Index(i), initial))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			n.Add(key.String(), c.encode(value, c.initial(value.Type())))
		}
		slices.SortFunc(n.Items, func(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) })
	case reflect.Struct:
		always := slices.Concat(c.required(v), c.rules[v.Type()].kept)
		for i, key := range keys(v.Type()) {
			if slices.Contains(always, key) || !same(v.Field(i), initial.Field(i)) {
				n.Add(key, c.encode(v.Field(i), initial.Field(i)))
			}
		}
	default:
		panic("codec: no definition of " + v.Type().String())
	}
	return n
}

func same(a, b reflect.Value) bool {
	if kind := a.Kind(); (kind == reflect.Slice || kind == reflect.Map) && a.Len()+b.Len() == 0 {
		return true
	}
	return reflect.DeepEqual(a.Interface(), b.Interface())
}
