package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBuiltinsOpen(t *testing.T) {
	require.Contains(t, Builtins(), "size-drift")
	for _, name := range Builtins() {
		t.Run(name, func(t *testing.T) {
			s, err := Builtin(name)
			require.NoError(t, err)
			assert.Equal(t, name, s.Name)
			assert.NotEmpty(t, s.About)
			assert.NotNil(t, s.Expect)
			requireRoundTrip(t, s)
			for _, v := range s.Variants {
				variant, err := s.Variant(v.Name)
				require.NoError(t, err)
				requireRoundTrip(t, variant)
			}
		})
	}
}

func TestUnknownBuiltin(t *testing.T) {
	_, err := Builtin("size-drfit")
	assert.EqualError(t, err, `no built-in scenario is named "size-drfit"; did you mean "size-drift"?`)
}

func requireRoundTrip(t require.TestingT, s *Scenario) {
	for _, text := range [][]byte{s.YAML(), s.JSON()} {
		back, err := Parse("", text)
		require.NoError(t, err, "%s", text)
		require.Equal(t, s, back, "%s", text)
	}
}
