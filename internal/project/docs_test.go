//go:build unix

package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^a-z0-9 -]`)
)

func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "plots/regression/*.md"} {
		names, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			all[name] = string(text)
		}
	}
	return all
}

// Each page's simrun commands run in order, beside the example cluster's files. A line that ends
// in "# exits 1" must, and the others must succeed.
func TestTheManualsCommandsWork(t *testing.T) {
	bin := t.TempDir()
	out, err := exec.Command("go", "build", "-o", bin, root+"/cmd/simrun").CombinedOutput()
	require.NoError(t, err, "%s", out)
	ran := 0
	for name, text := range pages(t) {
		commands := commandsOf(text)
		ran += len(commands)
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(root+"/examples/cluster")))
			for _, line := range commands {
				command := exec.Command("sh", "-c", line)
				command.Dir, command.Env = dir, append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
				out, err := command.CombinedOutput()
				if exit := new(exec.ExitError); strings.HasSuffix(line, "# exits 1") {
					assert.True(t, errors.As(err, &exit) && exit.ExitCode() == 1, "%s: %v\n%s", line, err, out)
				} else {
					assert.NoError(t, err, "%s\n%s", line, out)
				}
			}
		})
	}
	assert.Positive(t, ran)
}

func commandsOf(page string) (commands []string) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", " ")) {
			line = strings.TrimSpace(strings.Replace(line, "go run ./cmd/simrun ", "simrun ", 1))
			if strings.HasPrefix(line, "simrun ") {
				commands = append(commands, line)
			}
		}
	}
	return commands
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for name, text := range all {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := name
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(name), match[1])
			}
			_, err := os.Stat(target)
			if !assert.NoError(t, err, "%s links to %s", name, match[1]) || match[2] == "" {
				continue
			}
			var slugs []string
			for _, h := range heading.FindAllStringSubmatch(all[target], -1) {
				slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			assert.Contains(t, slugs, match[2], "%s links into %s", name, target)
		}
	}
}
