package simtest

import (
	"context"
	"net/http"
	"testing"

	"github.com/azscalesim/azscalesim/internal/realcode/plug"
)

// Process is what one life of a plugged-in autoscaler is run with.
type Process struct {
	// Env is its Azure. Span is optional here. Config has a secret that only this process can use.
	Env
	// Name is that of its pod, and so its identity for the lease. A rollout changes it.
	Name string
	// Flags are the scenario's, as --name=value. Those that the model ignores are left out.
	Flags []string
	// KubernetesURL and Kubernetes are the Host and the Transport of a rest.Config,
	// whose ContentType must be application/json.
	KubernetesURL string
	Kubernetes    http.RoundTripper

	// Started must be called once start-up is over. Until then the autoscaler counts as down.
	//
	// curSize is as [Provider.CurSize]. If it is nil, the invariants about the believed size
	// cannot break. health, if not nil, answers the liveness probe.
	Started func(curSize func(group string) int, health http.Handler)
	// Iterate runs one iteration of the main loop. On a fake clock that would take no time, so it lets
	// the scenario's loopTime pass first. A panic in it is a crash. The error says that the process has ended.
	Iterate func(runOnce func()) error
}

// WithAutoscaler runs a whole autoscaler of your own against the scenario's Azure and Kubernetes,
// on the fake clock of testing/synctest. It calls main at each start, and ends ctx when the process
// is to end. If main returns before that, the process has exited, and the kubelet restarts it.
//
// With stock Go the clock stops if a goroutine waits for a mutex that another holds across a slow
// call, and the run then fails at once. To have it go on, test with
//
//	go test -tags idlemutex -ldflags=-checklinkname=0
//
// Call it once, outside a property. Until t ends it sets the process's environment
// and seeds math/rand, so t cannot be parallel.
func WithAutoscaler(t *testing.T, main func(ctx context.Context, p Process) error) RunOption {
	t.Helper()
	plugged := plug.NewWholeRunner(t, func(ctx context.Context, p plug.Process) error {
		return main(ctx, Process{
			Env: Env(p.Env), Name: p.Name, Flags: p.Flags, KubernetesURL: p.KubernetesURL, Kubernetes: p.Kubernetes,
			Started: p.Started, Iterate: p.Iterate,
		})
	})
	return func(r *runner) {
		r.replay = plugged.Run
		r.shrinkReplays = 60 // each may take seconds
	}
}
