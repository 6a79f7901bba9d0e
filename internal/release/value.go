package release

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

func parseFlag(_ *option, into reflect.Value, text string) (err error) {
	switch p := into.Addr().Interface().(type) {
	case *bool:
		*p, err = strconv.ParseBool(text)
	case *int:
		*p, err = strconv.Atoi(text)
	case *time.Duration:
		*p, err = time.ParseDuration(text)
	case *Decimal:
		var f float64
		f, err = strconv.ParseFloat(text, 64)
		*p = Decimal(math.Round(f * float64(One)))
	case *Limits:
		_, err = fmt.Sscanf(text, "%d:%d", &p.Min, &p.Max)
	case *[]Expander:
		*p = nil
		for name := range strings.SplitSeq(text, ",") {
			*p = append(*p, Expander(name))
		}
	}
	return err
}

func parseKey(o *option, into reflect.Value, text string) error {
	if _, ok := into.Interface().(time.Duration); ok {
		if text == "0" {
			return nil
		}
		text += "s"
	}
	return parseFlag(o, into, text)
}
