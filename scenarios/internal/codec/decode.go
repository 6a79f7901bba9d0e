package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

// Decoding is what came of reading a document.
type Decoding struct {
	Problems []tree.Problem

	codec  *Codec
	root   *tree.Node
	path   []string
	failed map[string]bool
}

// Decode reads a document into what the pointer points to, and goes on after a problem.
// It leaves the document with its keys and values in their usual spelling.
func (c *Codec) Decode(root *tree.Node, pointer any) *Decoding {
	d := &Decoding{codec: c, root: root, failed: map[string]bool{}}
	v := reflect.ValueOf(pointer).Elem()
	v.Set(c.initial(v.Type()))
	d.value(root, v)
	return d
}

// Failed reports whether the value at a path, or one that holds it, could not be read.
func (d *Decoding) Failed(path ...string) bool {
	for i := range len(path) + 1 {
		if d.failed[strings.Join(path[:i], "\x00")] {
			return true
		}
	}
	return false
}

func (d *Decoding) markFailed(key ...string) {
	d.failed[strings.Join(slices.Concat(d.path, key), "\x00")] = true
}

func (d *Decoding) full() bool { return len(d.Problems) >= tree.MaxProblems }

// report records a problem in the current value, on the line of n.
func (d *Decoding) report(n *tree.Node, format string, args ...any) {
	p := tree.Locate(d.root, d.path, fmt.Sprintf(format, args...))
	if n.Line != 0 {
		p.Line = n.Line
	}
	d.Problems = append(d.Problems, p)
}

// fail gives up on the current value.
func (d *Decoding) fail(n *tree.Node, format string, args ...any) {
	d.report(n, format, args...)
	d.markFailed()
}

func (d *Decoding) enter(step string, read func()) {
	d.path = append(d.path, step)
	read()
	d.path = d.path[:len(d.path)-1]
}

func (d *Decoding) value(n *tree.Node, v reflect.Value) {
	r := d.codec.rules[v.Type()]
	if r.expand != nil {
		if err := r.expand(n); err != nil {
			d.fail(n, "%v", err)
			return
		}
	}
	switch kind := v.Kind(); {
	case r.read != nil:
		if err := r.read(n, v); err != nil {
			d.fail(n, "%v", err)
		}
	case kind == reflect.Pointer:
		v.Set(d.codec.initial(v.Type().Elem()).Addr())
		d.value(n, v.Elem())
	case kind == reflect.Slice:
		d.list(n, v)
	case kind != reflect.Map && kind != reflect.Struct:
		panic("codec: no definition of " + v.Type().String())
	case n.Kind != tree.Map:
		d.fail(n, "must be a mapping of keys to values, not %s", n.Describe())
	case kind == reflect.Map:
		d.entries(n, v)
	default:
		d.fields(n, v)
	}
	if r.finish != nil {
		r.finish(v, n)
	}
}

func (d *Decoding) list(n *tree.Node, v reflect.Value) {
	t := v.Type().Elem()
	if n.Kind == tree.Scalar && t.Kind() != reflect.Struct {
		n.Become(&tree.Node{Kind: tree.List, Items: []*tree.Node{tree.Text(n.Text)}})
	}
	if n.Kind != tree.List {
		d.fail(n, `must be a list, with "- " before each item, not %s`, n.Describe())
		return
	}
	v.SetZero()
	for i := 0; i < len(n.Items) && !d.full(); i++ {
		v.Set(reflect.Append(v, d.codec.initial(t)))
		d.enter(strconv.Itoa(i), func() { d.value(n.Items[i], v.Index(i)) })
	}
}

func (d *Decoding) entries(n *tree.Node, v reflect.Value) {
	v.SetZero()
	for i := 0; i < len(n.Items) && !d.full(); i++ {
		entry, key := n.Items[i], reflect.New(v.Type().Key()).Elem()
		if err := d.codec.rules[key.Type()].read(tree.Text(entry.Key), key); err != nil {
			d.report(entry, "%v", err)
			continue
		}
		if entry.Key = key.String(); v.MapIndex(key).IsValid() {
			d.repeated(n, entry)
			continue
		}
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		value := d.codec.initial(v.Type().Elem())
		d.enter(entry.Key, func() { d.value(entry, value) })
		v.SetMapIndex(key, value)
	}
}

func (d *Decoding) repeated(n, entry *tree.Node) {
	d.report(entry, "duplicate key %s: it is given twice, in two spellings", tree.Quote(n.Get(entry.Key).Key))
}

func (d *Decoding) fields(n *tree.Node, v reflect.Value) {
	t := v.Type()
	// Names come first, as a problem in any field is reported under its item's name.
	for _, entry := range n.Items {
		if i := fieldIndex(t, entry.Key); i >= 0 {
			entry.Key = keys(t)[i]
		}
	}
	seen := make([]bool, t.NumField())
	for _, entry := range n.Items {
		switch i := slices.Index(keys(t), entry.Key); {
		case d.full():
			return
		case i < 0:
			d.unknown(entry, t)
		case seen[i]:
			d.repeated(n, entry)
		default:
			seen[i] = true
			d.enter(entry.Key, func() { d.field(entry, v.Field(i), t.Field(i).Tag) })
		}
	}
	for _, key := range d.codec.required(v) {
		if entry := n.Get(key); (entry == nil || entry.Kind == tree.Null) && !d.Failed(append(slices.Clip(d.path), key)...) {
			d.report(n, "%s is missing", key)
			d.markFailed(key)
		}
	}
}

func (d *Decoding) unknown(entry *tree.Node, t reflect.Type) {
	key, hint := entry.Key, Choices(entry.Key, keys(t))
	if before, _, ok := strings.Cut(strings.Replace(key, "=", ":", 1), ":"); ok {
		key, hint = before, `; a key and its value are separated by a colon and a space`
	}
	d.report(entry, "unknown key %s%s", tree.Quote(entry.Key), hint)
	// The key that was meant is not also reported as missing.
	if meant := suggest.Nearest(tree.Shorten(key), keys(t)); meant != "" {
		d.markFailed(meant)
	}
}

func (d *Decoding) field(n *tree.Node, v reflect.Value, tag reflect.StructTag) {
	if n.Kind == tree.Null {
		// A null or an empty section selects the default, but a number left blank is more likely a slip.
		if n.Text == "" && d.codec.needsValue(v.Type()) {
			d.fail(n, "has no value; give one, or leave the key out")
		}
		return
	}
	before := len(d.Problems)
	d.value(n, v)
	if advice := tag.Get("zero"); advice != "" && v.IsZero() && len(d.Problems) == before {
		d.fail(n, "must be above 0; %s", advice)
	}
}

func (c *Codec) needsValue(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return c.rules[t].read != nil && t.Kind() != reflect.Slice && t != reflect.TypeFor[string]()
}
