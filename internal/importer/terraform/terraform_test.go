package terraform

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

const declarations = `
variable "open" {}
variable "sizes" { default = { a = 1, b = 2 } }
locals {
  partly = { known = 3, other = var.open }
  cycle  = local.cycle + 1
}
`

func evaluate(dir, locals, expression string) (*Configuration, error) {
	text := fmt.Sprintf("%s%s\nresource %q \"p\" {\n x = %s\n}", declarations, locals, NodePool, expression)
	return Evaluate([]File{{filepath.Join(dir, "main.tf"), text}}, nil)
}

func TestExpressions(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.tpl"), []byte("n: ${n}\nid: ${id}\n"), 0o600))
	for expression, want := range map[string]string{
		"10 * 4":                        "40",
		"local.partly.known":            "3",
		`lookup(local.partly, "no", 5)`: "5",
		`try(var.sizes.c, 7)`:           "7",
		`coalesce("", null, "b")`:       "b",
		`length(var.sizes)`:             "2",
		`sum(values(var.sizes))`:        "3",
		`one([for k, v in var.sizes : k if startswith(k, "b")])`:         "b",
		`alltrue([true, anytrue([false, endswith("ab", "b")])])`:         "true",
		`replace("a-b", "/[-]/", "")`:                                    "ab",
		`yamldecode("a: [1, 2]").a[1]`:                                   "2",
		`templatefile("${path.module}/a.tpl", { n = 2, id = var.open })`: "n: 2\nid: __unknown__id\n",

		"var.open ? 3 : 0":      "__unknown__var.open",
		"local.partly.other":    "__unknown__var.open",
		"try(var.open.max, 10)": "__unknown__var.open",
		"try(uuid(), 10)":       "__unknown__uuid()",
		"coalesce(var.open, 1)": "__unknown__var.open",
		"data.remote.state.max": "__unknown__data.remote.state",
		"local.cycle":           "__unknown__local.cycle",
		`file("missing.yaml")`:  "__unknown__file(missing.yaml)",
		"var.sizes.c":           "__unknown__",
	} {
		c, err := evaluate(dir, "", expression)
		require.NoError(t, err, expression)
		assert.Equal(t, want, c.Resources[0].Values.Get("x").Text, expression)
	}
}

func TestAVariableMayBeDeclaredAfterAResourceThatIsNotRead(t *testing.T) {
	c, err := evaluate("", `
resource "azapi_resource" "other" { type = var.late }
variable "late" { default = 7 }`, "var.late")
	require.NoError(t, err)
	assert.Equal(t, "7", c.Resources[0].Values.Get("x").Text)
}

func TestValuesThatExplodeAreRefused(t *testing.T) {
	doubling := "locals {\n a0 = \"0123456789\"\n"
	for i := range 60 {
		doubling += fmt.Sprintf("a%d = \"${local.a%d}${local.a%[2]d}\"\n", i+1, i)
	}
	_, err := evaluate("", doubling+"}", "local.a60")
	require.ErrorIs(t, err, tree.ErrLimit)
	_, err = evaluate("", "", strings.Repeat("-", 30_000)+"1")
	require.ErrorIs(t, err, tree.ErrLimit)
	_, err = evaluate("", "", "1\n count = 1000000")
	require.ErrorIs(t, err, tree.ErrLimit)
}
