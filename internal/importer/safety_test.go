package importer

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	password = "CANARY~secret.value"
	guid     = "ca9a4711-1111-4222-8333-444455556666"
)

var canary = regexp.MustCompile(`(?i)canary|ca9a4711|444455556666`)

// shown returns all that a user would see of an import.
func shown(name string, texts ...string) string {
	var im Importer
	for _, text := range texts {
		if err := im.Add(name, strings.NewReader(text)); err != nil {
			return err.Error()
		}
	}
	r, err := im.Scenario(onRelease("1.31")...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(string(r.YAML), string(r.Scenario.JSON()), r.Warnings, r.Report)
}

func samples(t testing.TB) (texts []string) {
	paths, err := filepath.Glob("testdata/[cfl]*/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		texts = append(texts, string(data))
	}
	return texts
}

func TestNoCanaryIsShown(t *testing.T) {
	all := samples(t)
	assert.Regexp(t, canary, strings.Join(all, ""))
	together := slices.DeleteFunc(slices.Clone(all), func(text string) bool {
		return strings.Contains(text, "in-memory")
	})
	assert.NotRegexp(t, canary, shown(guid+".txt", together...))
	for _, text := range all {
		assert.NotRegexp(t, canary, shown(guid+".txt", text))
	}
	for _, text := range []string{
		"kind: Pod\nkey: *" + password,
		"kind: Pod\n" + password + ": [",
		`{"aadClientSecret": ` + password + "}",
		"azureClientSecret: canary-pool\nautoscalingGroups: [{name: my-CANARY-pool, minSize: 3, maxSize: 1}]",
		"priorities: {10: ['(" + password + "']}",
	} {
		assert.NotRegexp(t, canary, shown("file", text))
	}
}

// Each word of each sample becomes a canary in turn, be it a key, a value or a name.
func TestNoCanaryIsShownFromAnyPlace(t *testing.T) {
	for i, text := range samples(t) {
		places := regexp.MustCompile(`[A-Za-z0-9][\w.-]*`).FindAllStringIndex(text, -1)
		tries := 60
		if strings.Contains(text, ".go:") || !utf8.ValidString(text) {
			tries = 6 // a log, packed or not, is fitted, which takes far longer
		}
		if os.Getenv("IMPORT_ALL") != "" {
			tries *= 20
		}
		stride := len(places)/tries | 1 // odd, so that both canaries are planted
		for j := i % stride; j < len(places); j += stride {
			planted := text[:places[j][0]] + []string{password, guid}[j%2] + text[places[j][1]:]
			require.NotRegexp(t, canary, shown("file", planted), planted)
		}
	}
}

type repeated string

func (r repeated) Read(p []byte) (n int, err error) {
	for len(p)-n >= len(r) {
		n += copy(p[n:], r)
	}
	if n == 0 {
		n = copy(p, r)
	}
	return n, nil
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	packed := []byte("x")
	for range maxPacking + 1 {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write(packed)
		require.NoError(t, w.Close())
		packed = out.Bytes()
	}
	for name, file := range map[string]io.Reader{
		"an alias bomb":              strings.NewReader(bomb),
		"an alias that holds itself": strings.NewReader("a: &a [*a]"),
		"deep JSON":                  strings.NewReader(strings.Repeat("[", 100_000)),
		"deep YAML":                  strings.NewReader("a: " + strings.Repeat("[", 20_000)),
		"deep Terraform":             strings.NewReader("locals {\n" + strings.Repeat("b {\n", 100)),
		"many values":                strings.NewReader("a: [" + strings.Repeat("1,", 500_000) + "]"),
		"a text with no end":         io.MultiReader(strings.NewReader("a: "), repeated("b")),
		"gzip within gzip":           bytes.NewReader(packed),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		var im Importer
		assert.ErrorIs(t, cmp.Or(im.Add("file", file), im.finishFiles()), config.ErrLimit, name)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(200<<20), name)
	}
}

func TestLongLogsAndLongLines(t *testing.T) {
	log := read(t, "logs", "plain.log")
	half := strings.Index(log, "I1101 14:36:00")
	var im Importer
	require.NoError(t, im.Add("log", io.MultiReader(
		strings.NewReader(log[:half]),
		io.LimitReader(repeated("x"), 5<<20), strings.NewReader("\n"),
		io.LimitReader(repeated("I1101 14:35:59.000000 1 azure_scale_set.go:1] VMSS: aks-gpupool-29545764-vmss, returning in-memory size: 6\n"), 10<<20),
		strings.NewReader("\n"+log[half:]),
	)))
	assert.Less(t, len(im.log.Remarks), 200)
	r, err := im.Scenario()
	require.NoError(t, err)
	assert.Equal(t, []string{"7>5"}, puts(t, r.Scenario))
}

func TestACutArchiveGivesItsStart(t *testing.T) {
	whole := read(t, "logs", "plain.log.gz")
	assert.Contains(t, importTexts(t, nil, whole[:len(whole)-30]).Warnings,
		"file1: only its start could be read: unexpected EOF")
}

func TestBadFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                             "file: it is empty",
		"kind: Deployment\nspec:\n\tx: 1": "file: line 3: invalid YAML",
		"{\n\"name\": \"a\",\n\"count\" ": "file: line 3: invalid JSON",
		"dear colleague":                  "file: it has no Deployment",
		"I1101 14:35:40.211471 1 kubelet.go:7] hello": "file: it has no line of a cluster-autoscaler's log",
	} {
		assert.Contains(t, shown("file", text), want)
	}
}

// Whatever a file holds, it is refused or gives a scenario that opens and runs.
func FuzzImport(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var im Importer
		if im.Add("file", strings.NewReader(text)) != nil {
			return
		}
		// A slip in one date makes a log of weeks, which would take up the fuzzer's time.
		if all := im.log.Remarks; len(all) > 0 && (all[len(all)-1].At-all[0].At).Hours() > 2 {
			return
		}
		r, err := im.Scenario(onRelease("1.31")...)
		if err != nil && !im.hasLog {
			return
		}
		require.NoError(t, err)
		s, err := scenarios.Parse("imported", r.YAML)
		require.NoError(t, err)
		_, err = replay.Run(s, replay.Options{})
		require.NoError(t, err)
	})
}
