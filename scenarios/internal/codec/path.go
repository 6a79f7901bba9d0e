package codec

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Set puts a value at a path in a document of type T. A Null removes what is there.
// A mapping for one of T's own sections changes only the keys that it names.
func Set[T any](c *Codec, root *tree.Node, path string, value *tree.Node) error {
	at, err := c.resolve(root, reflect.TypeFor[T](), path, value)
	switch {
	case err != nil:
		return err
	case value.Kind == tree.Null:
		at.parent.Items = slices.DeleteFunc(at.parent.Items, func(n *tree.Node) bool { return n == at.node })
	case value.Kind == tree.Map && at.parent == root && at.typ.Kind() == reflect.Struct:
		for _, entry := range value.Items {
			if err := Set[T](c, root, at.node.Key+"."+entry.Key, entry); err != nil {
				return err
			}
		}
	default:
		name := at.node.Name()
		at.node.Become(value)
		at.node.Line = value.Line
		named := slices.ContainsFunc(value.Items, func(n *tree.Node) bool { return strings.EqualFold(n.Key, "name") })
		if at.parent.Kind == tree.List && value.Kind == tree.Map && name != "" && !named {
			at.node.Add("name", tree.Text(name))
		}
	}
	return nil
}

// Reach returns the node at a path in a document of type T, or nil if full has no value there.
// Where the document leaves out a field, it is added with its value in full.
func Reach[T any](c *Codec, root *tree.Node, full *T, path string) *tree.Node {
	at, err := c.resolve(root, reflect.TypeFor[T](), path, &tree.Node{})
	values := []reflect.Value{reflect.ValueOf(full).Elem()}
	for _, step := range at.steps {
		values = append(values, child(values[len(values)-1], step))
	}
	v := values[len(values)-1]
	if err != nil || !v.IsValid() {
		if n := at.firstGrown; n != nil {
			n.Items = n.Items[:len(n.Items)-1]
		}
		return nil
	}
	n := root
	for i, step := range at.steps {
		if t := values[i].Type(); t.Kind() == reflect.Struct {
			slices.SortFunc(n.Items, func(a, b *tree.Node) int { return fieldIndex(t, a.Key) - fieldIndex(t, b.Key) })
		}
		n = n.Child(step)
	}
	if n.Kind == tree.Null {
		n.Become(c.encode(v, v))
	}
	return n
}

// child returns the field, item or entry that a step names, or the zero Value if there is none.
func child(v reflect.Value, step string) reflect.Value {
	switch v.Kind() {
	case reflect.Struct:
		v = v.Field(fieldIndex(v.Type(), step))
	case reflect.Slice:
		i, _ := strconv.Atoi(step)
		v = v.Index(i)
	case reflect.Map:
		v = v.MapIndex(reflect.ValueOf(step).Convert(v.Type().Key()))
	}
	return reflect.Indirect(v)
}

// place is where a path leads.
type place struct {
	parent, node *tree.Node
	typ          reflect.Type
	steps        []string
	// firstGrown is the outermost node that got a new last item on the way, or nil.
	firstGrown *tree.Node
}

// resolve follows a path, and adds a Null for each key that the document lacks.
// Names may hold dots, so the type at each step decides where the step ends.
func (c *Codec) resolve(root *tree.Node, t reflect.Type, path string, value *tree.Node) (place, error) {
	at := place{node: root, typ: t}
	for rest := path; rest != "" || at.parent == nil; {
		t, n := at.typ, at.node
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		r := c.rules[t]
		if r.read != nil {
			return at, fmt.Errorf("%s has no keys; give it a value as a whole",
				tree.Quote(strings.TrimSuffix(path[:len(path)-len(rest)], ".")))
		}
		if r.expand != nil && n.Kind != tree.Null {
			if err := r.expand(n); err != nil {
				return at, err
			}
		}
		kind := tree.Map
		if t.Kind() == reflect.Slice {
			kind = tree.List
		}
		if n.Kind != kind && n.Kind != tree.Null {
			return at, fmt.Errorf("an earlier change put %s in its way", n.Describe())
		}
		n.Kind = kind

		var step string
		var err error
		had := len(n.Items)
		switch t.Kind() {
		case reflect.Struct:
			step, rest = cut(rest)
			i := fieldIndex(t, step)
			if i < 0 {
				return at, fmt.Errorf("unknown key %s%s", tree.Quote(step), Choices(step, keys(t)))
			}
			step, at.typ = entry(n, keys(t)[i]), t.Field(i).Type
		case reflect.Map:
			if step, rest, err = c.mapKey(t, rest); err == nil {
				step, at.typ = entry(n, step), t.Elem()
			}
		default:
			step, rest, err = item(n, t.Elem(), rest, value.Kind == tree.Map)
			at.typ = t.Elem()
		}
		if err != nil {
			return at, err
		}
		if at.firstGrown == nil && len(n.Items) > had {
			at.firstGrown = n
		}
		at.parent, at.node, at.steps = n, n.Child(step), append(at.steps, step)
	}
	return at, nil
}

// cut returns the first key of a path, and the rest.
func cut(path string) (key, rest string) {
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i], strings.TrimPrefix(path[i:], ".")
	}
	return path, ""
}

func (c *Codec) mapKey(t reflect.Type, path string) (key, rest string, err error) {
	key = path
	if t.Elem().Kind() == reflect.Struct {
		key, rest = cut(path)
	}
	v := reflect.New(t.Key()).Elem()
	err = c.rules[t.Key()].read(tree.Text(key), v)
	return v.String(), rest, err
}

// entry returns the key as a mapping spells it, and adds it if it is not there.
func entry(n *tree.Node, key string) string {
	fold := func(s string) string { return strings.TrimLeft(strings.ReplaceAll(s, "_", "-"), "-") }
	for _, e := range n.Items {
		if strings.EqualFold(fold(e.Key), fold(key)) {
			return e.Key
		}
	}
	n.Add(key, &tree.Node{})
	return key
}

var index = regexp.MustCompile(`^(?:\[(\d+)\]|(\d+))(?:\.|$)`)

// item returns the index of the list item that a path starts with: the one with the
// longest name that fits, or else the one so numbered, or else a new one.
func item(n *tree.Node, t reflect.Type, path string, mayAdd bool) (step, rest string, err error) {
	var names []string
	longest, exact := 0, false
	for i, it := range n.Items {
		name := it.Name()
		if name == "" {
			continue
		}
		names = append(names, name)
		if len(name) > len(path) || !strings.EqualFold(path[:len(name)], name) ||
			len(name) < len(path) && path[len(name)] != '.' {
			continue
		}
		// A mapping for "a.b" is a new item, unless the item "a" has a key b.
		key, _ := cut(strings.TrimPrefix(path[len(name):], "."))
		if (len(name) > longest || len(name) == longest && !exact) && (!mayAdd || key == "" || t.Kind() == reflect.Struct && fieldIndex(t, key) >= 0) {
			step, longest, exact = strconv.Itoa(i), len(name), strings.HasPrefix(path, name)
		}
	}
	if longest > 0 {
		return step, strings.TrimPrefix(path[longest:], "."), nil
	}
	if m := index.FindStringSubmatch(path); m != nil {
		step, rest = m[1]+m[2], path[len(m[0]):]
		if mayAdd && rest == "" && step == strconv.Itoa(len(n.Items)) {
			n.Items = append(n.Items, &tree.Node{})
		}
		if n.Child(step) == nil {
			return "", "", fmt.Errorf("there is no item %s; the list has %d, counted from 0",
				tree.Shorten(step), len(n.Items))
		}
		return step, rest, nil
	}
	if !mayAdd {
		name, _ := cut(path)
		if len(names) == 0 {
			return "", "", fmt.Errorf("nothing in the list is named %s; an item without a name is reached by its index, from 0", tree.Quote(name))
		}
		return "", "", fmt.Errorf("nothing in the list is named %s%s", tree.Quote(name), Choices(name, names))
	}
	added := &tree.Node{Kind: tree.Map}
	added.Add("name", tree.Text(path))
	n.Items = append(n.Items, added)
	return strconv.Itoa(len(n.Items) - 1), "", nil
}
