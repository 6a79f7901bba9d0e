// Package clock writes and reads the instants of a run: as the time since its start, or
// as the times of the log that it was imported from.
package clock

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// Clock is that of one run.
type Clock struct {
	// Start is the log's own time at second 0. It is zero if there is no log, or the log has no times.
	Start time.Time
	End   time.Duration
}

// klog's header has no year.
const monthAndDay = "01-02 "

// At writes an instant: "7m10s", or a log's "09:07:10", with the day if the run has several.
func (c Clock) At(at time.Duration) string {
	if c.Start.IsZero() {
		return prose.Clock(at)
	}
	return c.Start.Add(at).Format(c.layout(time.TimeOnly))
}

// Tick is [Clock.At] for an axis, on which whole minutes need no seconds.
func (c Clock) Tick(at, step time.Duration) string {
	if c.Start.IsZero() || step < time.Minute {
		return c.At(at)
	}
	return c.Start.Add(at).Format(c.layout("15:04"))
}

// Span writes a stretch of time, or an instant if it lies within one second.
func (c Clock) Span(from, until time.Duration) string {
	if c.At(from) == c.At(until) {
		return c.At(from)
	}
	return c.At(from) + "–" + c.At(until)
}

// Offset returns the time of day at second 0.
func (c Clock) Offset() time.Duration { return c.Start.Sub(c.Start.Truncate(24 * time.Hour)) }

func (c Clock) layout(timeOfDay string) string {
	if c.Offset()+c.End >= 24*time.Hour {
		return monthAndDay + timeOfDay
	}
	return timeOfDay
}

const elapsed = `(?:\d+[hms])+\b`

var (
	oneInstant = regexp.MustCompile(elapsed)
	// A name in quotes is matched so that it is passed over.
	instants = regexp.MustCompile(fmt.Sprintf(
		`"[^"]*"|\b(?:between %[1]s and %[1]s|[Aa]t %[1]s(?:(?:, | and )%[1]s)*)`, elapsed))
)

// Restate gives the instants in a sentence, as in "at 7m10s" or "between 1m and 2m", in the log's time.
func (c Clock) Restate(sentence string) string {
	if c.Start.IsZero() {
		return sentence
	}
	return instants.ReplaceAllStringFunc(sentence, func(phrase string) string {
		if strings.HasPrefix(phrase, `"`) {
			return phrase
		}
		return oneInstant.ReplaceAllStringFunc(phrase, func(word string) string {
			if at, err := time.ParseDuration(word); err == nil {
				return c.At(at)
			}
			return word
		})
	})
}

// ParseSpan reads FROM..UNTIL. An end that is left out, or is outside the run, is the run's own.
func (c Clock) ParseSpan(text string) (from, until time.Duration, err error) {
	first, second, ok := strings.Cut(text, "..")
	if !ok {
		return 0, 0, fmt.Errorf("write FROM..UNTIL, as in %s..%s", c.At(0), c.At(c.End))
	}
	if from, err = c.parse(first, 0); err != nil {
		return 0, 0, err
	}
	if until, err = c.parse(second, c.End); err != nil {
		return 0, 0, err
	}
	switch {
	case from >= c.End || until < 0:
		return 0, 0, fmt.Errorf("the run lasts from %s to %s", c.At(0), c.At(c.End))
	case until <= max(from, 0):
		return 0, 0, fmt.Errorf("it must end after it begins, at %s", c.At(max(from, 0)))
	}
	return max(from, 0), min(until, c.End), nil
}

func (c Clock) parse(text string, missing time.Duration) (time.Duration, error) {
	if text = strings.TrimSpace(text); text == "" {
		return missing, nil
	}
	if at, err := time.ParseDuration(text); err == nil && at >= 0 {
		return at.Truncate(time.Second), nil
	}
	if c.Start.IsZero() {
		return 0, fmt.Errorf("%q is not a time since the start, such as 90s or 1h30m", text)
	}
	for _, layout := range []string{c.layout(time.TimeOnly), c.layout("15:04")} {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if !strings.HasPrefix(layout, monthAndDay) {
			return Clock{Start: t}.Offset() - c.Offset(), nil
		}
		t = t.AddDate(c.Start.Year(), 0, 0)
		if t.Month() < c.Start.Month() && c.Start.Add(c.End).Year() > c.Start.Year() {
			t = t.AddDate(1, 0, 0)
		}
		return t.Sub(c.Start), nil
	}
	return 0, fmt.Errorf("%q is neither a time of the log, such as %s, nor one since its start, such as 1h30m",
		text, c.At(0))
}
