package history

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"reflect"
)

// Digest returns a hash of the values in every table. Two runs that did the same have
// the same digest, on any machine.
func (h *History) Digest() string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	tables := reflect.ValueOf(h).Elem()
	for i := range tables.NumField() {
		if f := tables.Type().Field(i); f.IsExported() && f.Tag.Get("digest") != "-" {
			writeValue(w, tables.Field(i))
		}
	}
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
		for i := range v.NumField() {
			if f := v.Field(i); f.CanInterface() { // it is exported
				writeValue(w, f)
			}
		}
	default:
		panic("history: a table holds a " + v.Type().String() + ", which has no portable digest")
	}
}

func writeNumber(w *bufio.Writer, n int64) {
	_, _ = w.Write(binary.AppendVarint(w.AvailableBuffer(), n))
}
