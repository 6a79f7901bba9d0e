package scenarios

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"
)

// Imported is what simrun import did not know. It has no effect on a run, and every result repeats it.
type Imported struct {
	Guesses []string `yaml:"guesses" doc:"The paths of the values that no file or log states."`
	Caveats []string `yaml:"caveats" doc:"What was left out, and other causes that fit as well; a sentence each."`
	Log     *Log     `yaml:"log" doc:"How the replay compared with the log, if there was one."`
}

// Log is how the replay of an imported scenario compared with its log.
type Log struct {
	// Start is in the year 0 if the log names none, and is the zero time if the log has no times.
	Start      time.Time     `yaml:"start" doc:"The log's own time at second 0, as 2026-11-17 09:00:00 or 11-17 09:00:00."`
	Compared   int           `yaml:"compared" doc:"How many of the log's events were compared."`
	Followed   int           `yaml:"followed" doc:"How many of those the replay has too."`
	Departs    time.Duration `yaml:"departs" doc:"When the replay first differs from the log, if there is a difference."`
	Difference string        `yaml:"difference" doc:"What that difference is."`
	Checksum   string        `yaml:"checksum" doc:"Of the scenario that was compared, so that a result can tell if it has changed."`
}

// Log returns how the scenario compared with the log that it was imported from, or nil if there was none.
func (s *Scenario) Log() *Log {
	if s.Imported == nil {
		return nil
	}
	return s.Imported.Log
}

// Began words Start.
func (l *Log) Began() string { return formatLogTime(l.Start) }

// Checksum covers all that decides a run.
func (s *Scenario) Checksum() string {
	run := *s
	run.Name, run.About, run.Source = "", "", ""
	run.Invariants, run.Expect, run.Variants, run.Imported = nil, nil, nil, nil
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(run.JSON()))
}

func (im *Imported) clone() *Imported {
	if im == nil {
		return nil
	}
	return &Imported{slices.Clone(im.Guesses), slices.Clone(im.Caveats), clonePointer(im.Log)}
}

// klog's header has no year.
const withoutYear = "01-02 15:04:05"

func parseLogTime(text string) (time.Time, error) {
	for _, layout := range []string{time.DateTime, withoutYear} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("is not a time such as 2026-11-17 09:00:00 or 11-17 09:00:00")
}

func formatLogTime(t time.Time) string {
	if t.Year() == 0 {
		return t.Format(withoutYear)
	}
	return t.Format(time.DateTime)
}
