package release

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manualRow is the option's line in docs/releases.md, with its defaults, newest first.
func manualRow(t *table, o *option) string {
	var values []string
	having := map[string][]*Release{}
	for _, r := range slices.Backward(within(o.in)) {
		options := r.options(t)
		value := options[slices.IndexFunc(options, func(x Option) bool { return x.Name == o.name })].Default
		if having[value] == nil {
			values = append(values, value)
		}
		having[value] = append(having[value], r)
	}
	defaults := strings.Replace("`"+values[0]+"`", "``", "none", 1)
	for _, value := range values[1:] {
		defaults += fmt.Sprintf("; `%s` (%s)", value, manualSpan(having[value]))
	}
	return fmt.Sprintf("| `%s` | %s | %s | `%s` |\n", o.name, defaults, manualSpan(within(o.in)), o.env)
}

// manualSpan leaves ranges open, so that a new release does not change every row.
func manualSpan(some []*Release) string {
	all := All()
	missing := slices.DeleteFunc(All(), func(r *Release) bool { return slices.Contains(some, r) })
	text := Fold(some)
	switch first, last := all[0], all[len(all)-1]; {
	case len(missing) == 0:
		return "all"
	case !slices.Contains(missing, first) && !slices.Contains(missing, last):
		return "all but " + Fold(missing)
	case !slices.Contains(missing, last):
		return strings.TrimSuffix(text, "–"+last.Name) + " on"
	case slices.Equal(missing, all[len(some):]):
		return "up to " + all[len(some)-1].Name
	}
	return text
}

func TestTheManualListsEveryModelledConfigKey(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/releases.md")
	require.NoError(t, err)
	var want, got []string
	keys := configTable()
	for _, o := range keys.options {
		if o.support == modelled && o.aliasOf == nil {
			want = append(want, manualRow(keys, o))
		}
	}
	for line := range strings.Lines(strings.ReplaceAll(string(manual), "\r", "")) {
		if strings.HasPrefix(line, "| `") {
			got = append(got, line)
		}
	}
	assert.Equal(t, strings.Join(want, ""), strings.Join(got, ""))
}
