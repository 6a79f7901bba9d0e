package simtest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/azscalesim/azscalesim/internal/realcode/plug"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
)

// Env is what a plugged-in provider is built from.
type Env struct {
	// Config is the JSON of --cloud-config: a subscription, a resource group, a
	// client secret for our login service, and the scenario's settings.
	Config []byte
	// NodeGroups are the values of --nodes, as min:max:name.
	NodeGroups []string
	// URL is the endpoint of ARM and of login. The file that
	// AZURE_ENVIRONMENT_FILEPATH names has it too.
	URL string
	// Transport must carry all of the provider's requests. It refuses other hosts.
	Transport http.RoundTripper
	// Span must be the SDK's tracer. It tells the simulator when the provider waits
	// for Azure, perhaps with a mutex locked, and which goroutines poll operations.
	Span func(ctx context.Context, name string) (spanCtx context.Context, end func())
}

// Provider is the part of the autoscaler's CloudProvider and NodeGroup that bears
// on sizes. A group is named as in the scenario, and a machine by its provider ID:
// "azure://" and its resource ID. No two calls overlap, and a panic in one is a
// crash of the autoscaler.
type Provider interface {
	Refresh() error
	TargetSize(group string) (int, error)
	IncreaseSize(group string, delta int) error
	DecreaseTargetSize(group string, delta int) error
	DeleteNodes(group string, d Deletion) error
	// Nodes lists the machines. The sequence is read again after later calls, since
	// upstream's main loop keeps the provider's own slice and sees changes to it.
	Nodes(group string) (iter.Seq[Instance], error)

	// NodeGroupForNode returns "" for a machine that it does not know. Like
	// HasInstance, it must answer from memory.
	NodeGroupForNode(providerID string) string
	// HasInstance returns errors.ErrUnsupported for upstream's ErrNotImplemented.
	HasInstance(providerID string) (bool, error)
	// CurSize returns the size in memory, or -1, and must not renew it. It must take
	// no lock, and needs none: all of the provider's goroutines are blocked meanwhile.
	CurSize(group string) int
}

// Deletion is a call of DeleteNodes.
type Deletion struct {
	ProviderIDs []string
	// Unregistered says that the nodes are stand-ins for machines that never registered.
	Unregistered bool
	// Force asks for ForceDeleteNodes. A provider without it returns errors.ErrUnsupported.
	Force bool
}

// Instance is a machine as the provider lists it.
type Instance struct {
	ProviderID string
	State      InstanceState
	// Failed says that a creation error is attached.
	Failed bool
}

// InstanceState has the values of upstream's InstanceState, and 0 for no status.
type InstanceState int

// The states of an instance.
const (
	InstanceRunning  InstanceState = 1
	InstanceCreating InstanceState = 2
	InstanceDeleting InstanceState = 3
)

// WithProvider runs the main loop of the scenario's release around a provider of
// your own, on the fake clock of testing/synctest. It calls start at each start of
// the autoscaler, which exits if that fails.
//
// Call it once, outside a property. Until t ends it sets the process's environment
// and seeds math/rand, so t cannot be parallel.
func WithProvider(t *testing.T, start func(Env) (Provider, error)) RunOption {
	t.Helper()
	plugged := plug.NewRunner(t, func(env plug.Env) (plug.Provider, error) {
		provider, err := start(Env(env))
		if err == nil && provider == nil {
			err = errors.New("the function given to WithProvider returned neither a provider nor an error")
		}
		a := adapter{provider: provider}
		for _, spec := range env.NodeGroups {
			a.groups = append(a.groups, spec[strings.LastIndex(spec, ":")+1:])
		}
		return a, err
	})
	return func(r *runner) {
		r.replay = plugged.Run
		r.shrinkReplays = 150 // each takes milliseconds, not microseconds
	}
}

// adapter turns the models' numbers into the names that a provider knows.
type adapter struct {
	provider Provider
	groups   []string
}

func (a adapter) providerID(pool int, id int32) string {
	return "azure://" + azureapi.InstanceID(a.groups[pool], id)
}

func (a adapter) Refresh() error { return a.provider.Refresh() }

func (a adapter) CurSize(pool int) int { return a.provider.CurSize(a.groups[pool]) }

func (a adapter) TargetSize(pool int) (int, error) { return a.provider.TargetSize(a.groups[pool]) }

func (a adapter) IncreaseSize(pool, delta int) error {
	return a.provider.IncreaseSize(a.groups[pool], delta)
}

func (a adapter) DecreaseTargetSize(pool, delta int) error {
	return a.provider.DecreaseTargetSize(a.groups[pool], delta)
}

func (a adapter) DeleteNodes(pool int, d cloudprovider.Deletion) error {
	deletion := Deletion{Unregistered: d.Unregistered, Force: d.Force}
	for _, id := range d.IDs {
		deletion.ProviderIDs = append(deletion.ProviderIDs, a.providerID(pool, id))
	}
	return a.provider.DeleteNodes(a.groups[pool], deletion)
}

func (a adapter) Nodes(pool int) (iter.Seq[cloudprovider.Instance], error) {
	instances, err := a.provider.Nodes(a.groups[pool])
	if err != nil || instances == nil {
		return nil, err
	}
	states := map[InstanceState]cloudprovider.State{
		InstanceRunning: cloudprovider.Running, InstanceCreating: cloudprovider.Creating, InstanceDeleting: cloudprovider.Deleting,
	}
	return func(yield func(cloudprovider.Instance) bool) {
		for in := range instances {
			id, err := strconv.ParseUint(in.ProviderID[strings.LastIndex(in.ProviderID, "/")+1:], 10, 31)
			if err != nil {
				panic(fmt.Sprintf("Nodes listed %q, which is not the provider ID of a scale set's VM", in.ProviderID))
			}
			if !yield(cloudprovider.Instance{ID: int32(id), State: states[in.State], Failed: in.Failed}) {
				return
			}
		}
	}, nil
}

func (a adapter) Owns(pool int, id int32) bool {
	return strings.EqualFold(a.provider.NodeGroupForNode(a.providerID(pool, id)), a.groups[pool])
}

func (a adapter) HasInstance(pool int, id int32) cloudprovider.Presence {
	switch found, err := a.provider.HasInstance(a.providerID(pool, id)); {
	case err == nil && found:
		return cloudprovider.Present
	case err == nil:
		return cloudprovider.Gone
	case found:
		return cloudprovider.MaybePresent
	default:
		return cloudprovider.MaybeGone
	}
}
