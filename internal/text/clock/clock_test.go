package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

var (
	plain   = Clock{End: time.Hour}
	morning = Clock{time.Date(0, 11, 17, 9, 0, 0, 0, time.UTC), time.Hour}
	newYear = Clock{time.Date(2026, 12, 31, 23, 30, 0, 0, time.UTC), time.Hour}
)

func TestInstantsAreInTheLogsTime(t *testing.T) {
	assert.Equal(t, "7m10s–45m", plain.Span(430*time.Second, 45*time.Minute))
	assert.Equal(t, "09:07:10", morning.Span(430*time.Second, 430*time.Second+time.Millisecond))
	assert.Equal(t, "01-01 00:15", newYear.Tick(45*time.Minute, time.Minute))

	const sentence = `pool "at 5m" waited 10m7s between 1m and 12m3s, and at 20s, 1m and 2m it took 30s`
	assert.Equal(t, sentence, plain.Restate(sentence))
	assert.Equal(t,
		`pool "at 5m" waited 10m7s between 09:01:00 and 09:12:03, and at 09:00:20, 09:01:00 and 09:02:00 it took 30s`,
		morning.Restate(sentence))
}

func TestParseSpan(t *testing.T) {
	for _, tc := range []struct {
		clock      Clock
		text, want string
	}{
		{plain, "5m..12m30s", "5m–12m30s"},
		{plain, "..", "0s–1h"},
		{plain, "5m..9h", "5m–1h"},
		{morning, "08:00..09:10:30", "0s–10m30s"},
		{morning, "5m..09:10", "5m–10m"},
		{newYear, "12-31 23:40..01-01 00:10", "10m–40m"},
		{plain, "5m", "write FROM..UNTIL, as in 0s..1h"},
		{plain, "2h..3h", "the run lasts from 0s to 1h"},
		{morning, "07:00..08:00", "the run lasts from 09:00:00 to 10:00:00"},
		{plain, "9m..5m", "it must end after it begins, at 9m"},
		{plain, "09:00..", `"09:00" is not a time since the start, such as 90s or 1h30m`},
		{plain, "-5m..", `"-5m" is not a time since the start, such as 90s or 1h30m`},
		{newYear, "23:40..", `"23:40" is neither a time of the log, such as 12-31 23:30:00, ` +
			"nor one since its start, such as 1h30m"},
	} {
		from, until, err := tc.clock.ParseSpan(tc.text)
		got := plain.Span(from, until)
		if err != nil {
			got = err.Error()
		}
		assert.Equal(t, tc.want, got, tc.text)
	}
}
