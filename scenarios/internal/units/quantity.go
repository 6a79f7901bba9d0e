package units

import (
	"errors"
	"strconv"
	"strings"
)

// ParseMilliCPU reads an amount of CPU such as 3, 0.5 or 900m.
func ParseMilliCPU(text string) (int64, error) {
	switch number, unit := split(text); {
	case number != nil && unit == "":
		return scale(number, 1000)
	case number != nil && strings.EqualFold(unit, "m"):
		return scale(number, 1)
	}
	return 0, errors.New("is not an amount of CPU, such as 3, 0.5 or 900m")
}

// FormatMilliCPU writes an amount of CPU.
func FormatMilliCPU(milli int64) string {
	if milli%1000 == 0 {
		return strconv.FormatInt(milli/1000, 10)
	}
	return strconv.FormatInt(milli, 10) + "m"
}

var byteUnits = []struct {
	name string
	size int64
}{
	{"Ei", 1 << 60}, {"E", 1e18}, {"Pi", 1 << 50}, {"P", 1e15}, {"Ti", 1 << 40}, {"T", 1e12},
	{"Gi", 1 << 30}, {"G", 1e9}, {"Mi", 1 << 20}, {"M", 1e6}, {"Ki", 1 << 10}, {"k", 1e3}, {"", 1},
}

// ParseBytes reads an amount of memory such as 16Gi or 500M.
func ParseBytes(text string) (int64, error) {
	number, unit := split(text)
	if unit == "m" {
		return 0, errors.New("is in thousandths of a byte; write Mi or M")
	}
	for _, u := range byteUnits {
		switch withB := strings.EqualFold(unit, u.name+"B"); {
		case number == nil:
		case withB && len(u.name) == 1:
			return 0, errors.New("is ambiguous; write " + strings.ToUpper(u.name) +
				"i for powers of 1024 or " + u.name + " for powers of 1000")
		case withB || strings.EqualFold(unit, u.name):
			return scale(number, u.size)
		}
	}
	return 0, errors.New("is not an amount of memory, such as 16Gi or 512Mi")
}

// FormatBytes writes an amount of memory in the largest unit that divides it.
func FormatBytes(bytes int64) string {
	for _, u := range byteUnits {
		if bytes != 0 && bytes%u.size == 0 {
			return strconv.FormatInt(bytes/u.size, 10) + u.name
		}
	}
	return "0"
}
