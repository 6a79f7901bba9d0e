package release

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// These bounds lie far above real use, and keep the model's sums and products within 64 bits.
const (
	day         = 24 * time.Hour
	longestTime = 365 * day
	mostCount   = 1_000_000
	mostTotal   = 1_000_000_000
	mostDecimal = 100
)

func parseFlag(o *option, into any, text string) (err error) {
	switch p := into.(type) {
	case *bool:
		// A boolean flag may stand alone.
		if *p = true; text != "" {
			*p, err = parseBool(text)
		}
	case *int:
		*p, err = parseCount(text, o.most(mostCount))
	case *time.Duration:
		*p, err = parseDuration(text, o.field.Tag.Get("min"), time.Duration(o.most(int(longestTime/day)))*day)
	case *Decimal:
		*p, err = parseDecimal(text, o.most(mostDecimal))
	case *Limits:
		*p, err = parseLimits(text)
	case *PodPriority:
		*p, err = parsePriority(text)
	case *List:
		*p = append(List(nil), items(text)...)
	case *GPULimits:
		*p, err = parseGPULimits(text)
	case *[]DrainStage:
		*p, err = parseDrainStages(text)
	case *[]Expander:
		*p, err = parseExpanders(text)
	default:
		panic(fmt.Sprintf("release: %s has the type %T, which has no parser", o.name, into))
	}
	return err
}

// most returns the option's "max" tag, or else the usual bound of its type.
func (o *option) most(usual int) int {
	if n, err := strconv.Atoi(o.field.Tag.Get("max")); err == nil {
		return n
	}
	return usual
}

// parseKey leaves the default alone if the value is empty, or a time of 0.
func parseKey(o *option, into any, text string) error {
	p, isTime := into.(*time.Duration)
	switch {
	case text == "":
		return nil
	case !isTime:
		return parseFlag(o, into, text)
	}
	n, err := strconv.ParseInt(whole(text), 10, 64)
	if most := int64(longestTime / time.Second); err != nil || n < 0 || n > most {
		return fmt.Errorf("want whole seconds with no unit, from 0 to %d", most)
	}
	if n > 0 {
		*p = time.Duration(n) * time.Second
	}
	return nil
}

// parseBool takes Go's spellings, and those that Helm's YAML turns into them.
func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "1", "yes", "on":
		return true, nil
	case "false", "f", "0", "no", "off":
		return false, nil
	}
	return false, errors.New("want true or false")
}

// whole drops the point with which some programs write every number in JSON.
func whole(text string) string { return strings.TrimSuffix(text, ".0") }

func parseCount(text string, most int) (int, error) {
	n, err := strconv.Atoi(whole(text))
	switch {
	case err != nil || n < 0 || n > most:
		return 0, fmt.Errorf("want a whole number from 0 to %d", most)
	case n > 0 && text[0] == '0':
		return 0, errors.New("the real autoscaler reads a leading zero as octal; leave it out")
	}
	return n, nil
}

// parseDuration takes Go's spelling, after whole days as elsewhere in a scenario.
func parseDuration(text, least string, longest time.Duration) (time.Duration, error) {
	var days uint64
	text = strings.ToLower(text)
	if head, rest, ok := strings.Cut(text, "d"); ok {
		if n, err := strconv.ParseUint(head, 10, 16); err == nil {
			days, text = n, "0h"+rest
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("want a time with its unit, such as 30s, 10m or 1h30m")
	}
	ofDays := time.Duration(days) * day
	if d < 0 || d > longest-ofDays {
		return 0, fmt.Errorf("want a time from 0s to %d days", longest/day)
	}
	if least != "" {
		if bound, _ := time.ParseDuration(least); ofDays+d < bound {
			return 0, errors.New("want at least " + least)
		}
	}
	return ofDays + d, nil
}

func parseDecimal(text string, most int) (Decimal, error) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || f < 0 || f > float64(most) {
		return 0, fmt.Errorf("want a number from 0 to %d", most)
	}
	return Decimal(math.Round(f * float64(One))), nil
}

// parseLimits follows upstream's parseMinMaxFlag.
func parseLimits(text string) (Limits, error) {
	first, second, _ := strings.Cut(text, ":")
	least, err1 := strconv.ParseInt(first, 10, 64)
	most, err2 := strconv.ParseInt(second, 10, 64)
	if err1 != nil || err2 != nil || least < 0 || least > most || most > mostTotal {
		return Limits{}, fmt.Errorf("want min:max, whole numbers with 0 <= min <= max <= %d", mostTotal)
	}
	return Limits{least, most}, nil
}

// items splits a list, also one that a log prints as [a b].
func items(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", []", r) })
}

func parsePriority(text string) (PodPriority, error) {
	n, err := strconv.ParseInt(whole(text), 10, 32)
	if err != nil {
		return 0, errors.New("want a pod's priority, a whole number such as -10")
	}
	return PodPriority(n), nil
}

func parseGPULimits(text string) (all GPULimits, err error) {
	for _, item := range items(text) {
		gpu, bounds, _ := strings.Cut(item, ":")
		limits, err := parseLimits(bounds)
		if err != nil {
			return nil, errors.New("want type:min:max, such as nvidia:0:16")
		}
		all = append(all, GPULimit{gpu, limits})
	}
	return all, nil
}

// parseDrainStages returns them lowest priority first.
func parseDrainStages(text string) (stages []DrainStage, err error) {
	for _, item := range items(text) {
		first, second, _ := strings.Cut(item, ":")
		priority, err1 := parsePriority(first)
		seconds, err2 := parseCount(second, mostCount)
		if err1 != nil || err2 != nil {
			return nil, errors.New("want pairs of priority:seconds, such as 10000:20,0:60")
		}
		stages = append(stages, DrainStage{priority, time.Duration(seconds) * time.Second})
	}
	slices.SortStableFunc(stages, func(a, b DrainStage) int { return cmp.Compare(a.Priority, b.Priority) })
	return stages, nil
}
