// Package prose writes numbers, times and lists as a sentence has them.
package prose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Duration writes a time with no needless zeros, as "7m" or "1.5s".
func Duration(d time.Duration) string {
	text := d.String()
	for _, zero := range [...]string{"m0s", "h0m"} {
		if strings.HasSuffix(text, zero) {
			text = text[:len(text)-2]
		}
	}
	return text
}

// Clock writes an instant or a length of time in whole seconds, as "7m10s" or "2h".
func Clock(d time.Duration) string { return Duration(d.Truncate(time.Second)) }

// Number writes a number with no exponent and no needless zeros.
func Number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// Count writes a number with its noun, as "1 VM" or "33 VMs".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Plural(n, noun, noun+"s") }

// Plural chooses the words that go with a number.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List joins the items with commas and "and". Past most, it counts the rest.
func List(items []string, most int) string {
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Capital gives a capital to a text of our own. A user's name must not be its first word.
func Capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
