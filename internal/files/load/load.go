// Package load finds the scenarios that a command line names.
package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Stdin is the argument that stands for standard input.
const Stdin = "-"

// Source is a scenario and the argument that names it.
type Source struct {
	// Path is a file, [Stdin] or the name of a built-in.
	Path     string
	Scenario *scenarios.Scenario
	// Err is why there is no Scenario.
	Err error
}

// Scenario reads a file, standard input or a built-in. A file hides a built-in of the same name.
func Scenario(arg string, stdin io.Reader) (*scenarios.Scenario, error) {
	return open(arg, stdin, scenarios.Parse)
}

// IgnoringRelease is [Scenario] for a caller who goes on to set the release.
func IgnoringRelease(arg string, stdin io.Reader) (*scenarios.Scenario, error) {
	return open(arg, stdin, scenarios.ParseIgnoringRelease)
}

// IsBuiltin reports whether [Scenario] takes an argument for a built-in's name.
func IsBuiltin(arg string) bool {
	info, err := os.Stat(arg)
	return (err != nil || info.IsDir()) && slices.Contains(scenarios.Builtins(), arg)
}

type parser func(filename string, data []byte) (*scenarios.Scenario, error)

func open(arg string, stdin io.Reader, parse parser) (*scenarios.Scenario, error) {
	if arg == Stdin {
		return read("stdin", stdin, parse)
	}
	info, err := os.Stat(arg)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case IsBuiltin(arg):
		return scenarios.Builtin(arg)
	case missing:
		return nil, notFound(arg)
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name one scenario in it", arg)
	}
	f, err := os.Open(arg)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return read(arg, f, parse)
}

func notFound(arg string) error {
	hint := "; 'simrun list' names the built-ins"
	if near := suggest.Hint(strings.TrimSuffix(arg, filepath.Ext(arg)), scenarios.Builtins()); near != "" &&
		filepath.Base(arg) == arg {
		hint = near
	}
	return fmt.Errorf("no file or built-in scenario is named %q%s", secret.Hide(arg), hint)
}

func read(name string, r io.Reader, parse parser) (*scenarios.Scenario, error) {
	data, err := io.ReadAll(io.LimitReader(r, scenarios.MaxFileSize+1)) // Parse refuses the extra byte
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parse(name, data)
}

// All is [Each] for a caller who needs them all. The error has the problems of every file.
func All(args []string, stdin io.Reader) ([]Source, error) {
	sources := Each(args, stdin)
	var problems []error
	for _, source := range sources {
		problems = append(problems, source.Err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return sources, nil
}

// Each reads each argument as [Scenario] does, and a folder as all the YAML and
// JSON files below it. With no argument it returns the built-ins.
func Each(args []string, stdin io.Reader) []Source {
	var sources []Source
	keep := func(path string, s *scenarios.Scenario, err error) { sources = append(sources, Source{path, s, err}) }
	if len(args) == 0 {
		for _, name := range scenarios.Builtins() {
			s, err := scenarios.Builtin(name)
			keep(name, s, err)
		}
	}
	seen := map[string]bool{}
	for _, arg := range args {
		paths, err := expand(arg)
		if err != nil {
			keep(arg, nil, err)
		}
		for _, path := range paths {
			if clean := filepath.Clean(path); !seen[clean] {
				seen[clean] = true
				s, err := Scenario(path, stdin)
				keep(path, s, err)
			}
		}
	}
	return sources
}

// expand returns the scenario files below a folder, hidden ones aside, or else the argument itself.
func expand(arg string) ([]string, error) {
	if info, err := os.Stat(arg); arg == Stdin || err != nil || !info.IsDir() {
		return []string{arg}, nil
	}
	files, err := textfile.Below(arg, func(name string) bool {
		return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml, .yml or .json file", arg)
	}
	return files, err
}
