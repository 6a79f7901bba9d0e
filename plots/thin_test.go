package plots

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
)

// bigDay is 5,000 nodes for 24 hours, with far more change than a real cluster sees.
func bigDay(pools, changes int) storm {
	return storm{
		name: "pool", pools: pools, nodes: 5000 / pools, duration: 24 * time.Hour, changes: changes, faults: 30,
	}
}

func TestADayOf5000NodesIsUnderOneMegabyte(t *testing.T) {
	under := func(st storm, file string) {
		data, err := st.figure().Encode(file)
		require.NoError(t, err)
		assert.Less(t, len(data), 1_000_000, "%s of %+v", file, st)
	}
	// The largest files are those that only just escape thinning.
	for _, st := range []storm{bigDay(1, 86400), bigDay(1, 2800), bigDay(3, 900), bigDay(50, 140), bigDay(50, 8640)} {
		under(st, "a.svg")
	}
	under(bigDay(50, 8640), "a.png")
}

func TestThinningLosesNoSpike(t *testing.T) {
	s, h := bigDay(1, 86400).build()
	samples := h.Pools[0].Samples
	// Spikes of one second each, an hour or more apart, of many heights.
	spikes := map[int]chart.Series{}
	for hour := 1; hour < 23; hour++ {
		at := hour*3600 + hour*37
		switch hour % 3 {
		case 0:
			spikes[at], samples[at].CurSize = chart.Believed, int32(-2-hour)
		case 1:
			spikes[at], samples[at].Capacity = chart.Capacity, samples[at].Capacity+int32(300*hour)
		case 2:
			spikes[at], samples[at].ReadyNodes = chart.Ready, int32(hour)
		}
	}
	for i := range h.Calls {
		h.Calls[i].Outcome = history.Succeeded
	}
	h.Calls[5002].Outcome = history.Hung

	data := plotted(t, Timeline(s, h, check.Judge(s, h)))
	require.True(t, data.Thinned)
	require.Less(t, len(data.Panels[0].Rows), len(samples)/10)
	for at, series := range spikes {
		want := map[chart.Series]int32{chart.Believed: samples[at].CurSize, chart.Capacity: samples[at].Capacity, chart.Ready: samples[at].ReadyNodes}
		assert.Equal(t, want[series], data.Panels[0].Value(series, at), "%s at %d", series, at)
	}
	for _, row := range data.Panels[0].Rows {
		s := samples[row.At]
		require.Equal(t, [5]int32{s.CurSize, s.Capacity, s.ReadyNodes}, row.Values, "what is kept is true")
	}
	assert.Contains(t, lane(t, data, "delete calls").Events,
		chart.Event{At: seconds(h.Calls[5002].At), Symbol: chart.Hung})
}

func TestThinningKeepsAGapInWhichNeitherSeriesIsAtAnExtreme(t *testing.T) {
	s, h := bigDay(1, 86400).build()
	samples := h.Pools[0].Samples
	for i := range samples {
		n := int32(100 + i%7*10)
		samples[i].PoolState = history.PoolState{CurSize: n, Capacity: n, ReadyNodes: n}
	}
	samples[40003].PoolState = history.PoolState{CurSize: 110, Capacity: 150, ReadyNodes: 130}

	rows := plotted(t, Timeline(s, h, check.Judge(s, h))).Panels[0].Rows
	widest := slices.MaxFunc(rows, func(a, b chart.Row) int {
		return int(a.Values[1] - a.Values[0] - b.Values[1] + b.Values[0])
	})
	assert.Equal(t, chart.Row{At: 40003, Values: [5]int32{110, 150, 130}}, widest)
}

func BenchmarkADayOf5000Nodes(b *testing.B) {
	s, h := bigDay(50, 8640).build()
	verdict := check.Judge(s, h)
	for _, file := range []string{"a.svg", "a.png"} {
		b.Run(file[2:], func(b *testing.B) {
			var data []byte
			for b.Loop() {
				var err error
				data, err = Timeline(s, h, verdict).Encode(file)
				require.NoError(b, err)
			}
			b.ReportMetric(math.Round(float64(len(data))/1000), "kB/file")
		})
	}
}
