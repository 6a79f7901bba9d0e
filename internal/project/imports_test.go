package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	root   = "../.."
	module = "github.com/azscalesim/azscalesim/"
)

// dependencies returns all that each of our packages imports, directly or not.
// Our own packages are named by their folders.
func dependencies(t *testing.T) map[string][]string {
	list := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join .Deps \" \"}}", "./...")
	list.Dir = root
	out, err := list.Output()
	require.NoError(t, err)
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		fields := strings.Fields(line)
		all[fields[0]] = fields[1:]
	}
	return all
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestImportRules(t *testing.T) {
	all := dependencies(t)
	for _, rule := range []struct {
		folder          string
		mustNot, except []string
	}{
		{"./sim", []string{"."}, nil},
		{"./model/autoscaler/release", []string{"."}, []string{"./internal/text/suggest", "./internal/text/secret"}},
		{"./model/history", []string{"."}, []string{"./sim", "./model/history"}},
		// The three models meet only in model/api. The table of releases is data, below them all.
		{"./model/api", []string{"./model/autoscaler", "./model/azure", "./model/kube"}, []string{"./model/autoscaler/release"}},
		{"./model/autoscaler", []string{"./model/azure", "./model/kube"}, nil},
		{"./model/azure", []string{"./model/autoscaler", "./model/kube"}, []string{"./model/autoscaler/release"}},
		{"./model/kube", []string{"./model/autoscaler", "./model/azure"}, []string{"./model/autoscaler/release"}},
		{"./cmd/simrun", []string{"testing", "pgregory.net/rapid", "github.com/Azure", "github.com/chromedp"}, nil},
	} {
		require.DirExists(t, root+"/"+rule.folder)
		for pkg, imports := range all {
			for _, imported := range imports {
				in := func(folder string) bool { return within(imported, folder) }
				broken := within(pkg, rule.folder) && slices.ContainsFunc(rule.mustNot, in) && !slices.ContainsFunc(rule.except, in)
				assert.False(t, broken, "%s depends on %s", pkg, imported)
			}
		}
	}
}
