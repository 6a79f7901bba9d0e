package scenarios

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// The beginnings of the tags that the Azure provider reads.
const (
	templateTag = "k8s.io_cluster-autoscaler_node-template_"
	labelTag    = templateTag + "label_"
	taintTag    = templateTag + "taint_"
	resourceTag = templateTag + "resources_"
	optionTag   = templateTag + "autoscaling-options_"
)

// A tag's name cannot hold a "/".
var (
	escapeKey   = strings.NewReplacer("_", "~2", "/", "_")
	unescapeKey = strings.NewReplacer("_", "/", "~2", "_")
)

// LabelTag returns the name of the tag that puts a label on an empty pool's template.
func LabelTag(key string) string { return labelTag + escapeKey.Replace(key) }

// TaintTag returns the name and value of the tag that puts a taint on it.
func TaintTag(t Taint) (name, value string) {
	return taintTag + escapeKey.Replace(t.Key), t.Value + ":" + string(t.Effect)
}

// ResourceTag returns the name of the tag that overrides a resource, such as cpu.
func ResourceTag(resource string) string { return resourceTag + escapeKey.Replace(resource) }

// OptionTag returns the name of the tag that overrides a flag for one pool, such as scaledownunneededtime.
func OptionTag(option string) string { return optionTag + option }

// TemplateTags is what a scale set's tags tell the autoscaler. What they do not say is nil.
type TemplateTags struct {
	Labels                  map[string]string
	Taints                  []Taint
	CPU, Memory, Pods, GPUs *int64

	UtilizationThreshold, GPUUtilizationThreshold *float64
	UnneededTime, UnreadyTime                     *time.Duration

	// Unread are the tags that begin like one of these, and have a name or value that the provider passes over.
	Unread []string
}

// TemplateTags reads the pool's tags.
func (p *Pool) TemplateTags() (t TemplateTags) {
	if len(p.Tags) == 0 {
		return t
	}
	t.Labels = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.Tags)) {
		if strings.HasPrefix(name, templateTag) && !t.read(name, p.Tags[name]) {
			t.Unread = append(t.Unread, name)
		}
	}
	return t
}

func (t *TemplateTags) read(name, value string) bool {
	if key, ok := strings.CutPrefix(name, labelTag); ok {
		t.Labels[unescapeKey.Replace(key)] = value
		return true
	}
	if key, ok := strings.CutPrefix(name, taintTag); ok {
		value, effect, _ := strings.Cut(value, ":")
		known := slices.Contains(taintEffects, TaintEffect(effect))
		if known {
			t.Taints = append(t.Taints, Taint{unescapeKey.Replace(key), value, TaintEffect(effect)})
		}
		return known
	}
	fraction := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	switch name {
	case ResourceTag("cpu"):
		return set(&t.CPU, units.ParseMilliCPU, value, int64(maxCPU))
	case ResourceTag("memory"):
		return set(&t.Memory, units.ParseBytes, value, int64(maxMemory))
	case ResourceTag("pods"):
		return set(&t.Pods, units.ParseBytes, value, maxPodsOnNode)
	case ResourceTag("nvidia.com/gpu"):
		return set(&t.GPUs, units.ParseBytes, value, maxGPUs)
	case optionTag + "scaledownutilizationthreshold":
		return set(&t.UtilizationThreshold, fraction, value, 100)
	case optionTag + "scaledowngpuutilizationthreshold":
		return set(&t.GPUUtilizationThreshold, fraction, value, 100)
	case optionTag + "scaledownunneededtime":
		return set(&t.UnneededTime, time.ParseDuration, strings.ToLower(value), maxTime)
	case optionTag + "scaledownunreadytime":
		return set(&t.UnreadyTime, time.ParseDuration, strings.ToLower(value), maxTime)
	}
	return strings.HasPrefix(name, resourceTag) // of a resource that no pod asks for here
}

func set[T ~int64 | float64](into **T, parse func(string) (T, error), text string, limit T) bool {
	value, err := parse(text)
	valid := err == nil && value >= 0 && value <= limit
	if valid {
		*into = &value
	}
	return valid
}
