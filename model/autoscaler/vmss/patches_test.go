package vmss_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// failingDeletes has a delete fail in each of three loops, and then scales up by one.
func failingDeletes(w *world) string {
	w.start()
	for id := range int32(3) {
		w.must(w.remove(id))
		w.finish(int(id), errConflict)
		w.wait(10 * second)
		w.must(w.refresh)
	}
	w.must(w.increase(1))
	return fmt.Sprint("sends ", w.sets[0].Capacity)
}

var patchCases = []testCase{{
	name: "deletes of 5 VMs fail before a scale-up",
	run:  failingDeletes,
	want: map[string]string{
		"1.28.6 1.31.5": "sends 3",
		// The list is read again, but the size is still fresh and takes no notice.
		"1.28.6+invalidate-both-caches 1.31.5+invalidate-both-caches": "sends 3",
		"1.28.6+decrement-on-success 1.31.5+decrement-on-success":     "sends 6",
		"1.28.6+decrement-on-success+invalidate-both-caches":          "sends 6",
	},
}, {
	name: "a batch would cross the minimum",
	run: func(w *world) string {
		w.start().must(w.remove(4))
		w.must(w.remove(4, 3, 2, 1, 0))
		return fmt.Sprint("deletes ", w.ops[1].ids)
	},
	want: map[string]string{
		"1.28.6": "deletes [3 2 1 0]",
		// The delete that is under way does not count yet, so the pool still ends below its minimum.
		"1.28.6+decrement-on-success 1.36.1+decrement-on-success": "deletes [3 2 1]",
	},
}, {
	name: "the size is read between the end of a delete and the news of it",
	run: func(w *world) string {
		w.start().must(w.remove(4))
		w.resize(0, 4)
		w.wait(time.Minute)
		w.must(w.refresh)
		w.finish(0, nil)
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.28.6": "size 4", "1.28.6+decrement-on-success": "size 3"},
}, {
	name: "a pre-empted delete succeeds when it is sent again",
	run: func(w *world) string {
		w.start().must(w.remove(4))
		w.finish(0, &azureapi.Failure{Code: azureapi.CodePreempted, Message: azureapi.MessagePreempted})
		before := w.curSize()
		w.finish(1, nil)
		return fmt.Sprint("size ", before, ", then ", w.curSize())
	},
	want: map[string]string{
		"1.34.5 1.36.1": "size 4, then 4",
		"1.34.5+decrement-on-success 1.36.1+decrement-on-success": "size 5, then 4",
	},
}, {
	name:   "a delete fails, with strict cache updates",
	config: config{"strictCacheUpdates": "true"},
	run: func(w *world) string {
		w.start().must(w.remove(4))
		w.finish(0, errConflict)
		w.must(w.refresh)
		return w.calls()
	},
	want: map[string]string{
		"1.31.5":                        "0s deleteInstances",
		"1.31.5+invalidate-both-caches": "0s deleteInstances, 0s listScaleSets, 0s listVMs",
	},
}}

func TestDecrementOnSuccessInEveryRelease(t *testing.T) {
	for _, r := range release.For(release.VMSS) {
		w := newWorld(t, settings(t, r.Name, nil, "decrement-on-success")).start()
		w.must(w.remove(0))
		w.must(w.remove(1))
		w.must(func() error {
			return w.group().DeleteNodes(cloudprovider.Deletion{IDs: []int32{2}, Unregistered: true})
		})
		sizes := []int{w.curSize()}
		for i, err := range []error{errConflict, nil, nil} {
			w.finish(i, err)
			sizes = append(sizes, w.curSize())
		}
		assert.Equal(t, []int{5, 5, 4, 4}, sizes, r.Name)
	}
}

func TestInvalidateBothCachesInEveryRelease(t *testing.T) {
	for _, r := range release.For(release.VMSS) {
		w := newWorld(t, settings(t, r.Name, nil, "invalidate-both-caches")).start()
		w.must(func() error {
			return w.group().DeleteNodes(cloudprovider.Deletion{IDs: []int32{0}, Unregistered: true})
		})
		w.finish(0, errConflict)
		w.must(w.refresh)
		assert.Equal(t, "0s deleteInstances, 0s listScaleSets, 0s listVMs", w.calls(), r.Name)
	}
}
