package conform

import (
	"errors"
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// Replay puts the recorded requests to the model, and compares each call, answer,
// error and curSize. There is no tolerance.
func (p *Provider) Replay() Result {
	r := newProviderRun(p)
	defer r.env.Engine.Close()
	result := Result{Release: p.Release, Name: p.Name, Exact: true}
	for i := range p.Steps {
		step := &p.Steps[i]
		if difference := r.play(step); difference != "" {
			result.Exact = false
			result.Difference = fmt.Sprintf("step %d (%s at %v): %s", i+1, step.Do, step.instant(), difference)
			break
		}
	}
	return result
}

func (s *providerStep) instant() time.Duration { return time.Duration(s.At) * time.Millisecond }

// providerRun is the model in the course of one recording.
type providerRun struct {
	env      cloudprovider.Env
	azure    *script
	provider cloudprovider.Provider
	group    cloudprovider.Group

	got    answer // of the current step
	asking bool   // the step has not returned yet
	exited bool
}

func newProviderRun(p *Provider) *providerRun {
	engine := sim.New(1)
	r := &providerRun{}
	r.env = cloudprovider.Env{
		Engine:    engine,
		Processes: engine.NewGroup(),
		History:   history.New(engine),
		Settings:  p.Settings,
		Pools:     []cloudprovider.Pool{{Name: "pool", Min: p.Pool.Min, Max: p.Pool.Max, Spot: p.Pool.Spot}},
		Crash: func(int, history.Ref) {
			r.got.Error, r.exited = "panic", true
			r.env.Processes.Kill()
		},
	}
	r.env.History.Pools = make([]history.Pool, 1)
	r.azure = newScript(r.env)
	return r
}

// play runs one step, and returns its first difference.
func (r *providerRun) play(step *providerStep) string {
	if r.exited {
		return "the recording goes on, but the model's process has ended"
	}
	engine := r.env.Engine
	r.azure.expect(step.Calls)
	r.got = answer{}
	engine.RunUntil(step.instant()) // the provider's own timers come first

	if ask := asks[step.Do]; ask != nil {
		r.asking = true
		r.env.Processes.Go(tick.Loop, func() {
			defer func() { r.asking = false }()
			r.got.Error = errorKind(ask(r, step))
		})
	} else if step.Do == doOperationDone {
		r.azure.finish(step)
	}
	for r.asking && r.azure.difference == "" && engine.Next() != sim.Never {
		engine.Step() // Start may pause between its tries
	}
	engine.RunUntil(engine.Now())

	if difference := r.azure.verdict(); difference != "" {
		return difference
	}
	if difference := step.differsFrom(r.got); difference != "" {
		return difference
	}
	switch size := r.curSize(); {
	case step.CurSize != nil:
		return differs("curSize", *step.CurSize, size)
	case r.provider != nil: // a Start that fails has no size
		return differs("curSize", 0, size)
	}
	return ""
}

// curSize comes from the history, which holds that to the recordings too.
func (r *providerRun) curSize() int {
	if sizes := r.env.History.Sizes; len(sizes) > 0 {
		return sizes[len(sizes)-1].To
	}
	return -1
}

// asks has the request behind each step that makes one.
var asks = map[string]func(*providerRun, *providerStep) error{
	doStart: func(r *providerRun, _ *providerStep) (err error) {
		r.provider, err = vmss.Start(r.env, r.azure)
		if r.exited = err != nil; !r.exited {
			r.group = r.provider.Group(0)
		}
		return err
	},
	"Refresh": func(r *providerRun, _ *providerStep) error { return r.provider.Refresh() },
	"TargetSize": func(r *providerRun, _ *providerStep) error {
		size, err := r.group.TargetSize()
		if err == nil {
			r.got.Size = size
		}
		return err
	},
	"Nodes": func(r *providerRun, _ *providerStep) error {
		instances, err := r.group.Nodes()
		for _, in := range instances {
			r.got.Instances = append(r.got.Instances, recordInstance(in))
		}
		return err
	},
	"HasInstance": func(r *providerRun, s *providerStep) error {
		presence := r.group.HasInstance(s.IDs[0])
		r.got.Found = presence == cloudprovider.Present || presence == cloudprovider.MaybePresent
		if presence == cloudprovider.MaybePresent || presence == cloudprovider.MaybeGone {
			return cloudprovider.ErrNotImplemented
		}
		return nil
	},
	"IncreaseSize": func(r *providerRun, s *providerStep) error {
		return r.group.IncreaseSize(s.Delta, history.Ref{})
	},
	"DecreaseTargetSize": func(r *providerRun, s *providerStep) error {
		return r.group.DecreaseTargetSize(s.Delta, history.Ref{})
	},
	"DeleteNodes": func(r *providerRun, s *providerStep) error {
		return r.group.DeleteNodes(cloudprovider.Deletion{IDs: s.IDs, Unregistered: s.Unregistered})
	},
	"ForceDeleteNodes": func(r *providerRun, s *providerStep) error {
		return r.group.DeleteNodes(cloudprovider.Deletion{IDs: s.IDs, Unregistered: s.Unregistered, Force: true})
	},
}

var errorKinds = map[error]string{
	nil:                              "",
	cloudprovider.ErrMinSize:         "min-size",
	cloudprovider.ErrMaxSize:         "max-size",
	cloudprovider.ErrBadDelta:        "bad-delta",
	cloudprovider.ErrUnknownInstance: "unknown-instance",
	cloudprovider.ErrNoScaleSet:      "no-scale-set",
	cloudprovider.ErrSizeUnknown:     "size-unknown",
	cloudprovider.ErrNotImplemented:  "not-implemented",
}

func errorKind(err error) string {
	if kind, ok := errorKinds[err]; ok {
		return kind
	}
	if failure := (*azureapi.Failure)(nil); errors.As(err, &failure) {
		return "azure"
	}
	return err.Error()
}

func recordInstance(in cloudprovider.Instance) recordedInstance {
	states := [...]string{cloudprovider.Unset: "Unset", cloudprovider.Running: "Running", cloudprovider.Creating: "Creating", cloudprovider.Deleting: "Deleting"}
	recorded := recordedInstance{ID: in.ID, State: states[in.State]}
	if in.Failed {
		recorded.ErrorCode = "provisioning-state-failed"
	}
	return recorded
}

func (in recordedInstance) String() string {
	if in.ErrorCode != "" {
		return fmt.Sprintf("id %d %s (%s)", in.ID, in.State, in.ErrorCode)
	}
	return fmt.Sprintf("id %d %s", in.ID, in.State)
}

func (a answer) differsFrom(model answer) string {
	switch {
	case a.Error != model.Error:
		return differs("error", orNone(a.Error), orNone(model.Error))
	case a.Size != model.Size:
		return differs("size", a.Size, model.Size)
	case a.Found != model.Found:
		return differs("found", a.Found, model.Found)
	}
	for i := range min(len(a.Instances), len(model.Instances)) {
		if a.Instances[i] != model.Instances[i] {
			return differs(fmt.Sprint("instance ", i+1), a.Instances[i], model.Instances[i])
		}
	}
	return differs("number of instances", len(a.Instances), len(model.Instances))
}

func differs[T comparable](what string, recorded, model T) string {
	if recorded == model {
		return ""
	}
	return fmt.Sprintf("%s: recorded %v, model %v", what, recorded, model)
}

func orNone(text string) string {
	if text == "" {
		return "none"
	}
	return text
}
