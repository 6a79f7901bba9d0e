// Package demand reads a workload's demand over time, from Grafana or Prometheus.
package demand

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Curve is one series.
type Curve struct {
	// Name and Namespace are text of the file's, or "": check them before showing them.
	Name, Namespace string
	Unit            Unit
	// Points are in order, and there are at least two.
	Points []Point
}

// Unit is what a curve counts.
type Unit int

// The units.
const (
	Pods Unit = iota
	Cores
	Bytes
)

// Point is a sample.
type Point struct {
	At    time.Time
	Value float64
}

var (
	label = regexp.MustCompile(`(\w+)\s*=\s*"?([\w.-]+)"?\s*[,})]`)
	// nameLabels are those that can name a workload, the likeliest first.
	nameLabels = []string{
		"deployment", "statefulset", "horizontalpodautoscaler", "hpa", "workload", "owner_name", "created_by_name",
		"app", "namespace",
	}
	legend = regexp.MustCompile(`^(?:([\w-]+)/)?([\w.-]+)$`)
	cores  = regexp.MustCompile(`(?i)(?:^|[^a-z-])(?:cpu|cores)(?:$|[^a-z-])`)
	bytes  = regexp.MustCompile(`(?i)(?:^|[^a-z-])(?:memory|bytes)(?:$|[^a-z-])`)
)

// named returns a curve for a query, a set of labels or a legend.
func named(title string) Curve {
	labels := map[string]string{}
	for _, m := range label.FindAllStringSubmatch(title, -1) {
		labels[strings.ToLower(m[1])] = m[2]
	}
	c := Curve{Namespace: labels["namespace"]}
	if i := slices.IndexFunc(nameLabels, func(key string) bool { return labels[key] != "" }); i >= 0 {
		c.Name = labels[nameLabels[i]]
	} else if m := legend.FindStringSubmatch(title); m != nil {
		c.Namespace, c.Name = m[1], m[2]
	}
	switch metric := strings.Replace(title, `"`+c.Name+`"`, "", 1); {
	case cores.MatchString(metric):
		c.Unit = Cores
	case bytes.MatchString(metric):
		c.Unit = Bytes
	}
	return c
}

// add passes over a sample that has no value.
func (c *Curve) add(at time.Time, value float64) error {
	const most = 1e15
	switch {
	case math.IsNaN(value):
	case value < 0 || value > most:
		return errors.New("a value is negative or past any demand")
	default:
		c.Points = append(c.Points, Point{at, value})
	}
	return nil
}

// finished puts the samples in order, and leaves out the series that have too few.
func finished(curves []Curve) ([]Curve, error) {
	curves = slices.DeleteFunc(curves, func(c Curve) bool { return len(c.Points) < 2 })
	for _, c := range curves {
		slices.SortStableFunc(c.Points, func(a, b Point) int { return a.At.Compare(b.At) })
	}
	if len(curves) == 0 {
		return nil, errors.New("it has no series with two samples or more; a demand curve takes a range query")
	}
	return curves, nil
}

// IsRangeQuery reports whether n is the data of a reply from Prometheus.
func IsRangeQuery(n *tree.Node) bool { return n.Get("resultType") != nil && n.Get("result") != nil }

// ReadRangeQuery reads the data of a reply to /api/v1/query_range.
func ReadRangeQuery(n *tree.Node) ([]Curve, error) {
	var curves []Curve
	for _, series := range n.Get("result").Children() {
		var title strings.Builder
		for _, l := range series.Get("metric").Children() {
			fmt.Fprintf(&title, "%s=%q,", l.Key, l.Text)
		}
		c := named(title.String())
		for _, sample := range series.Get("values").Children() {
			at, isTime := fromEpoch(sample.Child("0").Value())
			value, err := strconv.ParseFloat(sample.Child("1").Value(), 64)
			if err != nil || !isTime {
				return nil, fmt.Errorf("line %d: a sample is not a time and a number", sample.Line)
			}
			if err := c.add(at, value); err != nil {
				return nil, fmt.Errorf("line %d: %w", sample.Line, err)
			}
		}
		curves = append(curves, c)
	}
	return finished(curves)
}

// fromEpoch reads seconds or milliseconds since 1970.
func fromEpoch(text string) (time.Time, bool) {
	n, err := strconv.ParseFloat(text, 64)
	if n < 1e11 {
		n *= 1000
	}
	if err != nil || !(n >= 1e11 && n < 1e13) {
		return time.Time{}, false
	}
	return time.UnixMilli(int64(n)).UTC(), true
}
