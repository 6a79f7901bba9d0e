package project

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "add what is newly exported to api/exported.txt")

// What is exported outside an internal folder has to keep working for good, so
// the list can only grow.
func TestNothingExportedIsRemovedOrChanged(t *testing.T) {
	file := filepath.Join(root, "api", "exported.txt")
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	promised, now := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), exported(t)
	for _, line := range promised {
		assert.True(t, slices.Contains(now, line), "removed or changed: %s", line)
	}
	if *update && !t.Failed() {
		require.NoError(t, os.WriteFile(file, []byte(strings.Join(now, "\n")+"\n"), 0o644))
		return
	}
	for _, line := range now {
		assert.True(t, slices.Contains(promised, line), "not listed; unexport it, or run this test with -update: %s", line)
	}
}

// exported returns a line for each exported name of each public package.
func exported(t *testing.T) []string {
	var lines []string
	for pkg := range dependencies(t) {
		if strings.Contains(pkg+"/", "/internal/") {
			continue
		}
		files, err := filepath.Glob(filepath.Join(root, pkg, "*.go"))
		require.NoError(t, err)
		for _, name := range files {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			if strings.HasSuffix(name, "_test.go") || file.Name.Name == "main" || !ast.FileExports(file) {
				continue
			}
			for _, decl := range file.Decls {
				for _, line := range describe(decl) {
					lines = append(lines, strings.TrimPrefix(pkg, "./")+": "+line)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(decl ast.Decl) (lines []string) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return []string{"func " + d.Name.Name + signature(d.Type)}
		}
		if receiver := types.ExprString(d.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return []string{"func (" + receiver + ") " + d.Name.Name + signature(d.Type)}
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				lines = append(lines, describeType(s)...)
			case *ast.ValueSpec:
				for _, name := range s.Names {
					lines = append(lines, d.Tok.String()+" "+name.Name)
				}
			}
		}
	}
	return lines
}

func describeType(s *ast.TypeSpec) (lines []string) {
	fields, ok := s.Type.(*ast.StructType)
	if !ok {
		// An interface is one line, since a new method would break those who implement it.
		return []string{"type " + s.Name.Name + " " + types.ExprString(s.Type)}
	}
	lines = []string{"type " + s.Name.Name + " struct"}
	for _, field := range fields.Fields.List {
		if len(field.Names) == 0 {
			lines = append(lines, "field "+s.Name.Name+"."+types.ExprString(field.Type))
		}
		for _, name := range field.Names {
			lines = append(lines, "field "+s.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
		}
	}
	return lines
}

// signature leaves out the parameters' names, which are no part of the promise.
func signature(f *ast.FuncType) string {
	list := func(fields *ast.FieldList) string {
		var all []string
		for _, field := range fields.List {
			all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	if f.Results == nil {
		return list(f.Params)
	}
	return list(f.Params) + " " + list(f.Results)
}
