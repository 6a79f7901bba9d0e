package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
)

var awkwardNames = []string{
	"web", "节点池", `<script>alert("a&b")</script>`, "]]></metadata></svg>", "bell\a\x00\xff\ufffe\u202e\nline", "🔥🔥🔥",
	"aks-a-very-long-name-for-a-node-pool-12345678-vmss", strings.Repeat("W", 300), strings.Repeat("节", 120),
}

// assertLegible fails if a label leaves the sheet or touches another.
func assertLegible(t assert.TestingT, s *sheet.Sheet) {
	assert.NotEmpty(t, s.Labels)
	for i, a := range s.Labels {
		if a.X < 0 || a.Y < 0 || a.Right() > s.Width || a.Bottom() > s.Height {
			assert.Fail(t, "a label is cut off", "%+v on a sheet of %v by %v", a, s.Width, s.Height)
		}
		for _, b := range s.Labels[:i] {
			if a.Overlaps(b.Box) {
				assert.Fail(t, "two labels overlap", "%+v and %+v", a, b)
			}
		}
	}
}

func TestNoLabelOverlapsAnotherOrIsCutOff(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		st := storm{
			name:  rapid.SampledFrom(awkwardNames).Draw(t, "name"),
			pools: rapid.SampledFrom([]int{1, 2, 3, 4, 6, 20, 30}).Draw(t, "pools"),
			nodes: rapid.SampledFrom([]int{1, 3, 86, 5000, 100_000}).Draw(t, "nodes"),
			duration: rapid.SampledFrom([]time.Duration{
				time.Second, 50 * time.Second, 5 * time.Minute, 47 * time.Minute, 24 * time.Hour, 365 * 24 * time.Hour,
			}).Draw(t, "duration"),
			changes:  rapid.IntRange(1, 60).Draw(t, "changes"),
			faults:   rapid.IntRange(0, 12).Draw(t, "faults"),
			seed:     rapid.Uint64().Draw(t, "seed"),
			sizeless: rapid.Bool().Draw(t, "sizeless"),
		}
		format := rapid.SampledFrom([]sheet.Format{sheet.SVG, sheet.PNG, sheet.Phone}).Draw(t, "format")
		s, h := st.build()
		if rapid.Bool().Draw(t, "imported") {
			s.Imported = &scenarios.Imported{Log: &scenarios.Log{Start: time.Date(0, 11, 17, 23, 41, 7, 0, time.UTC)}}
		}
		f := Timeline(s, h, check.Judge(s, h))
		if end := seconds(st.duration); rapid.Bool().Draw(t, "windowed") {
			from := rapid.IntRange(0, end-1).Draw(t, "from")
			until := rapid.IntRange(from+1, end).Draw(t, "until")
			f.SetWindow(time.Duration(from)*time.Second, time.Duration(until)*time.Second)
		}
		assertLegible(t, f.layout.Draw(format))
	})
}

func labels(f *Figure, format sheet.Format) string {
	var all []string
	for _, l := range f.layout.Draw(format).Labels {
		all = append(all, l.Text)
	}
	return strings.Join(all, " ")
}

func TestEveryViolationHasItsWordsHoweverCrowded(t *testing.T) {
	for seed := range uint64(5) {
		f := storm{name: "p", pools: 20, nodes: 4, duration: time.Hour, changes: 400, seed: seed}.figure()
		data, written := plotted(t, f), labels(f, sheet.SVG)
		panels := data.Panels
		for _, tile := range data.Galleries[0].Tiles {
			panels = append(panels, tile.Panel)
		}
		marks := 0
		for _, p := range panels {
			for _, m := range p.Marks {
				assert.Contains(t, written, strings.ReplaceAll(m.Text, "\n", " "))
				marks++
			}
		}
		assert.Greater(t, marks, 20)
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	for _, name := range awkwardNames {
		f := storm{name: name, pools: 5, nodes: 5, duration: time.Hour, changes: 9, faults: 2}.figure()
		svg, err := f.Encode("a.SVG")
		require.NoError(t, err)

		var texts []string
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			require.NoError(t, err, "%q", name)
			switch token := token.(type) {
			case xml.StartElement:
				require.Contains(t, []string{"svg", "metadata", "g", "path", "text"}, token.Name.Local)
			case xml.CharData:
				texts = append(texts, string(token))
			}
		}
		if len(name) < 40 && !strings.HasPrefix(name, "bell") {
			assert.Contains(t, texts, name)
		}
		assert.Equal(t, strings.ToValidUTF8(name, "\ufffd"), plotted(t, f).Title)
	}
}

func TestAPNGSpellsOutWhatItsFontLacks(t *testing.T) {
	f := storm{name: "é节", pools: 1, nodes: 5, duration: time.Hour, changes: 9}.figure()
	assert.Contains(t, labels(f, sheet.PNG), "é‹U+8282›")

	data, err := f.Encode("a.png")
	require.NoError(t, err)
	img, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	assert.Equal(t, 1440, img.Bounds().Dx())
}

func TestOtherExtensionsAreRefused(t *testing.T) {
	_, err := storm{name: "p", pools: 1, nodes: 5, duration: time.Hour, changes: 9}.figure().Encode("a.pdf")
	assert.EqualError(t, err, "a.pdf: the name of a plot must end in .svg or .png")
}

func TestGeneratedRunsAreDrawnTrulyAndLegibly(t *testing.T) {
	space, err := generate.NewSpace(nil)
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		r, err := Replay(plainly).run(space.Scenario(rapid.Uint64().Draw(t, "seed"), 0))
		require.NoError(t, err)
		data := r.timeline()
		size := data.Panels[slices.IndexFunc(data.Panels, func(p chart.Panel) bool { return p.Bounds != nil })]
		for _, s := range r.Pools[r.worstFirst[0]].Samples {
			believed := size.Value(chart.Believed, seconds(s.At))
			require.True(t, believed == s.CurSize || believed == chart.Unknown && s.CurSize == -1, "believed %d in %+v",
				believed, s)
			require.Equal(t, s.Capacity, size.Value(chart.Capacity, seconds(s.At)))
			require.Equal(t, s.ReadyNodes, size.Value(chart.Ready, seconds(s.At)))
		}
		assertLegible(t, timelineFigure(data).layout.Draw(sheet.SVG))
	})
}
