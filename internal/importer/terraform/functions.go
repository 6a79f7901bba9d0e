package terraform

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// pure are those of Terraform's functions that need nothing but their arguments.
var pure = map[string]function.Function{
	"try": tryfunc.TryFunc, "can": tryfunc.CanFunc,

	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc,
	"min": stdlib.MinFunc, "pow": stdlib.PowFunc, "parseint": stdlib.ParseIntFunc,

	"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc,
	"indent": stdlib.IndentFunc, "join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc,
	"regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "jsondecode": stdlib.JSONDecodeFunc,
	"csvdecode": stdlib.CSVDecodeFunc,

	"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
	"contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"reverse": stdlib.ReverseListFunc, "setproduct": stdlib.SetProductFunc, "setunion": stdlib.SetUnionFunc,
	"setsubtract": stdlib.SetSubtractFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
	"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),

	"coalesce": variadic(coalesce), "length": variadic(length), "lookup": variadic(lookup), "one": variadic(one),
	"replace": variadic(replace), "yamldecode": variadic(yamlDecode), "sensitive": variadic(same),
	"nonsensitive": variadic(same), "sum": fold(cty.Zero, cty.Value.Add), "alltrue": fold(cty.True, cty.Value.And),
	"anytrue": fold(cty.False, cty.Value.Or), "startswith": ofTexts(strings.HasPrefix),
	"endswith": ofTexts(strings.HasSuffix), "strcontains": ofTexts(strings.Contains),
}

// orPlaceholder has a name that no configuration can spell.
const orPlaceholder = "or placeholder"

// function returns a function by its name. One that is not known gives an unknown value and
// not an error, which try would pass over. It adds to needs what it could not do without.
func (m *module) function(name string, needs *[]string) function.Function {
	if f, ok := pure[name]; ok {
		return f
	}
	switch name {
	case "jsonencode":
		return variadic(func(args []cty.Value) (cty.Value, error) {
			text, err := json.Marshal(value{args[0], *needs}.node())
			return cty.StringVal(string(text)), err
		})
	case "yamlencode":
		return variadic(func(args []cty.Value) (cty.Value, error) {
			n := value{args[0], *needs}.node()
			if len(n.Items) == 0 {
				return cty.StringVal(n.Flow() + "\n"), nil
			}
			return cty.StringVal(string(n.YAML(nil))), nil
		})
	case "file", "templatefile":
		return variadic(func(args []cty.Value) (cty.Value, error) {
			v := m.file(args)
			*needs = append(*needs, v.needs...)
			return v.Value, nil
		})
	case orPlaceholder:
		return function.New(&function.Spec{
			Params: []function.Parameter{{Type: customdecode.ExpressionClosureType}},
			Type:   function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				v, diags := customdecode.ExpressionClosureFromVal(args[0]).Value()
				if diags.HasErrors() || !v.IsKnown() {
					return cty.StringVal(placeholder(*needs)), nil
				}
				return v, nil
			},
		})
	}
	*needs = append(*needs, strings.ReplaceAll(name, "::", ".")+"()")
	return function.New(&function.Spec{
		VarParam: &anything,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
	})
}

var anything = function.Parameter{
	Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true,
}

// variadic makes a function of one or more arguments, which may be null or unknown. cty turns
// a panic over a wrong argument into an error.
func variadic(f func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything}, VarParam: &anything,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args) },
	})
}

var errNoValue = errors.New("no value")

func same(args []cty.Value) (cty.Value, error) { return args[0], nil }

func fold(start cty.Value, join func(a, b cty.Value) cty.Value) function.Function {
	return variadic(func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		result := start
		for _, v := range args[0].Elements() {
			v, err := convert.Convert(v, start.Type())
			if err != nil {
				return cty.NilVal, err
			}
			result = join(result, v)
		}
		return result, nil
	})
}

func ofTexts(test func(text, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

func one(args []cty.Value) (cty.Value, error) {
	switch {
	case !args[0].IsKnown():
		return cty.DynamicVal, nil
	case args[0].LengthInt() == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.NilVal, errNoValue
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, v := range args {
		if !v.IsNull() && !v.RawEquals(cty.StringVal("")) {
			return v, nil
		}
	}
	return cty.NilVal, errNoValue
}

func length(args []cty.Value) (cty.Value, error) {
	switch {
	case !args[0].IsKnown():
		return cty.DynamicVal, nil
	case args[0].Type() == cty.String:
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() || !args[1].IsKnown() {
		return cty.DynamicVal, nil
	}
	key, err := convert.Convert(args[1], cty.String)
	if err != nil {
		return cty.NilVal, err
	}
	if v, found := args[0].AsValueMap()[key.AsString()]; found {
		return v, nil
	}
	if len(args) < 3 {
		return cty.NilVal, errNoValue
	}
	return args[2], nil
}

func replace(args []cty.Value) (cty.Value, error) {
	if old := (value{Value: args[1]}).node().Text; len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func yamlDecode(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() {
		return cty.DynamicVal, nil
	}
	n, problems := tree.Read([]byte(args[0].AsString()))
	if len(problems) > 0 {
		return cty.NilVal, errNoValue
	}
	text, err := json.Marshal(n)
	if err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONDecode(cty.StringVal(string(text)))
}

// file is the function file, or with a second argument templatefile.
func (m *module) file(args []cty.Value) value {
	const deepest = 10
	if !args[0].IsKnown() || len(args) > 1 && !args[1].IsKnown() || m.templates == deepest {
		return unknown()
	}
	path := args[0].AsString()
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.root, path)
	}
	f, err := readFile(path)
	if err != nil {
		return unknown("file(" + unspellable.ReplaceAllString(filepath.Base(path), "_") + ")")
	}
	if len(args) == 1 {
		return value{Value: cty.StringVal(f.Text)}
	}
	template, diags := hclsyntax.ParseTemplate([]byte(f.Text), path, hcl.InitialPos)
	if diags.HasErrors() {
		m.fail("%w", problem(diags))
		return unknown()
	}
	variables := scope{}
	for name, v := range args[1].AsValueMap() {
		variables[name] = value{v, []string{name}}
	}
	m.templates++
	defer func() { m.templates-- }()
	return m.eval(template, variables)
}

var unspellable = regexp.MustCompile(`[^\w.-]`)

// readFile reads a file that the configuration names.
func readFile(path string) (File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return File{}, errors.New("not a file of text")
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.AsUTF8(f), MaxBytes))
	return File{path, string(text)}, err
}

func readModule(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	var files []File
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".tf" && !strings.HasPrefix(entry.Name(), ".") {
			f, err := readFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	return files, err
}
