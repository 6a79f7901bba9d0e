package history

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// notInDigest are the fields that serve whoever watches or explains a run, and are nothing that it did.
var notInDigest = []string{
	".Tracing", ".Notes", ".Reached", ".Listener", ".RealCode", ".Pools[0].HourlyCost", ".Pools[0].GPUTime",
}

// changeEach sets each value under v in turn, and adds a row to each table. It calls
// changed after every change.
func changeEach(t *testing.T, path string, v reflect.Value, changed func(path string)) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			f := v.Type().Field(i)
			if f.IsExported() && !slices.Contains(notInDigest, path+"."+f.Name) {
				changeEach(t, path+"."+f.Name, v.Field(i), changed)
			}
		}
		return
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		changed(path)
		changeEach(t, path+"[0]", v.Index(0), changed)
		return
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		changed(path)
		changeEach(t, path, v.Elem(), changed)
		return
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("x")
	default:
		require.Failf(t, "no portable digest", "%s is a %s", path, v.Type())
	}
	changed(path)
}

func TestTheDigestSeesEveryField(t *testing.T) {
	var h History
	seen := map[string]bool{h.Digest(): true}
	var paths []string
	changeEach(t, "", reflect.ValueOf(&h).Elem(), func(path string) {
		digest := h.Digest()
		assert.False(t, seen[digest], "the digest does not see %s", path)
		seen[digest], paths = true, append(paths, path)
	})
	assert.Contains(t, paths, ".Pools[0].Samples[0].PoolState.CurSize")
}

func TestTheDigestTellsWhereAValueEnds(t *testing.T) {
	a := History{Faults: []Fault{{Name: "ab", Summary: "c"}}}
	b := History{Faults: []Fault{{Name: "a", Summary: "bc"}}}
	assert.NotEqual(t, a.Digest(), b.Digest())
}
