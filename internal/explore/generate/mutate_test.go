package generate

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestMutantsAreValidAndStayInTheirSpace(t *testing.T) {
	narrow := space(t, nil, "1.36.1", "azure.capacityDrops", "onAccept")
	require.NoError(t, narrow.Without("restart", "deleteInstances"))
	for _, sp := range []*Space{
		narrow, space(t, nil, "aks-1.35"), space(t, parse(t, ownCluster), "1.31.5"), space(t,
			parse(t, loaded), "1.36.1"),
	} {
		for run, parent := range draws(sp, 20) {
			for generation := range 8 {
				h, err := replay.Run(parent, replay.Options{})
				require.NoError(t, err, "%s", parent.YAML())
				src, before := Seeded(uint64(generation), run), parent.Clone()
				aim := MomentOf(h, h.End/8, src.IntN(len(parent.Pools)))
				s := sp.Mutate(src, NewPlayed(parent, h), aim, Harm(generation%4))
				require.Equal(t, before, parent.Clone(), "the parent is left alone")
				require.True(t, sp.Contains(s))
				for _, e := range s.Events {
					require.False(t, sp == narrow && e.Do == scenarios.DoRestart)
				}
				for _, f := range s.Faults {
					require.False(t, sp == narrow && f.API == scenarios.DeleteInstances)
				}
				parent = s
			}
		}
	}
}
