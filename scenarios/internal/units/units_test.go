package units

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func check[T any](t *testing.T, parse func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		got, err := parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range bad {
		_, err := parse(text)
		assert.Error(t, err, text)
	}
}

func TestParse(t *testing.T) {
	check(t, ParseInt, map[string]int32{"010": 10, "+3": 3, "-3": -3, "2.0": 2, "1e3": 1000, "1_000": 1000, " 4 ": 4},
		"", "2.7", "0x10", "1,000", "1 000", "2147483648", "1e999", "1e99999999", ".inf", "1/1")
	check(t, ParseUint, map[string]uint64{"18446744073709551615": 1<<64 - 1}, "-1", "18446744073709551616")
	check(t, ParseFloat, map[string]float64{"1.5": 1.5, "-0": 0}, "NaN", ".nan", "1e400", "1,5")
	check(t, ParseMillionths, map[string]int32{"0": 0, "1": 1e6, ".25": 250_000, "25 %": 250_000, "1e-9": 1}, "1.1",
		"-0.1", "25", "0,25")
	check(t, ParseMilliCPU, map[string]int64{"3": 3000, "0.9": 900, "900m": 900, "0.0001": 1}, "3k", "m", "1e18")
	check(t, ParseBytes, map[string]int64{
		"16Gi": 16 << 30, "16 GiB": 16 << 30, "1.5gi": 3 << 29, "500M": 5e8, "129e6": 129e6, "1E": 1e18,
	},
		"16GB", "512m", "9Ei", "Gi")
	check(t, ParseDuration, map[string]time.Duration{
		"0": 0, "1d": day, "1d12h": 36 * time.Hour, "0.5d": 12 * time.Hour, "1h 30m": 90 * time.Minute, "2 Hours": 2 * time.Hour, "-1d": -day,
	}, "", "90", "1h30", "1d-1h", "1:30", "1w", "1mo", "53000d53000d53000d")
}

func TestFormatDuration(t *testing.T) {
	for _, text := range []string{"0s", "1ms", "1.5s", "1m", "90s", "7m3s", "10m", "1h", "1h3s", "1h30m", "10h10m", "24h", "25h", "30d", "-5m"} {
		d, err := ParseDuration(text)
		require.NoError(t, err)
		assert.Equal(t, text, FormatDuration(d))
	}
}

func survives[T comparable](t *testing.T, text string, parse func(string) (T, error), format func(T) string) {
	t.Helper()
	if value, err := parse(text); err == nil {
		again, err := parse(format(value))
		require.NoError(t, err)
		require.Equal(t, value, again)
	}
}

func FuzzUnits(f *testing.F) {
	for _, text := range []string{"1d2h3.5s", "900m", "1.5Gi", "25%", "1e-3", "-1h0m5ms"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		survives(t, text, ParseDuration, FormatDuration)
		survives(t, text, ParseMilliCPU, FormatMilliCPU)
		survives(t, text, ParseBytes, FormatBytes)
		survives(t, text, ParseMillionths, FormatMillionths)
		survives(t, text, ParseFloat, FormatFloat)
	})
}
