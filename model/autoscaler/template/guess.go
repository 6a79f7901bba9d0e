package template

import (
	"maps"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

// What the Azure provider's TemplateNodeInfo assumes of every node.
const guessedMaxPods = 110

var kubeProxy = kubeapi.Resources{CPU: 100, Pods: 1}

// guessOf returns the provider's template, or nil if it has none for the group.
func (p *Provider) guessOf(pool int) *Template {
	g := &p.groups[pool]
	if machines := p.Groups[pool].Machines; machines != nil && !machines.HasTemplate() {
		return nil
	}
	if !g.guessed {
		g.guess, g.guessed = p.guess(pool), true
	}
	return g.guess
}

// guess follows buildNodeFromTemplate. It knows the scale set, and nothing that only a kubelet does.
func (p *Provider) guess(pool int) *Template {
	shape, spec := &p.Shapes.Pools[pool], &p.scenario.Pools[pool]
	t := &Template{NodeSpec: shape.NodeSpec, Source: history.FromGuess}
	if p.Groups[pool].Machines == nil {
		size, known := p.sizeOf(spec, shape)
		if !known {
			return nil
		}
		tags := spec.TemplateTags()
		t.Capacity = kubeapi.Resources{
			CPU: valueOr(tags.CPU, size.CPU), Memory: valueOr(tags.Memory, size.Memory),
			Pods: valueOr(tags.Pods, guessedMaxPods), GPUs: valueOr(tags.GPUs, size.GPUs),
		}
		t.Allocatable, t.Labels = t.Capacity, p.guessLabels(spec, tags.Labels, size.GPUs > 0)
		// AKS tells its autoscaler the pool's own labels and taints.
		if !p.scenario.Autoscaler.Managed || len(spec.Taints) == 0 {
			t.Taints = tags.Taints
		}
	}
	t.Taints = p.lasting(t.Taints)
	zone := shape.Zones.First()
	if shape.Zones.Len() > 1 && !p.Settings.GuessesOneZone {
		zone = kubeapi.JoinedZones
	}
	p.place(t, zone)
	return t
}

// place puts a guess in a zone, with every DaemonSet that it takes to run there.
func (p *Provider) place(t *Template, zone kubeapi.Zone) {
	pods := p.Shapes.DaemonSetsFor(&t.NodeSpec, zone, kubeapi.EveryPriority).Plus(1, kubeProxy)
	t.Zone, t.Free = zone, t.Allocatable.Minus(1, pods).Max(kubeapi.Resources{})
}

// sizeOf returns the capacity of the pool's VM size, if the provider can find it out.
func (p *Provider) sizeOf(spec *scenarios.Pool, shape *kubeapi.Pool) (kubeapi.Resources, bool) {
	if spec.VMSize == "" {
		return shape.Capacity, true
	}
	size, listed := vmsize.Lookup(spec.VMSize)
	switch s := p.Settings; {
	case !listed:
		return shape.Capacity, s.Config.DynamicSizes
	case s.Config.DynamicSizes:
		return kubeapi.Resources{CPU: size.CPUs * 1000, Memory: size.Memory, GPUs: size.GPUs}, true
	default:
		inTable := [...]bool{true, s.KnowsSizes1, s.KnowsSizes2, s.KnowsSizes3, s.KnowsSizes4}[size.Since]
		return kubeapi.Resources{CPU: size.BilledCPUs * 1000, Memory: size.Memory, GPUs: size.GPUs}, inTable
	}
}

// guessLabels returns the labels of a guess. Every tag is one, under its own name.
func (p *Provider) guessLabels(spec *scenarios.Pool, fromTags map[string]string, hasGPUs bool) map[string]string {
	if len(spec.Tags)+len(spec.Labels) == 0 && !hasGPUs {
		return nil
	}
	labels := map[string]string{}
	maps.Copy(labels, spec.Tags)
	for _, key := range [...]string{kubeapi.OSLabel, kubeapi.ArchLabel} {
		if value, ok := spec.Labels[key]; ok {
			labels[key] = value
		}
	}
	if p.scenario.Autoscaler.Managed && len(spec.Labels) > 0 {
		fromTags = spec.Labels
	}
	maps.Copy(labels, fromTags)
	if hasGPUs && p.Settings.GuessesGPULabels && p.Settings.Config.PredictLabels {
		labels[release.GPULabel], labels[release.LegacyGPULabel] = "nvidia", "nvidia"
	}
	return labels
}

func valueOr(p *int64, otherwise int64) int64 {
	if p == nil {
		return otherwise
	}
	return *p
}
