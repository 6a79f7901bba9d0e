// Package units reads and writes the numbers of a scenario exactly: counts, times,
// Kubernetes quantities and probabilities. An error completes a sentence whose
// subject is the text that was read.
package units

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// The exponent is short, so that a number cannot take long to build.
var numberAndUnit = regexp.MustCompile(`^([+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)\s*(.*)$`)

var errTooLarge = errors.New("is past the limit: it is too large")

// split returns the decimal number that text starts with, or nil, and what follows it.
func split(text string) (number *big.Rat, unit string) {
	const longest = 400
	if len(text) > longest {
		return nil, ""
	}
	m := numberAndUnit.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil, ""
	}
	number, _ = new(big.Rat).SetString(strings.ReplaceAll(m[1], "_", ""))
	return number, m[2]
}

// scale returns number × by, rounded away from zero as Kubernetes rounds a quantity.
func scale(number *big.Rat, by int64) (int64, error) {
	whole, rest := new(big.Int).QuoRem(new(big.Int).Mul(number.Num(), big.NewInt(by)), number.Denom(), new(big.Int))
	if whole.Add(whole, big.NewInt(int64(rest.Sign()))); whole.BitLen() > 62 {
		return 0, errTooLarge
	}
	return whole.Int64(), nil
}

func whole(text string) (*big.Int, error) {
	number, unit := split(text)
	switch {
	case number != nil && strings.HasPrefix(unit, ","):
		return nil, errors.New("is not a whole number; write it without a comma")
	case number == nil || unit != "" || !number.IsInt():
		return nil, errors.New("is not a whole number")
	}
	return number.Num(), nil
}

// ParseInt reads a whole number that fits 32 bits, so that every machine reads the same.
func ParseInt(text string) (int32, error) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int32(n), nil
	}
	n, err := whole(text)
	if err != nil {
		return 0, err
	}
	if n.BitLen() > 31 {
		return 0, errTooLarge
	}
	return int32(n.Int64()), nil
}

// ParseUint reads a whole number of 64 bits.
func ParseUint(text string) (uint64, error) {
	n, err := whole(text)
	switch {
	case err != nil:
		return 0, err
	case n.Sign() < 0:
		return 0, errors.New("must not be negative")
	case !n.IsUint64():
		return 0, errTooLarge
	}
	return n.Uint64(), nil
}

// ParseFloat reads a finite number.
func ParseFloat(text string) (float64, error) {
	number, unit := split(text)
	if number == nil || unit != "" {
		return 0, errors.New("is not a number")
	}
	if _, err := scale(number, 1); err != nil {
		return 0, err
	}
	f, _ := number.Float64()
	return f, nil
}

// ParseBool reads the words that YAML has had for true and false.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on", "1":
		return true, nil
	case "false", "no", "n", "off", "0":
		return false, nil
	}
	return false, errors.New("is neither true nor false")
}

// ParseMillionths reads a probability such as 0.25 or 25%.
func ParseMillionths(text string) (int32, error) {
	number, unit := split(text)
	if number != nil && unit == "%" {
		number, unit = number.Quo(number, big.NewRat(100, 1)), ""
	}
	if number == nil || unit != "" || number.Sign() < 0 || number.Cmp(big.NewRat(1, 1)) > 0 {
		return 0, errors.New("is not a probability from 0 to 1, such as 0.25 or 25%")
	}
	n, err := scale(number, 1e6)
	return int32(n), err
}

// FormatFloat writes a number without an exponent.
func FormatFloat(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// FormatMillionths writes a probability as a decimal.
func FormatMillionths(n int32) string { return FormatFloat(float64(n) / 1e6) }
