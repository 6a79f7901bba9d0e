package replay

import (
	"errors"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// loggingClient reports what the provider logs around its calls.
type loggingClient struct {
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
	c := &loggingClient{
		Client: client, history: env.History,
		fastDelete: env.Settings.Config.FastDelete, ends: map[int]history.Remark{},
	}
	c.history.Say(history.Starting)
	return c
}

func (c *loggingClient) ListScaleSets() ([]azureapi.ScaleSet, error) {
	sets, err := c.Client.ListScaleSets()
	if err != nil {
		c.fail(history.ReloadFailed, history.Remark{Pool: history.NoPool}, err)
	}
	for pool, set := range sets {
		if set.Missing {
			c.history.Tell(history.Remark{Topic: history.SetMissing, Pool: pool})
		}
	}
	return sets, err
}

func (c *loggingClient) GetScaleSet(pool int) (azureapi.ScaleSet, error) {
	set, err := c.Client.GetScaleSet(pool)
	if err != nil {
		c.fail(history.GetFailed, history.Remark{Pool: pool}, err)
	}
	return set, err
}

func (c *loggingClient) ListVMs(pool int) ([]azureapi.VM, error) {
	vms, err := c.Client.ListVMs(pool)
	if err != nil {
		c.fail(history.VMListFailed, history.Remark{Pool: pool}, err)
	}
	for _, vm := range vms {
		if vm.Provisioning == azureapi.Failed {
			c.history.Tell(history.Remark{
				Topic: history.VMFailed, Pool: pool, VM: int(vm.ID), FastDelete: c.fastDelete,
			})
		}
	}
	return vms, err
}

func (c *loggingClient) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (azureapi.Operation, error) {
	op, err := c.Client.SetCapacity(pool, capacity, ifMatch, cause)
	r := history.Remark{Pool: pool}
	if err != nil {
		c.fail(history.PutRefused, r, err)
	} else {
		c.accept(history.PutAccepted, history.PutDone, r, op)
	}
	return op, err
}

func (c *loggingClient) DeleteInstances(r azureapi.Removal, force bool) (azureapi.Operation, error) {
	return c.remove(r.Pool, r.IDs, false, func() (azureapi.Operation, error) {
		return c.Client.DeleteInstances(r, force)
	})
}

func (c *loggingClient) Deallocate(r azureapi.Removal) (azureapi.Operation, error) {
	return c.remove(r.Pool, r.IDs, true, func() (azureapi.Operation, error) {
		return c.Client.Deallocate(r)
	})
}

func (c *loggingClient) remove(pool int, ids []int32, parks bool, call func() (azureapi.Operation, error)) (azureapi.Operation, error) {
	r := history.Remark{
		Topic: history.Deleting, Pool: pool, Count: len(ids), VM: int(slices.Max(ids)), IDs: ids, Parks: parks,
	}
	c.history.Tell(r)
	r.Topic = history.DeleteSent
	c.history.Tell(r)
	op, err := call()
	if err != nil {
		c.fail(history.DeleteRefused, r, err)
	} else {
		c.accept(history.DeleteAccepted, history.DeleteDone, r, op)
	}
	return op, err
}

func (c *loggingClient) Start(pool int, ids []int32, cause history.Ref) (azureapi.Operation, error) {
	op, err := c.Client.Start(pool, ids, cause)
	r := history.Remark{Pool: pool, Count: len(ids), IDs: ids}
	if err != nil {
		c.fail(history.StartRefused, r, err)
	} else {
		c.accept(history.StartAccepted, history.StartDone, r, op)
	}
	return op, err
}

func (c *loggingClient) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	etag, err := c.Client.Wait(op, deadline)
	r := c.ends[op.ID]
	delete(c.ends, op.ID)
	switch {
	case err == nil:
		c.history.Tell(r)
	case r.Topic == history.PutDone:
		c.fail(history.PutFailed, r, err)
	case r.Topic == history.StartDone:
		c.fail(history.StartFailed, r, err)
	default:
		c.fail(history.DeleteFailed, r, err)
	}
	return etag, err
}

func (c *loggingClient) accept(now, later history.Topic, r history.Remark, op azureapi.Operation) {
	r.Topic, r.Operation = now, op.ID
	c.history.Tell(r)
	r.Topic = later
	c.ends[r.Operation] = r
}

func (c *loggingClient) fail(topic history.Topic, r history.Remark, err error) {
	r.Topic = topic
	var failure *azureapi.Failure
	if errors.As(err, &failure) {
		r.Status, r.Code, r.Message = failure.Status, failure.Code, failure.Message
	}
	c.history.Tell(r)
}
