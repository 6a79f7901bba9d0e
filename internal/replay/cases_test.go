package replay_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A loopCase is a file in testdata/cases: a scenario that shows one rule of the autoscaler, as
// read from upstream's source. Its lines that start with "#>" are YAML for the exported fields.
type loopCase struct {
	// Reaches names the branches of the model that the case is about. The run must take them.
	Reaches []string `yaml:"reaches"`
	// DependsOn names flags, config keys and behaviours. With any one flipped, the story must change.
	DependsOn []string `yaml:"dependsOn"`
	// Story is what the autoscaler does.
	Story []string `yaml:"story"`
	// Reads, if given, is how many requests for information it sends to Azure.
	Reads *int `yaml:"reads"`

	name     string
	scenario *scenarios.Scenario
}

func readCase(t *testing.T, name string) loopCase {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "cases", name+".yaml"))
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(string(text), "# "), "%s must open with the rule that it shows", name)
	var wants strings.Builder
	for line := range strings.Lines(string(text)) {
		if want, ok := strings.CutPrefix(line, "#>"); ok {
			wants.WriteString(want)
		}
	}
	c := loopCase{name: name}
	decoder := yaml.NewDecoder(strings.NewReader(wants.String()))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&c), name)
	c.scenario, err = scenarios.Parse(name, text)
	require.NoError(t, err)
	return c
}

func allCases(t *testing.T) []loopCase {
	files, err := fs.Glob(os.DirFS("testdata/cases"), "*/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	cases := make([]loopCase, len(files))
	for i, file := range files {
		cases[i] = readCase(t, strings.TrimSuffix(file, ".yaml"))
	}
	return cases
}

func TestCases(t *testing.T) {
	settings := modelledSettings()
	for _, c := range allCases(t) {
		t.Run(c.name, func(t *testing.T) {
			h := replayOf(t, c.scenario).History
			require.Equal(t, c.Story, story(h))
			if c.Reads != nil {
				require.Equal(t, *c.Reads, reads(h))
			}
			assert.NotEmpty(t, c.Reaches, "name the branch that the case is about; it takes %q", h.Reached.Names())
			assert.Subset(t, h.Reached.Names(), c.Reaches, "the run misses a branch that the case is about")
			for _, name := range c.DependsOn {
				require.Contains(t, settings, name)
				assert.True(t, c.notices(t, settings[name]), "the case still passes when %s is flipped", name)
			}
		})
	}
}

// Users are told that these are modelled. TestCases holds each case to what it says it depends on, so
// a setting that nothing reads fails there or here.
func TestEveryModelledSettingHasACase(t *testing.T) {
	unproven := modelledSettings()
	for _, c := range allCases(t) {
		for _, name := range c.DependsOn {
			delete(unproven, name)
		}
	}
	assert.Empty(t, slices.Sorted(maps.Keys(unproven)), "no file in testdata/cases has these under dependsOn")
}

// notices reports whether the case fails once the settings are edited.
func (c loopCase) notices(t *testing.T, edit func(*release.Settings)) bool {
	h, err := replay.Run(c.scenario, replay.Options{Edit: edit})
	require.NoError(t, err)
	return !slices.Equal(c.Story, story(h)) || c.Reads != nil && *c.Reads != reads(h)
}

// modelledSettings returns how to flip each flag, config key and behaviour. It leaves out the
// behaviours of the scale-set provider and of the client, which their own packages flip.
func modelledSettings() map[string]func(*release.Settings) {
	flips := map[string]func(*release.Settings){}
	for _, b := range release.AllBehaviors() {
		if b.Part != release.ProviderPart && b.Part != release.ClientPart {
			flips[b.Name] = b.Flip
		}
	}
	for part, nameTag := range map[string]string{"Flags": "flag", "Config": "key"} {
		table, _ := reflect.TypeFor[release.Settings]().FieldByName(part)
		for _, f := range reflect.VisibleFields(table.Type) {
			in := func(s *release.Settings) reflect.Value {
				return reflect.ValueOf(s).Elem().FieldByName(part).FieldByIndex(f.Index)
			}
			flips[f.Tag.Get(nameTag)] = func(s *release.Settings) {
				r, _ := release.Lookup(s.Release)
				flip(in(s), in(r.Defaults()))
			}
		}
	}
	return flips
}

// flip puts a value back to its default. If it is there, a switch is turned over and a number doubled.
func flip(value, byDefault reflect.Value) {
	switch {
	case !reflect.DeepEqual(value.Interface(), byDefault.Interface()):
		value.Set(byDefault)
	case value.Kind() == reflect.Bool:
		value.SetBool(!value.Bool())
	case value.CanInt():
		value.SetInt(2 * value.Int())
	}
}

func reads(h *history.History) int {
	return h.Reads.ListScaleSets + h.Reads.GetScaleSet + h.Reads.ListVMs + h.Reads.Polls
}

// story lists the autoscaler's writes, backoffs, exits and first DecreaseTargetSize,
// in order and to the second.
func story(h *history.History) []string {
	bySeq := map[int32]string{}
	note := func(e history.Entry, what string) {
		if len(h.Pools) > 1 && e.Pool != history.NoPool {
			what = h.Pools[e.Pool].Name + " " + what
		}
		bySeq[e.Seq] = fmt.Sprint(e.At.Truncate(time.Second), " ", what)
	}
	for _, c := range (run{h}).puts() {
		note(c.Entry, fmt.Sprint("put ", c.Capacity))
	}
	for _, c := range (run{h}).deletes() {
		note(c.Entry, fmt.Sprint("delete ", len(c.IDs)))
	}
	for _, c := range h.Calls {
		if c.API == history.Deallocate || c.API == history.Start {
			note(c.Entry, fmt.Sprint(c.API, " ", c.IDs))
		}
	}
	for _, b := range h.Backoffs {
		note(b.Entry, fmt.Sprint("backoff to ", b.Until.Truncate(time.Second)))
	}
	for _, e := range h.Exits {
		note(e.Entry, "exit")
	}
	if decreases := (run{h}).decisions(history.DecreaseTarget); len(decreases) > 0 {
		note(decreases[0].Entry, "decrease")
	}
	lines, last, repeats := []string{}, "", 0
	for _, seq := range slices.Sorted(maps.Keys(bySeq)) {
		if line := bySeq[seq]; line == last {
			repeats++
			lines[len(lines)-1] = fmt.Sprintf("%s ×%d", line, repeats)
		} else {
			lines, last, repeats = append(lines, line), line, 1
		}
	}
	return lines
}
