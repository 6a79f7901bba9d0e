package demand

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const timeTitle = `(?:time|timestamp|date|datetime)`

var (
	// Header matches the start of a text up to the name of a column of times. Either group has the separator.
	Header = regexp.MustCompile(`(?i)\A(?:.*\n){0,9}?(?:[^:\n]*?([,;\t|]) *"?` + timeTitle +
		` *"? *(?:[,;\t|]|\n)| *"?` + timeTitle + ` *"? *([,;\t|]))`)
	timeColumn = regexp.MustCompile(`(?i)^` + timeTitle + `$`)
)

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// ReadCSV reads what Grafana exports: a column of times, and one for each series. Or else
// there is one column of values, and columns of text that say whose they are.
func ReadCSV(text string) ([]Curve, error) {
	header, rows, err := table(text)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(header, timeColumn.MatchString)
	if at < 0 {
		return nil, errNoHeader
	}
	times, err := timesOf(rows, at)
	if err != nil {
		return nil, err
	}
	var labels, values []int
	for column := range header {
		hasNumber := slices.ContainsFunc(rows, func(r row) bool {
			v, err := number(r.cell(column))
			return err == nil && !math.IsNaN(v)
		})
		if column != at && hasNumber {
			values = append(values, column)
		} else if column != at {
			labels = append(labels, column)
		}
	}
	var curves []Curve
	index := map[string]int{}
	for i, r := range rows {
		if strings.Join(r.cells[min(len(header), len(r.cells)):], "") != "" {
			return nil, fmt.Errorf("line %d: it has more values than the header has names", r.line)
		}
		for _, column := range values {
			title := titleOf(header, r, labels, column)
			key := fmt.Sprint(column, title)
			if _, found := index[key]; !found {
				index[key], curves = len(curves), append(curves, named(title))
			}
			value, err := number(r.cell(column))
			if err == nil {
				err = curves[index[key]].add(times[i], value)
			}
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", r.line, err)
			}
		}
	}
	return finished(curves)
}

// titleOf adds to a column's name those of a row's texts that tell series apart.
func titleOf(header []string, r row, labels []int, column int) string {
	title := header[column]
	for _, l := range labels {
		switch name := strings.ToLower(header[l]); {
		case name == "series" || name == "metric":
			return r.cell(l)
		case slices.Contains(nameLabels, name):
			title += fmt.Sprintf(" %s=%q,", name, r.cell(l))
		}
	}
	return title
}

var errNoHeader = errors.New("a demand curve needs a header with a column Time")

func table(text string) (header []string, rows []row, err error) {
	m := Header.FindStringSubmatchIndex(text)
	if m == nil {
		return nil, nil, errNoHeader
	}
	separator := max(m[2], m[4])
	start := strings.LastIndexByte(text[:separator], '\n') + 1
	above := strings.Count(text[:start], "\n")
	in := csv.NewReader(strings.NewReader(text[start:]))
	in.Comma, in.Comment, in.FieldsPerRecord, in.LazyQuotes = rune(text[separator]), '#', -1, true
	in.TrimLeadingSpace = in.Comma != '\t'
	for {
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			return header, rows, nil
		} else if err != nil {
			return nil, nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch line, _ := in.FieldPos(0); {
		case header == nil:
			header = cells
		case strings.Join(cells, "") != "" && !slices.Equal(cells, header):
			rows = append(rows, row{above + line, cells})
		}
	}
}

// layouts has each way to write a time that is read. A file keeps to one order of day and month.
var layouts = func() (all [3][]string) {
	for order, dates := range [...][]string{
		{"2006-1-2", "2006/1/2"}, {"1/2/2006", "1/2/06"}, {"2/1/2006", "2/1/06", "2.1.2006", "2-1-2006"},
	} {
		for _, date := range dates {
			for _, clock := range []string{
				" 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04:05Z07:00", " 15:04:05 -0700", " 15:04",
				" 3:04:05 PM", " 3:04 PM", "",
			} {
				all[order] = append(all[order], date+clock)
			}
		}
	}
	return all
}()

// timesOf reads a column of times. Where day and month could be either way round, the
// samples' even spacing decides, and it is an error if that does not.
func timesOf(rows []row, column int) ([]time.Time, error) {
	var readings [][]time.Time
	furthest := 0
	for _, order := range layouts {
		times := readTimes(rows, column, order)
		if furthest = max(furthest, len(times)); len(times) == len(rows) {
			readings = append(readings, times)
		}
	}
	if len(readings) == 0 {
		return nil, fmt.Errorf("line %d: its time is not one such as 2026-12-28 09:00:00", rows[furthest].line)
	}
	readings = slices.DeleteFunc(readings, func(times []time.Time) bool { return len(times) == 0 })
	if len(readings) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(readings, func(a, b []time.Time) int { return cmp.Compare(span(a), span(b)) })
	if last := readings[len(readings)-1]; span(last) != span(readings[0]) && longestStep(readings[0]) >= 24*time.Hour {
		return nil, errors.New("its dates may have the day or the month first; export it with dates such as 2026-12-28")
	}
	return readings[0], nil
}

// readTimes stops at the first that it cannot read.
func readTimes(rows []row, column int, layouts []string) (times []time.Time) {
	last := layouts[0]
	for _, r := range rows {
		text := strings.Replace(r.cell(column), ", ", " ", 1)
		t, ok := fromEpoch(text)
		for _, layout := range append([]string{last}, layouts...) {
			if ok {
				break
			}
			var err error
			t, err = time.Parse(layout, text)
			ok, last = err == nil, layout
		}
		if !ok {
			return times
		}
		times = append(times, t)
	}
	return times
}

func span(times []time.Time) time.Duration {
	return slices.MaxFunc(times, time.Time.Compare).Sub(slices.MinFunc(times, time.Time.Compare))
}

func longestStep(times []time.Time) (longest time.Duration) {
	for i := 1; i < len(times); i++ {
		longest = max(longest, times[i].Sub(times[i-1]).Abs())
	}
	return longest
}

var (
	formatted = regexp.MustCompile(`^(-?[\d.,]+(?:[eE][-+]?\d+)?) ?([A-Za-z]*)$`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	thousands = regexp.MustCompile(`^\d{1,3}(?:,\d{3})+(?:\.\d+)?$`)
	// scales are the suffixes of Grafana's formatted values.
	scales = map[string]float64{
		"": 1, "K": 1e3, "k": 1e3, "Mil": 1e6, "B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40,
	}
)

// number returns NaN for a cell with no value.
func number(text string) (float64, error) {
	if slices.Contains([]string{"", "null", "undefined", "nan", "-", "n/a", "na", "#n/a"}, strings.ToLower(text)) {
		return math.NaN(), nil
	}
	m := formatted.FindStringSubmatch(text)
	switch {
	case m == nil || scales[m[2]] == 0:
		return 0, errors.New("a value is not a number; export the data unformatted")
	case grouped.MatchString(m[1]):
		return 0, fmt.Errorf("the comma in %s may mark thousands or decimals; export the data unformatted", m[1])
	case thousands.MatchString(m[1]):
		m[1] = strings.ReplaceAll(m[1], ",", "")
	}
	value, err := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64)
	if err != nil {
		return 0, errors.New("a value is not a number; export the data unformatted")
	}
	return value * scales[m[2]], nil
}
