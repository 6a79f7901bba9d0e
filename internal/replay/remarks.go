package replay

import (
	"errors"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// talkative is a client that makes the remarks which the provider logs around its calls.
type talkative struct {
	azureapi.Client
	history    *history.History
	fastDelete bool
	// ends holds, for each operation under way, the remark for its success.
	ends map[int]history.Remark
}

// withRemarks returns the client itself if nobody listens.
func withRemarks(env cloudprovider.Env, client azureapi.Client) azureapi.Client {
	if env.History.Listener == nil {
		return client
	}
	t := &talkative{Client: client, history: env.History, fastDelete: env.Settings.Config.FastDelete, ends: map[int]history.Remark{}}
	t.history.Say(history.Starting)
	return t
}

func (t *talkative) ListScaleSets() ([]azureapi.ScaleSet, error) {
	sets, err := t.Client.ListScaleSets()
	if err != nil {
		t.fail(history.ReloadFailed, history.Remark{Pool: history.NoPool}, err)
	}
	return sets, err
}

func (t *talkative) ListVMs(pool int) ([]azureapi.VM, error) {
	vms, err := t.Client.ListVMs(pool)
	if err != nil {
		t.fail(history.VMListFailed, history.Remark{Pool: pool}, err)
	}
	for _, vm := range vms {
		if vm.Provisioning == azureapi.Failed {
			t.history.Tell(history.Remark{Topic: history.VMFailed, Pool: pool, VM: int(vm.ID), FastDelete: t.fastDelete})
		}
	}
	return vms, err
}

func (t *talkative) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (azureapi.Operation, error) {
	op, err := t.Client.SetCapacity(pool, capacity, ifMatch, cause)
	r := history.Remark{Pool: pool}
	if err != nil {
		t.fail(history.PutRefused, r, err)
	} else {
		t.accept(history.PutAccepted, history.PutDone, r, op)
	}
	return op, err
}

func (t *talkative) DeleteInstances(pool int, ids []int32, force bool, cause history.Ref) (azureapi.Operation, error) {
	r := history.Remark{Topic: history.Deleting, Pool: pool, Count: len(ids), VM: int(slices.Max(ids)), IDs: ids}
	t.history.Tell(r)
	op, err := t.Client.DeleteInstances(pool, ids, force, cause)
	if err != nil {
		t.fail(history.DeleteRefused, r, err)
	} else {
		t.accept(history.DeleteAccepted, history.DeleteDone, r, op)
	}
	return op, err
}

func (t *talkative) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	etag, err := t.Client.Wait(op, deadline)
	r := t.ends[op.ID]
	delete(t.ends, op.ID)
	switch {
	case err == nil:
		t.history.Tell(r)
	case r.Topic == history.PutDone:
		t.fail(history.PutFailed, r, err)
	default:
		t.fail(history.DeleteFailed, r, err)
	}
	return etag, err
}

func (t *talkative) accept(now, later history.Topic, r history.Remark, op azureapi.Operation) {
	r.Topic, r.Operation = now, op.ID
	t.history.Tell(r)
	r.Topic = later
	t.ends[r.Operation] = r
}

func (t *talkative) fail(topic history.Topic, r history.Remark, err error) {
	r.Topic = topic
	var failure *azureapi.Failure
	if errors.As(err, &failure) {
		r.Status, r.Code = failure.Status, failure.Code
	}
	t.history.Tell(r)
}
