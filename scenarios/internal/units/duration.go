package units

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

var errNotTime = errors.New("is not a time, such as 90s, 1h30m or 2d")

func timeUnit(name string) time.Duration {
	switch name {
	case "ns":
		return time.Nanosecond
	case "us", "µs", "μs":
		return time.Microsecond
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	}
	return 0
}

// ParseDuration reads a time as Go writes it, and also days, spaces and spelled-out units.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	if number, unit := split(text); number != nil && unit == "" {
		return 0, errors.New("has no unit; write " + text + "s for seconds or " + text + "m for minutes")
	}
	rest, negative := strings.CutPrefix(text, "-")
	var total time.Duration
	for {
		number, after := split(rest)
		rest = strings.TrimLeftFunc(after, unicode.IsLetter)
		unit := timeUnit(after[:len(after)-len(rest)])
		if number == nil || number.Sign() < 0 || unit == 0 {
			return 0, errNotTime
		}
		part, err := scale(number, int64(unit))
		if total += time.Duration(part); err != nil || total < 0 {
			return 0, errTooLarge
		}
		if rest == "" {
			break
		}
	}
	if negative {
		total = -total
	}
	return total, nil
}

// FormatDuration writes a time as people do: 90s, 7m3s, 1h, 30d.
func FormatDuration(d time.Duration) string {
	switch {
	case d > day && d%day == 0:
		return strconv.FormatInt(int64(d/day), 10) + "d"
	case d > time.Minute && d < 2*time.Minute && d%time.Second == 0:
		return strconv.FormatInt(int64(d/time.Second), 10) + "s"
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return strings.Replace(text, "h0m", "h", 1)
}
