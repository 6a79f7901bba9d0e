package demand

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var spellings = map[string]string{
	"Grafana":        "\"Time\",\"web\"\n2026-12-01 23:55:00,1200\n2026-12-02 00:00:00,2.5\n",
	"for Excel":      "sep=;\nTime;web\n2026-12-01 23:55:00;1200\n2026-12-02 00:00:00;2,5\n",
	"unformatted":    "Time,web\n1796169300000,1200\n1796169600000,2.5\n",
	"formatted":      "Time,web\n2026-12-01 23:55:00,1.2 K\n2026-12-01 23:56:00,\n2026-12-02 00:00:00,2.50\n",
	"old Grafana":    "Series;Time;Value\nweb;2026-12-02T00:55:00+01:00;1200\nweb;2026-12-02T01:00:00+01:00;2.5\n",
	"by label":       "Value,deployment,Time,Note\n1200,web,2026-12-01 23:55,a\n2.5,web,2026-12-02 00:00,b\n",
	"newest first":   "Time\tweb\n2026-12-02 00:00\t2.5\n\n2026-12-01 23:55\t1,200.0\n",
	"month first":    "A title\n\nTime,web\n12/1/2026 11:55 PM,1200\n12/2/2026 12:00 AM,2.5\n",
	"day first":      "Time,web\n01/12/2026 23:55,1200\n02/12/2026 00:00,2.5\n",
	"day first dots": "Time;web\n01.12.2026 23:55;1200\n02.12.2026 00:00;2,5\n",
}

func TestSpellingsOfOneCurve(t *testing.T) {
	for how, text := range spellings {
		curves, err := ReadCSV(text)
		require.NoError(t, err, how)
		require.Len(t, curves, 1, how)
		got := curves[0].Name
		for _, p := range curves[0].Points {
			got += fmt.Sprint(" ", p.At.UTC().Format("01-02T15:04"), "=", p.Value)
		}
		assert.Equal(t, "web 12-01T23:55=1200 12-02T00:00=2.5", got, how)
	}
}

func TestWhatIsUnclearIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"Time,a\n01/02/2026,1\n01/03/2026,2":                  "the day or the month first",
		"Time;a\n2026-12-01 10:00;1\n2026-12-01 10:05;1,234":  "line 3: the comma in 1,234",
		"Time,a\n2026-12-01 10:00,1\nnoon,2":                  "line 3: its time",
		"Time,a\n2026-12-01 10:00,1\n2026-12-01 10:05,45%":    "line 3: a value is not a number",
		"Time,a\n2026-12-01 10:00,1\n2026-12-01 10:05,-2":     "line 3: a value is negative",
		"Time,a\n2026-12-01 10:00,1\n2026-12-01 10:05,1,5":    "line 3: it has more values",
		"Time,a\n2026-12-01 10:00,1\n2026-12-01 10:05,null\n": "two samples or more",
	} {
		_, err := ReadCSV(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestTitles(t *testing.T) {
	for title, want := range map[string]Curve{
		`kube_deployment_spec_replicas{namespace="shop", deployment="cpu"}`: {Name: "cpu", Namespace: "shop"},
		`sum(requests{resource="memory",app="db"})`:                         {Name: "db", Unit: Bytes},
		"shop/cpu-burner": {Name: "cpu-burner", Namespace: "shop"},
		"CPU requests":    {Unit: Cores},
	} {
		assert.Equal(t, want, named(title), title)
	}
}

func FuzzReadCSV(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		curves, _ := ReadCSV(text)
		for _, c := range curves {
			require.GreaterOrEqual(t, len(c.Points), 2)
			require.True(t, slices.IsSortedFunc(c.Points, func(a, b Point) int { return a.At.Compare(b.At) }))
			require.False(t, slices.ContainsFunc(c.Points, func(p Point) bool { return !(p.Value >= 0) }))
		}
	})
}
