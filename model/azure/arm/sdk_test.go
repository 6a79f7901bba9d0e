package arm_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

// finish polls every 30 simulated seconds, and returns the result and when it came.
func finish[T any](t *testing.T, e *endpoint, poller *runtime.Poller[T]) (T, time.Duration, error) {
	var waited time.Duration
	for ; waited < time.Hour; waited += 30 * time.Second {
		_, err := poller.Poll(t.Context()) //nolint:bodyclose // azcore has read it
		require.NoError(t, err)
		if poller.Done() {
			break
		}
		e.pass(30 * time.Second)
	}
	result, err := poller.Result(t.Context())
	return result, waited, err
}

func responseError(t *testing.T, err error, status int, code string) (http.Header, string) {
	t.Helper()
	var response *azcore.ResponseError
	require.ErrorAs(t, err, &response)
	assert.Equal(t, status, response.StatusCode)
	assert.Equal(t, code, response.ErrorCode)
	body, err := runtime.Payload(response.RawResponse)
	require.NoError(t, err)
	require.True(t, json.Valid(body))
	return response.RawResponse.Header, string(body)
}

func TestListsComeInPages(t *testing.T) {
	bothWays(t, "azure: {pageSize: 4}", func(t *testing.T, e *endpoint) {
		sets, vms := e.sdk(t)
		pager := vms.NewListPager(group, "workers",
			&armcompute.VirtualMachineScaleSetVMsClientListOptions{Expand: to.Ptr("instanceView")})
		var pages [][]string
		for pager.More() {
			page, err := pager.NextPage(t.Context())
			require.NoError(t, err)
			var lines []string
			for _, vm := range page.Value {
				assert.Equal(t, azureapi.ScaleSetID("workers")+"/virtualMachines/"+*vm.InstanceID, *vm.ID)
				line := *vm.Name + " " + *vm.Properties.ProvisioningState
				for _, status := range vm.Properties.InstanceView.Statuses {
					line += " " + *status.Code
				}
				lines = append(lines, line)
			}
			pages = append(pages, lines)
			// A change between two pages must not shift the second.
			_, err = sets.BeginDeleteInstances(t.Context(), group, "workers", instances("0"), nil)
			require.NoError(t, err)
			e.pass(time.Minute)
		}
		const runs = " Succeeded ProvisioningState/succeeded PowerState/running"
		assert.Equal(t, [][]string{
			{"workers_0" + runs, "workers_1" + runs, "workers_2" + runs, "workers_3" + runs},
			{"workers_4" + runs, "workers_5 Failed ProvisioningState/failed"},
		}, pages)
	})
}

func TestScaleSetsHaveWhatTheAutoscalerReads(t *testing.T) {
	bothWays(t, "azure: {pageSize: 1}", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		var all []*armcompute.VirtualMachineScaleSet
		for pager := sets.NewListPager(group, nil); pager.More(); {
			page, err := pager.NextPage(t.Context())
			require.NoError(t, err)
			require.Len(t, page.Value, 1)
			all = append(all, page.Value...)
		}
		require.Len(t, all, 2)
		assert.Equal(t, armcompute.SKU{Name: to.Ptr("Standard_D4s_v3"), Tier: to.Ptr("Standard"), Capacity: to.Ptr[int64](6)}, *all[0].SKU)
		assert.Equal(t, armcompute.OrchestrationModeUniform, *all[0].Properties.OrchestrationMode)
		assert.Equal(t, `"1"`, *all[0].Etag)
		assert.Equal(t, "20", *all[0].Tags["max"])
		assert.Equal(t, "Standard_D8s_v3", *all[1].SKU.Name)
		assert.Equal(t, armcompute.VirtualMachinePriorityTypesSpot, *all[1].Properties.VirtualMachineProfile.Priority)
		assert.Equal(t, to.SliceOfPtrs("1", "2"), all[1].Zones)
	})
}

func TestScaleAndDeleteSucceed(t *testing.T) {
	bothWays(t, "", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		var first *http.Response
		put, err := sets.BeginCreateOrUpdate(policy.WithCaptureResponse(t.Context(), &first),
			group, "workers", capacity(9), nil)
		require.NoError(t, err)
		assert.Equal(t, "10", first.Header.Get("Retry-After"))
		assert.Equal(t, `"2"`, first.Header.Get("ETag"))
		set, waited, err := finish(t, e, put)
		require.NoError(t, err)
		assert.Equal(t, 90*time.Second, waited)
		assert.Equal(t, int64(9), *set.SKU.Capacity)
		assert.Equal(t, "Succeeded", *set.Properties.ProvisioningState)

		del, err := sets.BeginDeleteInstances(t.Context(), group, "workers", instances("2", "7"), nil)
		require.NoError(t, err)
		_, waited, err = finish(t, e, del)
		require.NoError(t, err)
		assert.Equal(t, time.Minute, waited)
		assert.Equal(t, 7, e.capacity())

		patch, err := sets.BeginUpdate(t.Context(), group, "workers",
			armcompute.VirtualMachineScaleSetUpdate{SKU: capacity(3).SKU}, nil)
		require.NoError(t, err)
		_, _, err = finish(t, e, patch)
		require.NoError(t, err)
		assert.Equal(t, 3, e.capacity())
	})
}

func TestOperationsFailWithStatus200(t *testing.T) {
	for _, c := range []struct{ fault, code, holds string }{
		{"{api: setCapacity, effect: fail}", "AllocationFailed", `"status":"Failed"`},
		{"{api: setCapacity, effect: fail, code: MadeUp, message: so it goes}", "MadeUp", "so it goes"},
		{"{api: setCapacity, effect: preempt}", "OperationPreempted", `"status":"Canceled"`},
		{"{api: deleteInstances, effect: fail, ids: [3]}", "InternalExecutionError", `"target":"3"`},
		{"{api: deleteInstances, effect: preempt}", "OperationPreempted", azureapi.MessagePreempted},
	} {
		t.Run(c.fault, func(t *testing.T) {
			bothWays(t, "faults: ["+c.fault+"]", func(t *testing.T, e *endpoint) {
				sets, _ := e.sdk(t)
				put, err := sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(9), nil)
				require.NoError(t, err)
				del, err := sets.BeginDeleteInstances(t.Context(), group, "workers", instances("2", "3"), nil)
				require.NoError(t, err)
				_, _, failing := finish(t, e, put)
				_, _, other := finish(t, e, del)
				if strings.Contains(c.fault, "deleteInstances") {
					failing, other = other, failing
				}
				assert.NoError(t, other)
				_, body := responseError(t, failing, http.StatusOK, c.code)
				assert.Contains(t, body, c.holds)
			})
		})
	}
}

func TestAHungOperationIsNeverDone(t *testing.T) {
	bothWays(t, "faults: [{api: deleteInstances, effect: hang}]", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		del, err := sets.BeginDeleteInstances(t.Context(), group, "workers", instances("2"), nil)
		require.NoError(t, err)
		e.pass(24 * time.Hour)
		_, err = del.Poll(t.Context()) //nolint:bodyclose // azcore has read it
		require.NoError(t, err)
		assert.False(t, del.Done())
	})
}

func TestAFailedPollOrFinalReadFailsTheWait(t *testing.T) {
	const faults = `faults: [{api: poll, effect: reject, status: 503, times: 1}, {api: getScaleSet, effect: missing}]`
	bothWays(t, "azure: {putRetryAfter: 0s}\n"+faults, func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		put, err := sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(9), nil)
		require.NoError(t, err)
		e.pass(2 * time.Minute)
		_, err = put.PollUntilDone(t.Context(), nil)
		responseError(t, err, http.StatusServiceUnavailable, "ServiceUnavailable")
		_, err = put.PollUntilDone(t.Context(), nil)
		responseError(t, err, http.StatusNotFound, "ResourceNotFound")
	})
}

func TestAStaleETagGives412(t *testing.T) {
	bothWays(t, "", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		read, err := sets.Get(t.Context(), group, "workers", nil)
		require.NoError(t, err)
		ifMatch := &armcompute.VirtualMachineScaleSetsClientBeginCreateOrUpdateOptions{IfMatch: read.Etag}
		_, err = sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(7), ifMatch)
		require.NoError(t, err)
		for _, options := range []*armcompute.VirtualMachineScaleSetsClientBeginCreateOrUpdateOptions{
			ifMatch, {IfMatch: to.Ptr(`"0"`)}, {IfMatch: to.Ptr("nonsense")}, {IfNoneMatch: to.Ptr("*")},
		} {
			_, err = sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(8), options)
			responseError(t, err, http.StatusPreconditionFailed, "PreconditionFailed")
		}
		assert.Equal(t, 7, e.capacity())
	})
}

func TestThrottlingGives429WithRetryAfter(t *testing.T) {
	bothWays(t, "azure: {throttling: {enabled: true, getsPerSet: {size: 2}}}", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		e.pass(15 * time.Second)
		var last *http.Response
		for range 2 {
			_, err := sets.Get(policy.WithCaptureResponse(t.Context(), &last), group, "workers", nil)
			require.NoError(t, err)
		}
		assert.Equal(t, "248", last.Header.Get("x-ms-ratelimit-remaining-subscription-reads"))
		assert.Contains(t, last.Header.Values("x-ms-ratelimit-remaining-resource"),
			"Microsoft.Compute/GetVMScaleSetResource;0")

		_, err := sets.Get(t.Context(), group, "workers", nil)
		header, body := responseError(t, err, http.StatusTooManyRequests, "OperationNotAllowed")
		assert.Equal(t, "45", header.Get("Retry-After"))
		assert.Contains(t, body, `"details":[{"code":"TooManyRequests"`)
		assert.Contains(t, body, `"internalErrorCode":"TooManyRequestsReceived"`)

		e.pass(45 * time.Second)
		_, err = sets.Get(t.Context(), group, "workers", nil)
		assert.NoError(t, err)
	})
}

func TestWritesThatGetNoGoodReply(t *testing.T) {
	for _, c := range []struct {
		fault    string
		status   int // 0 for a reset
		code     string
		capacity int
	}{
		{"effect: reset", 0, "", 6},
		{"effect: lostReply, status: 0", 0, "", 9},
		{"effect: lostReply, status: 504", http.StatusGatewayTimeout, "GatewayTimeout", 9},
		{"effect: reject, code: ScopeLocked", http.StatusConflict, "ScopeLocked", 6},
		{"effect: reject, status: 429, retryAfter: 10m", http.StatusTooManyRequests, "TooManyRequests", 6},
	} {
		t.Run(c.fault, func(t *testing.T) {
			bothWays(t, "faults: [{api: setCapacity, "+c.fault+"}]", func(t *testing.T, e *endpoint) {
				sets, _ := e.sdk(t)
				_, err := sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(9), nil)
				if c.status == 0 {
					assert.ErrorIs(t, err, syscall.ECONNRESET)
					assert.False(t, errors.As(err, new(*azcore.ResponseError)))
				} else {
					responseError(t, err, c.status, c.code)
				}
				assert.Equal(t, c.capacity, e.capacity())
			})
		})
	}
}

func TestQuotaHasTheWordsThatClientsMatch(t *testing.T) {
	bothWays(t, "azure: {quotaCores: 28, spotQuotaCores: 16}", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		_, err := sets.BeginCreateOrUpdate(t.Context(), group, "workers", capacity(9), nil)
		_, body := responseError(t, err, http.StatusConflict, "OperationNotAllowed")
		assert.Contains(t, body, "Total Regional Cores quota. Submit a request for Quota increase")

		_, err = sets.BeginCreateOrUpdate(t.Context(), group, "Spot", capacity(3), nil)
		_, body = responseError(t, err, http.StatusConflict, "OperationNotAllowed")
		assert.Contains(t, body, "LowPriorityCores quota. Submit a request for Quota increase")
	})
}

func TestAHungReadEndsWithTheClientsDeadline(t *testing.T) {
	bothWays(t, "faults: [{api: listVMs, effect: hang}]", func(t *testing.T, e *endpoint) {
		_, vms := e.sdk(t)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := vms.NewListPager(group, "workers", nil).NextPage(ctx)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestDeallocateAndStart(t *testing.T) {
	bothWays(t, "faults: [{api: start, effect: fail, times: 1}]", func(t *testing.T, e *endpoint) {
		sets, _ := e.sdk(t)
		ids := &armcompute.VirtualMachineScaleSetVMInstanceIDs{InstanceIDs: instances("1").InstanceIDs}
		power := func() (p azureapi.Power) {
			e.locked(func() { p = e.Cloud.PeekVMs(0)[1].Power })
			return p
		}
		parking, err := sets.BeginDeallocate(t.Context(), group, "workers",
			&armcompute.VirtualMachineScaleSetsClientBeginDeallocateOptions{VMInstanceIDs: ids})
		require.NoError(t, err)
		_, _, err = finish(t, e, parking)
		require.NoError(t, err)
		assert.Equal(t, 6, e.capacity())

		for _, fails := range []bool{true, false} {
			assert.Equal(t, azureapi.Deallocated, power())
			starting, err := sets.BeginStart(t.Context(), group, "workers",
				&armcompute.VirtualMachineScaleSetsClientBeginStartOptions{VMInstanceIDs: ids})
			require.NoError(t, err)
			_, _, err = finish(t, e, starting)
			assert.Equal(t, fails, err != nil, err)
		}
		assert.Equal(t, azureapi.Running, power())
	})
}
