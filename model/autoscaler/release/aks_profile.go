package release

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The AKS profile has only the first of these, which upstream has since replaced by the second.
const (
	bulkDelete           = "max-empty-bulk-delete"
	scaleDownParallelism = "max-scale-down-parallelism"
)

// AKSKeys lists the modelled flags that an AKS profile can set. Its keys have the same names.
func AKSKeys() []string {
	var keys []string
	for _, o := range flagTable().options {
		if _, ok := o.field.Tag.Lookup("aks"); ok {
			keys = append(keys, o.name)
		}
	}
	return keys
}

// FlagOfAKSKey returns the flag that a key of the profile sets in this release. The key may be
// in kebab, camel or snake case. That AKS passes on max-empty-bulk-delete under its new name is assumed.
func (r *Release) FlagOfAKSKey(key string) (flag string, ok bool) {
	bare := strings.NewReplacer("-", "", "_", "").Replace
	key = bare(key)
	for _, o := range flagTable().options {
		switch {
		case !strings.EqualFold(bare(o.name), key):
		case o.name == bulkDelete && !o.in.has(r.version):
			return scaleDownParallelism, true
		default:
			return o.name, true
		}
	}
	return "", false
}

// SpellForAKS returns a flag as `az aks update --cluster-autoscaler-profile` takes
// it, such as "scan-interval=60s", or says why the profile cannot hold it.
func SpellForAKS(flag, value string) (string, error) {
	t := flagTable()
	o, err := t.find(flag)
	if err != nil {
		return "", err
	}
	if o.name == scaleDownParallelism {
		o = t.get(bulkDelete)
	}
	unit, ok := o.field.Tag.Lookup("aks")
	if !ok {
		return "", fmt.Errorf("the AKS profile has no %s", o.name)
	}
	var s Settings
	if err := t.set(&s, o, value); err != nil {
		return "", err
	}
	text, want := spellForAKS(t.field(&s, o).Interface(), unit)
	if want != "" {
		return "", fmt.Errorf("the AKS profile takes only %s for %s", want, o.name)
	}
	return o.name + "=" + text, nil
}

// spellForAKS returns the value's text, or else what AKS wants in its place.
func spellForAKS(value any, unit string) (text, want string) {
	switch v := value.(type) {
	case time.Duration:
		step, name := time.Second, "whole seconds"
		if unit == "m" {
			step, name = time.Minute, "whole minutes"
		}
		if v%step != 0 {
			return "", name
		}
		return strconv.FormatInt(int64(v/step), 10) + unit, ""
	case Decimal:
		if unit == "%" && v%One != 0 {
			return "", "a whole number"
		}
		return strconv.FormatFloat(float64(v)/float64(One), 'f', -1, 64), ""
	case []Expander:
		if len(v) > 1 || v[0] == LeastNodes {
			return "", "one of random, least-waste, most-pods and priority"
		}
		return string(v[0]), ""
	}
	return fmt.Sprint(value), ""
}
