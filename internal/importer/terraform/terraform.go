// Package terraform works out the AKS clusters, node pools and Helm releases that a
// Terraform configuration, plan or state holds.
//
// It runs no provider and fetches no module. A value that needs one, or a variable
// that has no value, comes out as a text that [Unknown] recognizes.
package terraform

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// The types of resource that are read.
const (
	Cluster     = "azurerm_kubernetes_cluster"
	NodePool    = "azurerm_kubernetes_cluster_node_pool"
	HelmRelease = "helm_release"
)

func isRead(resourceType string) bool {
	return resourceType == Cluster || resourceType == NodePool || resourceType == HelmRelease
}

// The limits on a configuration.
const (
	MaxBytes     = 1 << 20 // of one file
	maxDepth     = 64
	maxOperators = 20_000 // in one file; a chain of them nests too
	maxInstances = 5000   // of resources, modules and dynamic blocks together
	maxValueSize = 2 << 20
)

// Resource is one instance of a resource.
type Resource struct {
	Type, Address string
	// File is empty in a plan.
	File string
	Line int
	// Values has each argument, and each type of nested block as a list. It is itself
	// unknown if the resource's count or for_each is. A node pool's
	// kubernetes_cluster_id is the Address of its cluster, if that is among the resources.
	Values *tree.Node
}

// File is a file of the configuration.
type File struct{ Path, Text string }

// Configuration is what a root module comes to.
type Configuration struct {
	Resources []Resource
	Skipped   []Skipped
	// Secrets are the values of the variables that are sensitive, or named as if they were.
	Secrets []string
}

// Skipped tells of something that may bear on a cluster or a pool, and was not read.
type Skipped struct{ File, Text string }

// LoadOrder ranks files of variables as Terraform loads them. It loads those of the rank [Named] only if asked to.
func LoadOrder(path string) int {
	switch name := strings.TrimSuffix(filepath.Base(path), ".json"); {
	case name == "terraform.tfvars":
		return 0
	case strings.HasSuffix(name, ".auto.tfvars"):
		return 1
	}
	return Named
}

// Named is the last rank of [LoadOrder].
const Named = 2

// Evaluate works out a root module. Of the files with values for its variables, the later wins.
// It reads the local modules that it calls, and the files that its expressions name.
func Evaluate(files, variables []File) (*Configuration, error) {
	root := &module{evaluation: &evaluation{root: filepath.Dir(files[0].Path)}, inputs: map[string]value{}}
	for _, f := range variables {
		if err := root.readInputs(f); err != nil {
			return nil, err
		}
	}
	if err := root.parse(files); err != nil {
		return nil, err
	}

	root.expand()
	root.noteInputsNotGiven(files[0], variables)
	return &root.Configuration, root.err
}

// noteInputsNotGiven tells of values beside the configuration that would replace its defaults.
func (m *module) noteInputsNotGiven(first File, given []File) {
	entries, _ := os.ReadDir(m.dir) // the files may have come from elsewhere
	for _, entry := range entries {
		name := entry.Name()
		isGiven := slices.ContainsFunc(given, func(f File) bool { return filepath.Base(f.Path) == name })
		if LoadOrder(name) < Named && !isGiven && filepath.Ext(first.Path) == ".tf" {
			m.Skipped = append(m.Skipped,
				Skipped{first.Path, name + " is left out, though Terraform would load it; give the folder"})
		}
	}
}

func (m *module) readInputs(f File) error {
	var body hcl.Body
	if strings.HasPrefix(strings.TrimSpace(f.Text), "{") {
		// hcl's parser has no limits of its own.
		limited := tree.Parser{Limits: tree.Limits{Values: MaxBytes, Depth: maxDepth, Bytes: MaxBytes}}
		if _, err := limited.JSON(f.Text); err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		file, diags := hcljson.Parse([]byte(f.Text), f.Path)
		if diags.HasErrors() {
			return problem(diags)
		}
		body = file.Body
	} else {
		var err error
		if body, err = parse(f); err != nil {
			return err
		}
	}
	attributes, diags := body.JustAttributes()
	if diags.HasErrors() {
		return problem(diags)
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		v, diags := attributes[name].Expr.Value(nil)
		if diags.HasErrors() {
			return problem(diags)
		}
		m.inputs[name] = value{Value: v}
	}
	return nil
}

func parse(f File) (*hclsyntax.Body, error) {
	if len(f.Text) > MaxBytes {
		return nil, fmt.Errorf("%s: its size is %w of %d MiB for Terraform", f.Path, tree.ErrLimit, MaxBytes>>20)
	}
	// The parser has no limit of its own on how deep it goes.
	source := []byte(f.Text + "\n")
	tokens, _ := hclsyntax.LexConfig(source, f.Path, hcl.InitialPos)
	depth, operators := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenMinus, hclsyntax.TokenBang, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenTemplateControl:
			operators++
		}
		if operators > maxOperators {
			return nil, fmt.Errorf("%s: its operators are %w of %d", f.Path, tree.ErrLimit, maxOperators)
		}
		if depth > maxDepth {
			return nil, fmt.Errorf("%s: the nesting is %w of %d levels", f.Path, tree.ErrLimit, maxDepth)
		}
	}
	file, diags := hclsyntax.ParseConfig(source, f.Path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, problem(diags)
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return body, nil
}

// problem leaves out a diagnostic's detail, which may quote a secret.
func problem(diags hcl.Diagnostics) error {
	d := diags[0]
	cause, _, _ := strings.Cut(d.Summary, `"`)
	if cause = "invalid Terraform: " + strings.ToLower(strings.TrimSpace(cause)); d.Subject == nil {
		return errors.New(cause)
	}
	return fmt.Errorf("%s: line %d: %s", d.Subject.Filename, d.Subject.Start.Line, cause)
}

// value is the result of an expression, and what any unknown part of it waits for.
type value struct {
	cty.Value
	needs []string
}

func unknown(needs ...string) value { return value{cty.DynamicVal, needs} }

// The text that stands for an unknown value passes through YAML as a plain word.
const unknownPrefix = "__unknown__"

var unknownText = regexp.MustCompile(unknownPrefix + `([\w.+()-]*)`)

func placeholder(needs []string) string {
	const most = 5
	return unknownPrefix + strings.Join(needs[:min(len(needs), most)], "+")
}

// Unknown reports whether a text stands for, or holds, a value that could not be worked
// out. It returns what that needs, such as var.size, as far as that can be told.
func Unknown(text string) (needs []string, is bool) {
	m := unknownText.FindStringSubmatch(text)
	if m == nil {
		return nil, false
	}
	return strings.FieldsFunc(m[1], func(r rune) bool { return r == '+' }), true
}

// node turns a value into a tree.
func (v value) node() *tree.Node {
	switch {
	case !v.IsKnown():
		return tree.Text(placeholder(v.needs))
	case v.IsNull():
		return &tree.Node{}
	case v.Type() == cty.String:
		return tree.Text(v.AsString())
	case v.Type() == cty.Bool:
		return tree.Plain(fmt.Sprint(v.True()))
	case v.Type() == cty.Number:
		f, _ := v.AsBigFloat().Float64()
		return tree.Plain(prose.Number(f))
	}
	n := &tree.Node{Kind: tree.List}
	if v.Type().IsObjectType() || v.Type().IsMapType() {
		n.Kind = tree.Map
	}
	for key, element := range v.Elements() {
		if item := (value{element, v.needs}).node(); n.Kind == tree.Map {
			n.Add(key.AsString(), item)
		} else {
			n.Items = append(n.Items, item)
		}
	}
	return n
}

// fits reports whether a value is small enough to build on. Each local can double the one before.
func fits(v cty.Value) bool {
	const overhead = 16
	size := 0
	_ = cty.Walk(v, func(_ cty.Path, part cty.Value) (bool, error) {
		if size += overhead; part.IsKnown() && !part.IsNull() && part.Type() == cty.String {
			size += len(part.AsString())
		}
		return size <= maxValueSize, nil
	})
	return size <= maxValueSize
}
