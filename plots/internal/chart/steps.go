package chart

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Steps is up to five series that change at whole seconds.
type Steps struct {
	Series []Series `json:"series"`
	Rows   Rows     `json:"rows"`
}

// Row has a value for each series, which holds from At until the next row.
type Row struct {
	At     int
	Values [5]int32
}

// Unknown stands where a series has no value.
const Unknown = math.MinInt32

// Add appends a row, unless it changes nothing.
func (s *Steps) Add(at int, values ...int32) {
	row := Row{At: at}
	copy(row.Values[:], values)
	if n := len(s.Rows); n == 0 || s.Rows[n-1].Values != row.Values {
		s.Rows = append(s.Rows, row)
	}
}

// Value returns what a series is at a time.
func (s Steps) Value(series Series, at int) int32 {
	column := slices.Index(s.Series, series)
	after, _ := slices.BinarySearchFunc(s.Rows, at+1, func(r Row, at int) int { return r.At - at })
	if column < 0 || after == 0 {
		return Unknown
	}
	return s.Rows[after-1].Values[column]
}

// Changes yields the times at which a series takes a new value, and that value.
func (s Steps) Changes(series Series) iter.Seq2[int, int32] {
	column := slices.Index(s.Series, series)
	return func(yield func(int, int32) bool) {
		for i := 0; column >= 0 && i < len(s.Rows); i++ {
			value := s.Rows[i].Values[column]
			if (i == 0 || value != s.Rows[i-1].Values[column]) && !yield(s.Rows[i].At, value) {
				return
			}
		}
	}
}

// extent returns the lowest and highest value of some series, zero included.
func (s Steps) extent(series ...Series) (lo, hi int) {
	for _, one := range series {
		for _, v := range s.Changes(one) {
			if v != Unknown {
				lo, hi = min(lo, int(v)), max(hi, int(v))
			}
		}
	}
	return lo, hi
}

// Rows are kept as "0:?,87,86 10:87 20:86,,85": a blank is a value that stays.
type Rows []Row

// MarshalText implements [encoding.TextMarshaler].
func (rows Rows) MarshalText() ([]byte, error) {
	words := make([]string, len(rows))
	var last Row
	for i, row := range rows {
		var values [len(row.Values)]string
		for j, v := range row.Values {
			switch v {
			case last.Values[j]:
			case Unknown:
				values[j] = "?"
			default:
				values[j] = strconv.Itoa(int(v))
			}
		}
		words[i], last = strconv.Itoa(row.At)+":"+strings.TrimRight(strings.Join(values[:], ","), ","), row
	}
	return []byte(strings.Join(words, " ")), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (rows *Rows) UnmarshalText(text []byte) error {
	var row Row
	for word := range strings.FieldsSeq(string(text)) {
		at, list, _ := strings.Cut(word, ":")
		values := strings.Split(list, ",")
		second, err := strconv.Atoi(at)
		if err != nil || second < row.At || len(values) > len(row.Values) {
			return fmt.Errorf("bad row %q", word)
		}
		row.At = second
		for j, value := range values {
			switch v, err := strconv.ParseInt(value, 10, 32); {
			case value == "":
			case value == "?":
				row.Values[j] = Unknown
			case err != nil:
				return fmt.Errorf("bad row %q", word)
			default:
				row.Values[j] = int32(v)
			}
		}
		*rows = append(*rows, row)
	}
	return nil
}
