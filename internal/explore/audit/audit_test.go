package audit

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

const hostileName = "<b>[x](y)@team"

var (
	auditOnce sync.Once
	audited   *Audit
)

// ofTheIncident audits the cluster on the release that lost 33 VMs.
func ofTheIncident(t *testing.T) *Audit {
	auditOnce.Do(func() {
		s := cluster(t, "autoscaler.release=1.28.6")
		s.Name = hostileName
		audited, _ = Run(t.Context(), s, new(Progress))
	})
	require.NotNil(t, audited)
	return audited
}

func TestTheWorstHazardComesFirstWithItsCure(t *testing.T) {
	a := ofTheIncident(t)
	first := a.Hazards[0]
	assert.Contains(t, first.Name, "size-drift")
	assert.True(t, first.LosesVMs())
	for _, h := range a.Distinct() {
		if h.Cure != nil && h.LosesVMs() {
			assert.NotContains(t, h.Cure.Change, "a max of", "more room cures no loss of VMs: %s", h.Name)
		}
	}
	assert.True(t, a.Hazard("size-drift").Exposed())
	assert.False(t, a.Hazard("ghost-spot-nodes").Exposed(), "the cluster has no Spot pool")
	assert.Nil(t, a.Hazard("aks-starts-refused"), "it is not on AKS")
}

func TestEachScenarioShowsItsHazard(t *testing.T) {
	for _, h := range ofTheIncident(t).Distinct() {
		s, err := scenarios.Parse(h.Name, h.Scenario.YAML())
		require.NoError(t, err)
		got, history, err := trial.Once(s)
		require.NoError(t, err)
		var messages []string
		for _, trouble := range troublesOf(got, history) {
			messages = append(messages, trouble.message)
		}
		assert.Contains(t, messages, h.Message(), h.Name)
	}
}

func TestEachMishapIsAHazard(t *testing.T) {
	files, err := mishaps.ReadDir("mishaps")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.NotNil(t, ofTheIncident(t).Hazard(strings.TrimSuffix(file.Name(), ".yaml")), file.Name())
	}
}

// A scale-up in the few seconds of a failing delete removes VMs on the newest release too.
func TestANarrowWindowIsFound(t *testing.T) {
	for _, release := range []string{"1.33.5", "1.36.1"} {
		a, err := Expose(t.Context(), cluster(t, "autoscaler.release="+release, "pools.apps.max=100"), new(Progress))
		require.NoError(t, err)
		h := a.Hazard("size-drift-scale-down")
		require.True(t, h.Exposed(), release)
		assert.Contains(t, h.Message(), "a scale-up sent", release)
	}
}

func TestEachFormatHasTheAnswer(t *testing.T) {
	a := ofTheIncident(t)
	var text, markdown, junit bytes.Buffer
	a.WriteText(&text, term.Palette{})
	assert.LessOrEqual(t, strings.Count(text.String(), "\n"), 40, "one screen")
	assert.Contains(t, text.String(), a.Hazards[0].Harm())

	require.NoError(t, a.WriteMarkdown(&markdown))
	assert.Contains(t, markdown.String(), "| "+a.Hazards[0].Name+" |")
	assert.NotRegexp(t, `<b>|\[x\]\(|@team`, markdown.String())

	require.NoError(t, a.WriteJUnit(&junit))
	var suites struct {
		Cases []struct {
			Class   string    `xml:"classname,attr"`
			Failure *struct{} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(junit.Bytes(), &suites))
	require.Len(t, suites.Cases, len(a.Hazards))
	assert.Equal(t, hostileName, suites.Cases[0].Class)
	assert.Nil(t, suites.Cases[0].Failure, "only a regression fails")

	data, err := json.Marshal(a)
	require.NoError(t, err)
	var got struct {
		Hazards []struct {
			Name, Needs, Scenario string
			Exposed               bool
		}
	}
	require.NoError(t, json.Unmarshal(data, &got))
	require.Len(t, got.Hazards, len(a.Hazards))
	for _, h := range got.Hazards {
		assert.NotEmpty(t, h.Needs, h.Name)
		assert.Equal(t, h.Exposed, h.Scenario != "", h.Name)
	}
}
