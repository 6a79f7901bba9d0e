package klog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Workload is the owner of pods, as their names show it, and what the log says of them.
type Workload struct {
	Name, Namespace string
	// Misfits says, for each pool that could not take them, why not.
	Misfits map[int]history.MisfitKind
	// Blocker is why one of them kept a node from being drained.
	Blocker history.BlockerKind
}

// OtherMisfit stands for each of the scheduler's filters that is not in misfits.
const OtherMisfit = history.Skewed

// misfits has the scheduler's reasons. Of each kind the first is written.
var misfits = []struct {
	kind        history.MisfitKind
	part, whole string
}{
	{history.Tainted, "taint", "node(s) had untolerated taint"},
	{history.LacksLabel, "node affinity/selector", "node(s) didn't match Pod's node affinity/selector"},
	{history.LacksLabel, "node selector", ""},
	{history.TooLittleCPU, "Insufficient cpu", ""},
	{history.TooLittleMemory, "Insufficient memory", ""},
	{history.TooFewGPUs, "Insufficient nvidia.com/gpu", ""},
	{history.TooFewPodSlots, "Too many pods", ""},
	{OtherMisfit, "topology spread", "node(s) didn't match pod topology spread constraints"},
}

// blockers have the pod's name after their words, except for NotReplicated.
var blockers = [history.EvictionRefused + 1]string{
	history.NotReplicated:            " is not replicated",
	history.UnmovableKubeSystemPod:   "non-daemonset, non-mirrored, non-pdb-assigned kube-system pod present: ",
	history.NotSafeToEvictAnnotation: "pod annotated as not safe to evict present: ",
	history.LocalStorageRequested:    "pod with local storage present: ",
	history.NotEnoughPdb:             "not enough pod disruption budget to move ",
}

func parseBlocker(text string) (kind history.BlockerKind, pod string) {
	for i, words := range blockers {
		before, after, found := strings.Cut(text, words)
		switch kind = history.BlockerKind(i); {
		case !found || words == "":
		case kind == history.NotReplicated:
			return kind, word(before)
		default:
			return kind, word(after)
		}
	}
	return history.Unblocked, ""
}

// workload returns the index of a pod's owner. Some lines name a pod without its namespace.
func (l *Log) workload(pod string) int32 {
	namespace, name, qualified := strings.Cut(pod, "/")
	if !qualified {
		namespace, name = "", pod
	}
	name = ownerOf(name)
	i, found := l.workloadOf[name]
	switch {
	case !found && len(l.Workloads) == maxNames:
		return NoWorkload
	case !found:
		i = int32(len(l.Workloads))
		l.Workloads = append(l.Workloads, Workload{Name: strings.Clone(name), Misfits: map[int]history.MisfitKind{}})
		l.workloadOf[l.Workloads[i].Name] = i
	}
	if w := &l.Workloads[i]; w.Namespace == "" {
		w.Namespace = strings.Clone(namespace)
	}
	return i
}

// ownerOf takes off what controllers add to a name: an ordinal or a job's time, a
// template's hash, a random ending.
func ownerOf(pod string) string {
	const random = "bcdfghjklmnpqrstvwxz2456789"
	for range 2 {
		i := strings.LastIndexByte(pod, '-')
		end := pod[i+1:]
		isRandom := 5 <= len(end) && len(end) <= 10 && strings.Trim(end, random) == ""
		if i <= 0 || !isRandom && strings.Trim(end, "0123456789") != "" {
			break
		}
		if pod = pod[:i]; len(end) < 5 {
			break
		}
	}
	return pod
}

func (l *Log) noteMisfit(workload int32, pool int, text string) {
	if workload == NoWorkload || l.Workloads[workload].Misfits[pool] != history.Fits {
		return
	}
	why := OtherMisfit
	reason, _, _ := strings.Cut(text, "debugInfo") // which may list taints that did not matter
	for _, m := range slices.Backward(misfits) {
		if strings.Contains(reason, m.part) {
			why = m.kind
		}
	}
	if l.Workloads[workload].Misfits[pool] = why; why == history.Tainted {
		l.Pools[pool].addTaints(text)
	}
}

const (
	labelWord = `([A-Za-z0-9][\w./-]{0,200})`
	effects   = `(NoSchedule|NoExecute)`
)

// taintForms are a taint as a struct, as a template has it, and as the scheduler names it.
var taintForms = []*regexp.Regexp{
	regexp.MustCompile(`Key:` + labelWord + `, ?Value:` + labelWord + `?, ?Effect:` + effects),
	regexp.MustCompile(`\{` + labelWord + ` ` + labelWord + `? ` + effects),
	regexp.MustCompile(`taint \{` + labelWord + `: ` + labelWord + `?\}()`),
}

const spotKey = "kubernetes.azure.com/scalesetpriority"

func (p *Pool) addTaints(text string) {
	const most = 20
	for _, form := range taintForms {
		for _, m := range form.FindAllStringSubmatch(text[:min(len(text), 4000)], most) {
			t := scenarios.Taint{Key: strings.Clone(m[1]), Value: strings.Clone(m[2]), Effect: scenarios.NoSchedule}
			if m[3] == string(scenarios.NoExecute) {
				t.Effect = scenarios.NoExecute
			}
			known := slices.ContainsFunc(p.Taints, func(other scenarios.Taint) bool { return other.Key == t.Key })
			if !known && len(p.Taints) < most {
				p.Taints, p.Spot = append(p.Taints, t), p.Spot || t.Key == spotKey
			}
		}
	}
}

var vmSizeLabel = regexp.MustCompile(`instance-type:((?i:standard)_\w{1,40})[ \]]`)

func (p *Pool) addLabels(text string) {
	if p.VMSize != "" {
		return
	}
	if m := vmSizeLabel.FindStringSubmatch(text); m != nil {
		p.VMSize = strings.Clone(m[1])
	}
	p.Spot = p.Spot || strings.Contains(text, spotKey+":spot")
}
