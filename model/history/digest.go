package history

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"reflect"
	"sync"
)

// Digest returns a hash of the values in every table. Two runs that did the same have
// the same digest, on any machine.
func (h *History) Digest() string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	writeValue(w, reflect.ValueOf(h).Elem())
	_ = w.Flush() // a hash takes all that it is given
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// writeValue holds no more than one number at a time, since a history can be large.
func writeValue(w *bufio.Writer, v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		writeNumber(w, v.Int())
	case v.CanUint():
		writeNumber(w, int64(v.Uint()))
	case kind == reflect.Bool && v.Bool():
		writeNumber(w, 1)
	case kind == reflect.Bool:
		writeNumber(w, 0)
	case kind == reflect.String:
		writeNumber(w, int64(v.Len()))
		_, _ = w.WriteString(v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		writeNumber(w, int64(v.Len()))
		for i := range v.Len() {
			writeValue(w, v.Index(i))
		}
	case kind == reflect.Pointer && v.IsNil():
		writeNumber(w, 0)
	case kind == reflect.Pointer:
		writeNumber(w, 1)
		writeValue(w, v.Elem())
	case kind == reflect.Struct:
		for _, i := range digested(v.Type()) {
			writeValue(w, v.Field(i))
		}
	default:
		panic("history: a table holds a " + v.Type().String() + ", which has no portable digest")
	}
}

func writeNumber(w *bufio.Writer, n int64) {
	_, _ = w.Write(binary.AppendVarint(w.AvailableBuffer(), n))
}

// digestedFields keeps the answers of digested, since a table has many rows of one type.
var digestedFields sync.Map

// digested returns the indexes of a struct's fields that are exported, and not tagged `digest:"-"`.
func digested(t reflect.Type) (fields []int) {
	if known, ok := digestedFields.Load(t); ok {
		return known.([]int)
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() && f.Tag.Get("digest") != "-" {
			fields = append(fields, i)
		}
	}
	digestedFields.Store(t, fields)
	return fields
}
