package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// A field of these structs is shown to users as modelled, which it is only if some code reads it.
func TestEveryModelledSettingIsRead(t *testing.T) {
	selector, read := regexp.MustCompile(`\.([A-Z]\w*)`), map[string]bool{}
	for _, folder := range []string{"model", "internal/replay"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, folder), func(name string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			text, err := os.ReadFile(name)
			for _, match := range selector.FindAllStringSubmatch(string(text), -1) {
				read[match[1]] = true
			}
			return err
		}))
	}
	for _, table := range []reflect.Type{reflect.TypeFor[release.Flags](), reflect.TypeFor[release.Config](), reflect.TypeFor[release.Behaviors]()} {
		for _, field := range reflect.VisibleFields(table) {
			assert.True(t, field.Anonymous || read[field.Name], "no model reads %s.%s", table.Name(), field.Name)
		}
	}
}
