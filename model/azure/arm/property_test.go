package arm_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

func TestMain(m *testing.M) { proptest.Main(m) }

// twins is one scenario twice: called through the wire, and directly.
type twins struct {
	wire, direct *endpoint
	token        []string
	operations   []string // status URLs
	ids          []int
}

// agree holds a response against the model's reply, and reports whether both are a success.
func (w *twins) agree(t *rapid.T, got response, want azureapi.Reply) bool {
	if want.Err == nil || want.Delay == sim.Never {
		require.Equal(t, want.Delay != sim.Never, got.status/100 == 2, "status %d", got.status)
		return got.status != 0
	}
	require.Equal(t, want.Err.Status, got.status)
	if got.status != 0 {
		require.Equal(t, want.Err.Code, got.code())
		require.Equal(t, want.Err.RetryAfter > 0, got.header.Get("Retry-After") != "")
	}
	return false
}

func (w *twins) pool(t *rapid.T) (int, string) {
	pools := w.wire.Scenario.Pools
	i := rapid.IntRange(0, len(pools)-1).Draw(t, "pool")
	return i, azureapi.ScaleSetID(pools[i].Name)
}

type resource struct {
	Name, InstanceID, ETag string
	SKU                    struct{ Capacity int }
	Properties             struct{ ProvisioningState string }
}

// list reads every page.
func (w *twins) list(t *rapid.T, link string, want azureapi.Reply) (all []resource, ok bool) {
	for link != "" {
		got := w.wire.send(t, http.MethodGet, link, "", w.token...)
		if !w.agree(t, got, want) {
			return nil, false
		}
		var page struct {
			Value    []resource
			NextLink string
		}
		require.NoError(t, json.Unmarshal(got.body, &page))
		all, link = append(all, page.Value...), page.NextLink
	}
	return all, true
}

func (w *twins) listScaleSets(t *rapid.T) {
	_, id := w.pool(t)
	sets, reply := w.direct.Cloud.ListScaleSets()
	if listed, ok := w.list(t, path.Dir(id)+version, reply); ok {
		var got, want []string
		for _, r := range listed {
			got = append(got, fmt.Sprint(r.Name, " ", r.SKU.Capacity, " ", r.ETag))
		}
		for pool, set := range sets {
			if !set.Missing {
				want = append(want, fmt.Sprintf(`%s %d "%d"`, w.wire.Scenario.Pools[pool].Name, set.Capacity, set.ETag))
			}
		}
		require.Equal(t, want, got)
	}
}

func (w *twins) listVMs(t *rapid.T) {
	pool, id := w.pool(t)
	vms, reply := w.direct.Cloud.ListVMs(pool)
	if listed, ok := w.list(t, id+"/virtualMachines"+version, reply); ok {
		states := map[string]azureapi.Provisioning{"Creating": azureapi.Creating, "Succeeded": azureapi.Succeeded, "Failed": azureapi.Failed, "Deleting": azureapi.Deleting}
		require.Len(t, listed, len(vms))
		for i, vm := range vms {
			require.Equal(t, strconv.Itoa(int(vm.ID)), listed[i].InstanceID)
			require.Equal(t, vm.Provisioning, states[listed[i].Properties.ProvisioningState])
		}
	}
}

func (w *twins) get(t *rapid.T) {
	pool, id := w.pool(t)
	set, reply := w.direct.Cloud.GetScaleSet(pool)
	if got := w.wire.send(t, http.MethodGet, id+version, "", w.token...); w.agree(t, got, reply) {
		var r resource
		require.NoError(t, json.Unmarshal(got.body, &r))
		require.Equal(t, set.Capacity, r.SKU.Capacity)
	}
}

func (w *twins) wrote(t *rapid.T, got response, op azureapi.Operation, reply azureapi.Reply) {
	if w.agree(t, got, reply) {
		w.operations, w.ids = append(w.operations, got.header.Get("Azure-AsyncOperation")), append(w.ids, op.ID)
	}
}

func (w *twins) put(t *rapid.T) {
	pool, id := w.pool(t)
	n, etag, header := rapid.IntRange(-1, 30).Draw(t, "capacity"), rapid.IntRange(0, 4).Draw(t, "etag"), w.token
	if etag > 0 {
		header = append([]string{"If-Match", fmt.Sprintf(`"%d"`, etag)}, header...)
	}
	op, reply := w.direct.Cloud.SetCapacity(pool, n, azureapi.ETag(etag), history.Ref{})
	w.wrote(t, w.wire.send(t, http.MethodPut, id+version, fmt.Sprintf(`{"sku":{"capacity":%d}}`, n), header...),
		op, reply)
}

func (w *twins) delete(t *rapid.T) {
	pool, id := w.pool(t)
	ids, force := rapid.SliceOfN(rapid.Int32Range(0, 20), 1, 4).Draw(t, "ids"), rapid.Bool().Draw(t, "force")
	body := `{"instanceIds":["` + strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", `","`) + `"]}`
	op, reply := w.direct.Cloud.DeleteInstances(pool, ids, force, history.Ref{})
	w.wrote(t, w.wire.send(t, http.MethodPost, fmt.Sprint(id, "/delete", version, "&forceDeletion=", force), body, w.token...), op, reply)
}

func (w *twins) poll(t *rapid.T) {
	if len(w.ids) == 0 {
		return
	}
	i := rapid.IntRange(0, len(w.ids)-1).Draw(t, "operation")
	progress, reply := w.direct.Cloud.Poll(w.ids[i])
	if got := w.wire.send(t, http.MethodGet, w.operations[i], "", w.token...); w.agree(t, got, reply) {
		require.Equal(t, progress.Ended, !strings.Contains(string(got.body), "InProgress"))
		if require.Equal(t, progress.Err != nil, got.code() != ""); progress.Err != nil {
			require.Equal(t, progress.Err.Code, got.code())
		}
	}
}

func (w *twins) wait(t *rapid.T) {
	d := time.Duration(rapid.IntRange(1, 600).Draw(t, "seconds")) * time.Second
	w.wire.pass(d)
	w.direct.pass(d)
}

func TestCallsHaveTheSameEffectThroughTheWire(t *testing.T) {
	space, err := generate.NewSpace(nil)
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		s := space.Scenario(1, rapid.IntRange(0, 100_000).Draw(t, "world")).Clone()
		s.Azure.PageSize = rapid.IntRange(0, 7).Draw(t, "pageSize")
		for i := range s.Faults {
			s.Faults[i].From = 0 // so that a short sequence meets them
		}
		rapid.SyncTest(t, func(t *rapid.T) { // in which slow replies cost nothing
			var w twins
			w.wire, _ = newEndpoint(t, s, inProcess)
			w.direct, _ = newEndpoint(t, s, inProcess)
			w.wire.client.Timeout = 24 * time.Hour
			w.token = w.wire.login(t)
			t.Repeat(map[string]func(*rapid.T){
				"listScaleSets": w.listScaleSets, "listVMs": w.listVMs, "get": w.get,
				"put": w.put, "delete": w.delete, "poll": w.poll, "wait": w.wait,
			})
			w.wire.pass(time.Hour)
			w.direct.pass(time.Hour)
			require.Equal(t, w.direct.Finish().Digest(), w.wire.Finish().Digest())
		})
	})
}
