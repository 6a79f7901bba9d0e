package klog

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// A date has no year, as klog's header has none.
type date struct{ month, day int }

func (d date) valid() bool { return 1 <= d.month && d.month <= 12 && 1 <= d.day && d.day <= 31 }

// A calendar counts days, in whichever direction its log runs.
type calendar struct {
	last date
	days int
}

// place takes each date to be the nearest one to the last, so that a log may cross
// a new year or the end of any February.
func (c *calendar) place(d date, timeOfDay time.Duration) time.Duration {
	if c.last.valid() && d != c.last {
		const leapYear = 2004
		year := leapYear + 2
		if leapDay := (date{2, 29}); d == leapDay || c.last == leapDay {
			year = leapYear
		}
		in := func(year int, d date) time.Time {
			return time.Date(year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
		}
		step := in(year, d).Sub(in(year, c.last))
		if step > 183*day {
			step = in(year-1, d).Sub(in(year, c.last))
		} else if step < -183*day {
			step = in(year+1, d).Sub(in(year, c.last))
		}
		c.days = min(max(c.days+int(step/day), -10_000), 10_000)
	}
	c.last = d
	return time.Duration(c.days)*day + timeOfDay
}

// headerTime reads what stands before the file's name: "I1101 14:35:40.211471   1 ".
func headerTime(text string) (d date, timeOfDay time.Duration, ok bool) {
	text = strings.TrimRight(text, " \t")
	if thread := strings.TrimRight(text, "0123456789"); strings.HasSuffix(thread, " ") || strings.HasSuffix(thread, "\t") {
		text = strings.TrimRight(thread, " \t")
	}
	space := strings.LastIndexAny(text, " \t")
	before := strings.TrimRight(text[:max(space, 0)], " \t")
	if len(before) < 5 || !strings.Contains("IWEF", before[len(before)-5:len(before)-4]) {
		return date{}, 0, false
	}
	stamp, err := strconv.Atoi(before[len(before)-4:])
	d = date{stamp / 100, stamp % 100}
	timeOfDay, ok = clockTime(text[space+1:])
	return d, timeOfDay, ok && err == nil && d.valid()
}

// clockTime reads "14:35:40.211471".
func clockTime(text string) (time.Duration, bool) {
	hours, rest, _ := strings.Cut(text, ":")
	minutes, rest, _ := strings.Cut(rest, ":")
	seconds, fraction, _ := strings.Cut(rest, ".")
	var sum time.Duration
	for _, part := range [...]struct {
		text  string
		limit uint64
		unit  time.Duration
	}{{hours, 23, time.Hour}, {minutes, 59, time.Minute}, {seconds, 60, time.Second}, {(fraction + "000000")[:6], 999_999, time.Microsecond}} {
		n, err := strconv.ParseUint(part.text, 10, 32)
		if err != nil || n > part.limit {
			return 0, false
		}
		sum += time.Duration(n) * part.unit
	}
	return sum, true
}

var (
	isoStamp = regexp.MustCompile(`\d{4}-(\d\d)-(\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)`)
	// The portal writes month first with slashes, or day first with dots, as the browser's language has it.
	portalStamp = regexp.MustCompile(`(\d\d?)([/.])(\d\d?)[/.]\d{4},? (\d\d?:\d\d:\d\d(?:\.\d+)?)[ \x{202f}]?([AP]M)?`)
	epochStamp  = regexp.MustCompile(`\bts: ?(\d{10})(\d{3})?(\.\d+)?`)
)

func isoTime(text string) (d date, timeOfDay time.Duration, ok bool) {
	m := isoStamp.FindStringSubmatch(text[:min(len(text), 400)])
	if m == nil {
		return date{}, 0, false
	}
	d = dateOf(m[1], m[2])
	timeOfDay, ok = clockTime(m[3])
	return d, timeOfDay, ok && d.valid()
}

func dateOf(month, dayOfMonth string) (d date) {
	d.month, _ = strconv.Atoi(month)
	d.day, _ = strconv.Atoi(dayOfMonth)
	return d
}

// wrapperTime reads the time that a collector put around the message.
func wrapperTime(text string) (d date, timeOfDay time.Duration, ok bool) {
	if m := epochStamp.FindStringSubmatch(text); m != nil {
		seconds, _ := strconv.ParseInt(m[1], 10, 64)
		return isoTime(time.Unix(seconds, 0).UTC().Format(time.DateTime) + "." + m[2] + strings.TrimPrefix(m[3], ".") + "0")
	}
	m := portalStamp.FindStringSubmatch(text)
	if m == nil {
		return isoTime(text)
	}
	if d = dateOf(m[1], m[3]); m[2] == "." || d.month > 12 {
		d = date{d.day, d.month}
	}
	timeOfDay, ok = clockTime(m[4])
	if m[5] != "" {
		timeOfDay %= 12 * time.Hour
	}
	if m[5] == "PM" {
		timeOfDay += 12 * time.Hour
	}
	return d, timeOfDay, ok && d.valid()
}
