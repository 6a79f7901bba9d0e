package klog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// A date has no year, as klog's header has none.
type date struct{ month, day int }

func (d date) valid() bool   { return 1 <= d.month && d.month <= 12 && 1 <= d.day && d.day <= 31 }
func (d date) swapped() date { return date{d.day, d.month} }

func (d date) in(year int) time.Time {
	return time.Date(year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
}

// until returns the days to the nearest such date, so that a log may cross a new year or the end of any February.
func (d date) until(other date) int {
	const leapYear = 2004
	year := leapYear + 2
	if leapDay := (date{2, 29}); d == leapDay || other == leapDay {
		year = leapYear
	}
	step := other.in(year).Sub(d.in(year))
	if step > 183*day {
		step = other.in(year - 1).Sub(d.in(year))
	} else if step < -183*day {
		step = other.in(year + 1).Sub(d.in(year))
	}
	return int(step / day)
}

// A stamp is a time as a line has it. The zero stamp is none.
type stamp struct {
	date
	year int // or 0
	// clock is the time of day, and offset what its zone is ahead of UTC, if zoned.
	clock, offset time.Duration
	zoned         bool
	// either says that the day may just as well be the month.
	either bool
}

// A calendar counts days from the first date of a log, in whichever direction that runs.
type calendar struct {
	last date
	days int
	// either says that all dates so far may have day and month swapped.
	either bool
	// year is that of the last date, or 0.
	year int
}

// place returns the time since the midnight that begins the first date.
func (c *calendar) place(s stamp) time.Duration {
	if !c.last.valid() {
		c.last, c.either = s.date, s.either
	}
	if s.date != c.last || c.either && !s.either {
		d := c.settle(s)
		step := c.last.until(d)
		if c.year != 0 {
			c.year = c.last.in(c.year).AddDate(0, 0, step).Year()
		}
		c.last, c.days = d, min(max(c.days+step, -10_000), 10_000)
	}
	if c.year == 0 {
		c.year = s.year
	}
	return time.Duration(c.days)*day + s.clock - s.offset
}

// settle takes the order of day and month by which a date is nearest to the last.
func (c *calendar) settle(s stamp) date {
	last, d := c.last, s.date
	if c.either {
		last = last.swapped()
	}
	if s.either {
		d = d.swapped()
	}
	if abs(last.until(d)) >= abs(c.last.until(s.date)) {
		last, d = c.last, s.date
	}
	c.last, c.either = last, false
	return d
}

func abs(n int) int { return max(n, -n) }

// learn takes the year, and the order of day and month, from a date within a line.
func (c *calendar) learn(s stamp) {
	const firstYear = 2016 // of the autoscaler
	isNear := func(d date) bool { return abs(d.until(s.date)) <= 1 }
	if !s.valid() || s.either || !c.last.valid() || !isNear(c.last) && (!c.either || !isNear(c.last.swapped())) {
		return
	}
	if c.either {
		c.settle(s)
	}
	if c.year == 0 && s.year >= firstYear {
		c.year = s.in(s.year).AddDate(0, 0, s.until(c.last)).Year()
	}
}

// Time returns the date and time of a remark. The year is 0 if the log names none.
// It is the zero time if the log has no dates, or none that tells day from month.
func (l *Log) Time(at time.Duration) time.Time {
	c := &l.calendar
	if !c.last.valid() || c.either {
		return time.Time{}
	}
	t := c.last.in(c.year).AddDate(0, 0, -c.days).Add(at)
	if c.year == 0 {
		t = t.AddDate(-t.Year(), 0, 0)
	}
	return t
}

// Clock shows a remark's time of day as the log does, to the second.
func Clock(at time.Duration) string {
	at = (at%day + day) % day
	return fmt.Sprintf("%02d:%02d:%02d", at/time.Hour, at/time.Minute%60, at/time.Second%60)
}

// headerTime reads what stands before the file's name: "I1101 14:35:40.211471   1 ".
func headerTime(text string) (s stamp, severity byte) {
	text = strings.TrimRight(text, " \t")
	if thread := strings.TrimRight(text, "0123456789"); strings.HasSuffix(thread, " ") ||
		strings.HasSuffix(thread, "\t") {
		text = strings.TrimRight(thread, " \t")
	}
	space := strings.LastIndexAny(text, " \t")
	before := strings.TrimRight(text[:max(space, 0)], " \t")
	if len(before) < 5 || !strings.Contains("IWEF", before[len(before)-5:len(before)-4]) {
		return stamp{}, 0
	}
	n := whole(before[len(before)-4:])
	return newStamp(0, date{n / 100, n % 100}, text[space+1:]), before[len(before)-5]
}

func whole(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// newStamp reads a clock such as "14:35:40.211471".
func newStamp(year int, d date, clock string) stamp {
	hours, rest, _ := strings.Cut(clock, ":")
	minutes, rest, _ := strings.Cut(rest, ":")
	seconds, fraction, _ := strings.Cut(strings.Replace(rest, ",", ".", 1), ".")
	s := stamp{date: d, year: year}
	for _, part := range [...]struct {
		text  string
		limit uint64
		unit  time.Duration
	}{
		{hours, 23, time.Hour}, {minutes, 59, time.Minute}, {seconds, 60, time.Second},
		{(fraction + "000000")[:6], 999_999, time.Microsecond},
	} {
		n, err := strconv.ParseUint(part.text, 10, 32)
		if err != nil || n > part.limit || !d.valid() {
			return stamp{}
		}
		s.clock += time.Duration(n) * part.unit
	}
	return s
}

// clockForm matches a time of day, AM or PM, and a zone.
const clockForm = `(\d\d?:\d\d:\d\d(?:\.\d+|,\d{3}(?:\d{3})?\b)?)[ \x{202f}]?([AaPp]\.?[Mm]\b)?(?: ?(?:UTC|GMT)?([+-]\d\d):?(\d\d)|(Z))?`

var (
	isoStamp = regexp.MustCompile(`(\d{4})[-/](\d\d?)[-/](\d\d?)[T ]` + clockForm)
	// The portal writes a date as the browser's language has it. Only with dots is the day sure to be first.
	localStamp = regexp.MustCompile(`\b(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d),? ` + clockForm)
	namedStamp = regexp.MustCompile(`(?:(\d\d?)[ -])?\b([A-Z][a-z]{2})[ -]+(?:(\d\d?),? )?(\d{4})?,? ?(?:@ )?` + clockForm)
	epochStamp = regexp.MustCompile(`\bts: ?(\d{10})(\d{3})?(\.\d+)?`)
)

// stampOf takes the groups of clockForm.
func stampOf(year string, d date, clock []string) stamp {
	s := newStamp(whole(year), d, clock[0])
	if len(year) == 2 {
		s.year += 2000
	}
	if clock[1] != "" {
		if s.clock %= 12 * time.Hour; strings.EqualFold(clock[1][:1], "P") {
			s.clock += 12 * time.Hour
		}
	}
	s.zoned = clock[2]+clock[4] != ""
	if s.offset = time.Duration(abs(whole(clock[2]))*60+whole(clock[3])) * time.Minute; strings.HasPrefix(clock[2], "-") {
		s.offset = -s.offset
	}
	return s
}

func isoTime(text string) stamp {
	m := isoStamp.FindStringSubmatch(text[:min(len(text), 400)])
	if m == nil {
		return stamp{}
	}
	return stampOf(m[1], date{whole(m[2]), whole(m[3])}, m[4:])
}

// wrapperTime reads the time that a collector put around the message.
func wrapperTime(text string) stamp {
	text = text[:min(len(text), 2000)]
	if strings.Contains(text, "ts:") {
		if m := epochStamp.FindStringSubmatch(text); m != nil {
			seconds, _ := strconv.ParseInt(m[1], 10, 64)
			return isoTime(time.Unix(seconds, 0).UTC().Format(time.DateTime) + "." +
				m[2] + strings.TrimPrefix(m[3], ".") + "0Z")
		}
	}
	if s := isoTime(text); s.valid() {
		return s
	}
	if m := localStamp.FindStringSubmatch(text); m != nil {
		d := date{whole(m[1]), whole(m[3])}
		if m[2] == "." || !d.valid() {
			return stampOf(m[4], d.swapped(), m[5:])
		}
		s := stampOf(m[4], d, m[5:])
		s.either = d.swapped().valid() && d.day != d.month
		return s
	}
	if m := namedStamp.FindStringSubmatch(text); m != nil {
		if month, err := time.Parse("Jan", m[2]); err == nil {
			return stampOf(m[4], date{int(month.Month()), max(whole(m[1]), whole(m[3]))}, m[5:])
		}
	}
	return stamp{}
}
