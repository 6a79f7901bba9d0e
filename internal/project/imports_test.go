package project

import (
	"os"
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

// imports returns what each of our packages imports: its field Imports, or Deps for all that it
// depends on. Our own packages are named by their folders.
func imports(t *testing.T, field string) map[string][]string {
	list := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join ."+field+" \" \"}}", "./...")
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

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

// floors are the flow, from the bottom up. The table of releases is data that a scenario is checked
// against, and load reads scenarios, so each stands apart from its folder.
var floors = [][]string{
	{"./sim", "./internal/text", "./internal/files", "./internal/parallel", "./internal/proptest"},
	{"./model/autoscaler/release"},
	{"./scenarios", "./internal/files/load"},
	{"./model"},
	{"./internal/replay"},
	{"./internal/verdict"},
	{"./plots"},
	{"./internal/explore", "./internal/realcode"},
	{"./internal/importer", "./internal/report"},
	{"./simtest", "./cmd", "./examples", "./internal/project"},
}

// floorOf goes by the most specific folder.
func floorOf(pkg string) int {
	floor, longest := -1, 0
	for i, folders := range floors {
		for _, folder := range folders {
			if within(pkg, folder) && len(folder) > longest {
				floor, longest = i, len(folder)
			}
		}
	}
	return floor
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, imported := range imports(t, "Imports") {
		require.GreaterOrEqual(t, floorOf(pkg), 0, "%s has no floor", pkg)
		for _, other := range imported {
			assert.LessOrEqual(t, floorOf(other), floorOf(pkg), "%s imports %s, from a floor above it", pkg, other)
		}
	}
}

func TestPackagesKeepApart(t *testing.T) {
	const table = "./model/autoscaler/release"
	models := []string{"./model/autoscaler", "./model/azure", "./model/kube"}
	parsers := []string{"k8s.io", "github.com/hashicorp", "github.com/zclconf"}
	direct, all := imports(t, "Imports"), imports(t, "Deps")
	for _, rule := range []struct {
		imports map[string][]string
		folder  string
		mustNot []string
	}{
		// The three models meet only in model/api.
		{all, "./model/api", models},
		{all, "./model/history", append(models, "./model/api", "./scenarios")},
		{all, "./model/autoscaler", []string{"./model/azure", "./model/kube"}},
		{all, "./model/azure", []string{"./model/autoscaler", "./model/kube"}},
		{all, "./model/kube", []string{"./model/autoscaler", "./model/azure"}},
		// Verdicts and plots know the history, and no model. Only result runs a replay.
		{direct, "./internal/verdict", models},
		{all, "./internal/verdict/check", models},
		{all, "./plots", models},
		// Only import needs the parsers, so a user's tests do not build them.
		{all, "./simtest", parsers},
		{all, "./scenarios", parsers},
		{all, "./cmd/simrun", []string{"testing", "pgregory.net/rapid", "github.com/Azure", "github.com/chromedp"}},
	} {
		require.DirExists(t, root+"/"+rule.folder)
		for pkg, imported := range rule.imports {
			for _, other := range imported {
				broken := within(pkg, rule.folder) && within(other, rule.mustNot...) && other != table
				assert.False(t, broken, "%s depends on %s", pkg, other)
			}
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	folders, err := os.ReadDir(root + "/internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(folders), 12, "put a new package into the folder of its kind")
}
