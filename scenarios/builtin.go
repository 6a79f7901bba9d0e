package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

//go:embed builtin/*.yaml
var builtins embed.FS

// Builtins returns the names of the built-in scenarios, sorted.
func Builtins() []string {
	names, _ := fs.Glob(builtins, "builtin/*.yaml") // the pattern is well formed
	for i, path := range names {
		names[i] = strings.TrimSuffix(strings.TrimPrefix(path, "builtin/"), ".yaml")
	}
	slices.Sort(names)
	return names
}

// BuiltinText returns the file of a built-in scenario, with its comments.
func BuiltinText(name string) ([]byte, error) {
	data, err := builtins.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("no built-in scenario is named %s%s", tree.Quote(name), suggest.Hint(name, Builtins()))
	}
	return data, nil
}

// Builtin returns a built-in scenario, which the caller may change.
func Builtin(name string) (*Scenario, error) {
	data, err := BuiltinText(name)
	if err != nil {
		return nil, err
	}
	return Parse(name+".yaml", data)
}
