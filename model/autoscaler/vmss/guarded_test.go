package vmss_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

const everyGuarded = "1.26.0+guarded 1.28.6+guarded 1.31.5+guarded 1.34.5+guarded 1.36.1+guarded"

func (w *world) showDeleting(ids ...int32) {
	w.vms[0] = slices.Clone(w.vms[0])
	for _, id := range ids {
		w.vms[0][id].Provisioning = azureapi.Deleting
	}
}

func (w *world) deleted() (ids []int32) {
	for _, op := range w.ops {
		ids = append(ids, op.ids...)
	}
	return ids
}

var guardedCases = []testCase{{
	name: "someone else has grown the set before a scale-up",
	run: func(w *world) string {
		w.start().resize(0, 9)
		w.must(w.increase(1))
		return fmt.Sprint("capacity ", w.sets[0].Capacity, ", size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "capacity 6, size 6", everyGuarded: "capacity 9, size 9"},
}, {
	name: "someone else grows the set just before the PUT lands",
	run: func(w *world) string {
		w.start().observer = func(api history.API, _ int) func() {
			if api == history.SetCapacity {
				w.resize(0, 9)
			}
			return func() {}
		}
		w.must(w.increase(1))
		return fmt.Sprint("capacity ", w.sets[0].Capacity)
	},
	want: map[string]string{"1.36.1": "capacity 6", everyGuarded: "capacity 9"},
}, {
	name: "every PUT meets a stale ETag",
	run: func(w *world) string {
		w.start().fail(history.SetCapacity, 99, azureapi.Failure{Status: 412})
		err := w.do(w.increase(1))
		return fmt.Sprint("fails: ", err != nil, ", PUTs: ", 99-len(w.failures[history.SetCapacity]))
	},
	want: map[string]string{"1.36.1": "fails: true, PUTs: 1", everyGuarded: "fails: true, PUTs: 3"},
}, {
	name: "a scale-up comes while three deletes may still fail",
	run: func(w *world) string {
		w.start().must(w.remove(0, 1, 2))
		w.showDeleting(0, 1, 2)
		w.must(w.increase(1))
		return fmt.Sprint("sends ", w.sets[0].Capacity)
	},
	want: map[string]string{"1.36.1": "sends 3", everyGuarded: "sends 5"},
}, {
	name: "the same, while a PUT has replaced them with VMs that are not listed yet",
	run: func(w *world) string {
		w.start().showDeleting(0, 1, 2)
		w.sets[0].Provisioning = azureapi.Updating
		w.must(w.increase(1))
		return fmt.Sprint("sends ", w.sets[0].Capacity)
	},
	want: map[string]string{"1.36.1": "sends 6", everyGuarded: "sends 8"},
}, {
	name: "a GET is wrong while a PUT runs whose VMs are not listed yet",
	run: func(w *world) string {
		w.start().sets[0] = azureapi.ScaleSet{Capacity: 0, ETag: 1, Provisioning: azureapi.Updating}
		w.observer = func(api history.API, _ int) func() {
			if api != history.GetScaleSet {
				w.sets[0].Capacity = 9
			}
			return func() {}
		}
		w.must(w.increase(1))
		return fmt.Sprint("sends ", w.sets[0].Capacity)
	},
	want: map[string]string{"1.36.1": "sends 6", everyGuarded: "sends 9"},
}, {
	name: "the VMs of an earlier set cannot be listed in a reload",
	run: func(w *world) string {
		w.addPool(3)
		w.start().wait(5 * time.Minute)
		w.resize(1, 4)
		w.fail(history.ListVMs, 1, azureapi.Failure{Status: 500})
		_ = w.do(w.refresh)
		return fmt.Sprint("size ", w.history.Sizes[w.history.Size(1).Index].To)
	},
	want: map[string]string{"1.36.1": "size 3", everyGuarded: "size 4"},
}, {
	name: "someone else has shrunk the set before a batch is deleted",
	run: func(w *world) string {
		w.start().resize(0, 3)
		w.must(w.remove(0, 1))
		return fmt.Sprint("deletes ", w.deleted())
	},
	want: map[string]string{"1.36.1": "deletes [0 1]", everyGuarded: "deletes [0]"},
}, {
	name:   "deletes that no list shows come one by one",
	config: config{"strictCacheUpdates": "true"},
	run: func(w *world) string {
		w.start()
		for id := range int32(5) {
			_ = w.do(w.remove(id))
		}
		return fmt.Sprint("deletes ", w.deleted())
	},
	want: map[string]string{"1.36.1": "deletes [0 1 2 3 4]", "1.31.5+guarded 1.36.1+guarded": "deletes [0 1 2]"},
}, {
	name: "the reads before a delete are slow",
	run: func(w *world) string {
		w.start().callTime = 15 * second
		err := w.do(w.remove(0))
		w.wait(time.Minute)
		return fmt.Sprint("fails: ", err != nil, ", ", w.calls())
	},
	want: map[string]string{"1.36.1": "fails: false, 0s deleteInstances", everyGuarded: "fails: true, 0s getScaleSet"},
}, {
	name: "the call that deletes a node fails, and then one for a VM without a node",
	run: func(w *world) string {
		w.start().fail(history.DeleteInstances, 2, azureapi.Failure{Status: 500})
		node := w.do(w.remove(0))
		vm := w.do(func() error {
			return w.group().DeleteNodes(cloudprovider.Deletion{IDs: []int32{1}, Unregistered: true})
		})
		return fmt.Sprint("errors: ", node != nil, " ", vm != nil)
	},
	want: map[string]string{"1.36.1": "errors: true true", everyGuarded: "errors: false true"},
}, {
	name: "the process starts during a delete",
	run: func(w *world) string {
		w.showDeleting(4)
		atStart := w.start().group().Owns(4)
		w.wait(time.Minute)
		w.must(w.refresh)
		return fmt.Sprint("owned: ", atStart, ", then ", w.group().Owns(4))
	},
	want: map[string]string{"1.36.1": "owned: true, then true", everyGuarded: "owned: false, then true"},
}, {
	name: "a batch that the set can spare is larger than the size allows",
	run: func(w *world) string {
		w.start().resize(0, 9)
		w.must(w.remove(0, 1, 2, 3))
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "size 1", everyGuarded: "size 2"},
}, {
	name: "one VM is deleted twice, as the list does not show its delete",
	run: func(w *world) string {
		w.start().must(w.remove(0))
		w.nodes()
		w.must(w.remove(0))
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "size 3", everyGuarded: "size 4"},
}, {
	name: "a reload comes soon after a delete that has done nothing yet",
	run: func(w *world) string {
		w.start().wait(50 * second)
		w.must(w.remove(0))
		w.wait(10 * second)
		w.must(w.refresh)
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "size 4", everyGuarded: "size 5"},
}, {
	name: "the capacity leaves out two VMs, one of which is being deleted",
	run: func(w *world) string {
		w.start().wait(time.Minute)
		w.sets[0].Capacity = 3
		w.showDeleting(0)
		w.must(w.refresh)
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "size 3", everyGuarded: "size 4"},
}, {
	name: "nobody asks for the size for three minutes",
	run: func(w *world) string {
		w.start().resize(0, 8)
		w.wait(3 * time.Minute)
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.36.1": "size 5", everyGuarded: "size 8"},
}}
