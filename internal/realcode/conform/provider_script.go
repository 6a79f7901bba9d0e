package conform

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

var scriptAPIs = []string{
	history.ListScaleSets.String(), history.GetScaleSet.String(), history.ListVMs.String(),
	history.SetCapacity.String(), history.DeleteInstances.String(),
}

// script is an Azure that gives a recording's replies, for as long as it gets the
// recording's requests.
type script struct {
	// Client is nil: no recording has the calls of Deallocate mode.
	azureapi.Client
	env        cloudprovider.Env
	calls      []providerCall // of the current step
	made       int
	difference string

	etags      []string // a cloud.ETag is an index; the first is none
	operations map[int]*scriptOperation
}

type scriptOperation struct {
	ended sim.Signal
	end   *providerStep
}

func newScript(env cloudprovider.Env) *script {
	return &script{env: env, etags: []string{""}, operations: map[int]*scriptOperation{}}
}

func (s *script) expect(calls []providerCall) { s.calls, s.made = calls, 0 }

// verdict returns the first difference in the calls of the step.
func (s *script) verdict() string {
	if s.difference == "" && s.made < len(s.calls) {
		return differs(fmt.Sprint("call ", s.made+1), s.calls[s.made].String(), "none")
	}
	return s.difference
}

// call returns the recorded reply. After any other request it ends the model's
// processes, since the recording does not say what Azure would have answered.
func (s *script) call(api history.API, got request) (*reply, error) {
	got.API = api.String()
	if s.made < len(s.calls) && s.calls[s.made].equal(got) {
		s.made++
		r := &s.calls[s.made-1].Reply
		return r, r.Failure.err()
	}
	recorded := "none"
	if s.made < len(s.calls) {
		recorded = s.calls[s.made].String()
	}
	s.difference = differs(fmt.Sprint("call ", s.made+1), recorded, got.String())
	s.env.Processes.Kill()
	panic("conform: a killed process ran on")
}

func (r request) equal(other request) bool {
	return r.API == other.API && r.Capacity == other.Capacity && r.IfMatch == other.IfMatch &&
		r.Force == other.Force && slices.Equal(r.IDs, other.IDs)
}

func (r request) String() string {
	text := r.API
	if r.Capacity != 0 || r.API == history.SetCapacity.String() {
		text += fmt.Sprint(" ", r.Capacity)
	}
	if r.IfMatch != "" {
		text += " ifMatch " + r.IfMatch
	}
	if len(r.IDs) > 0 {
		text += fmt.Sprint(" ", r.IDs)
	}
	if r.Force {
		text += " forced"
	}
	return text
}

func (f *recordedFailure) err() error {
	if f == nil {
		return nil
	}
	return &azureapi.Failure{
		Status: f.Status, Code: f.Code, Message: f.Message, RetryAfter: time.Duration(f.RetryAfter) * time.Second,
	}
}

func (s *script) etag(name string) azureapi.ETag {
	if i := slices.Index(s.etags, name); i >= 0 {
		return azureapi.ETag(i)
	}
	s.etags = append(s.etags, name)
	return azureapi.ETag(len(s.etags) - 1)
}

func (s *script) scaleSet(r *reply) azureapi.ScaleSet {
	return azureapi.ScaleSet{Capacity: r.Capacity, ETag: s.etag(r.ETag), Missing: r.Missing}
}

func (s *script) ListScaleSets() ([]azureapi.ScaleSet, error) {
	r, err := s.call(history.ListScaleSets, request{})
	return []azureapi.ScaleSet{s.scaleSet(r)}, err
}

func (s *script) GetScaleSet(int) (azureapi.ScaleSet, error) {
	r, err := s.call(history.GetScaleSet, request{})
	return s.scaleSet(r), err
}

var (
	scriptProvisioning = map[string]azureapi.Provisioning{
		"": azureapi.ProvisioningAbsent, "Creating": azureapi.Creating, "Updating": azureapi.Updating,
		"Succeeded": azureapi.Succeeded, "Failed": azureapi.Failed, "Deleting": azureapi.Deleting,
	}
	// A VM with no instance view at all counts as running.
	scriptPower = map[string]azureapi.Power{
		"": azureapi.Running, "starting": azureapi.Starting, "running": azureapi.Running, "stopping": azureapi.Stopping,
		"stopped": azureapi.Stopped, "deallocating": azureapi.Deallocating, "deallocated": azureapi.Deallocated,
	}
)

func (s *script) ListVMs(int) ([]azureapi.VM, error) {
	r, err := s.call(history.ListVMs, request{})
	vms := make([]azureapi.VM, len(r.VMs))
	for i, vm := range r.VMs {
		provisioning, known := scriptProvisioning[vm.Provisioning]
		if !known {
			provisioning = azureapi.Migrating // Azure may send any text, and the provider knows this one no better
		}
		vms[i] = azureapi.VM{ID: vm.ID, Provisioning: provisioning, Power: scriptPower[vm.Power]}
	}
	return vms, err
}

func (s *script) SetCapacity(_, capacity int, ifMatch azureapi.ETag, _ history.Ref) (azureapi.Operation, error) {
	return s.begin(s.call(history.SetCapacity, request{Capacity: capacity, IfMatch: s.etags[ifMatch]}))
}

func (s *script) DeleteInstances(r azureapi.Removal, force bool) (azureapi.Operation, error) {
	return s.begin(s.call(history.DeleteInstances, request{IDs: r.IDs, Force: force}))
}

func (s *script) begin(r *reply, err error) (azureapi.Operation, error) {
	if err == nil {
		s.operations[r.Operation] = &scriptOperation{}
	}
	return azureapi.Operation{ID: r.Operation}, err
}

func (s *script) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	if !s.env.Settings.WatchTimesOut {
		deadline = sim.Never // the limit is the client's, whose giving up is a step of the recording
	}
	o := s.operations[op.ID]
	if !o.ended.Wait(s.env.Engine, deadline) {
		return 0, &azureapi.Failure{Code: azureapi.CodePollingTimeout}
	}
	return s.etag(o.end.ETag), o.end.Failure.err()
}

// finish ends the operation that an OperationDone names.
func (s *script) finish(step *providerStep) {
	if o := s.operations[step.Operation]; o != nil {
		o.end = step
		o.ended.Raise(s.env.Engine)
	} else if s.difference == "" {
		s.difference = fmt.Sprintf("operation %d ends, but no call began it", step.Operation)
	}
}
