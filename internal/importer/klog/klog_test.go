package klog

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const eventful = `
duration: 30m
azure: {client: instant}
pools: [{name: a, min: 1, max: 40, vms: 3, failedVMs: 1}]
workloads: [{replicas: 3, cpu: 3}]
events: [{at: 33s, do: scale, replicas: 28}, {at: 13m, do: scale, replicas: 26}]
faults:
  - {api: setCapacity, effect: reject, until: 1m, code: QuotaExceeded}
  - {api: setCapacity, effect: fail, times: 1, count: 1}
  - {api: listVMs, effect: reject, from: 11m, until: 13m, status: 500}
  - {api: deleteInstances, effect: reject, times: 1, status: 429}
  - {api: deleteInstances, effect: fail, times: 1, after: 5s}
`

func written(t testing.TB, releaseName string) (*scenarios.Scenario, string) {
	s, err := scenarios.Parse("eventful", []byte(eventful))
	require.NoError(t, err)
	s.Autoscaler.Release = releaseName
	var out bytes.Buffer
	require.NoError(t, Write(&out, s))
	return s, out.String()
}

func TestEachSetOfWordingsIsReadAsItWasWritten(t *testing.T) {
	type fact struct {
		at     time.Duration
		topic  history.Topic
		status int
		code   string
	}
	ofCalls := func(remarks []history.Remark) (facts []fact) {
		for _, r := range remarks {
			if r.Topic >= history.PutAccepted && r.Topic != history.DeleteSent && r.Topic != history.Parked ||
				r.Topic == history.VMListFailed || r.Topic == history.SizeRenewed {
				facts = append(facts, fact{r.At, r.Topic, r.Status, r.Code})
			}
		}
		return facts
	}
	tried := map[string]bool{}
	for _, r := range release.For(release.VMSS) {
		words := ""
		for _, p := range patterns() {
			words += strconv.FormatBool(p.has(r))
		}
		if tried[words] {
			continue
		}
		tried[words] = true
		s, text := written(t, r.Name)
		var log Log
		require.NoError(t, log.Read(strings.NewReader(text)))
		var said []history.Remark
		_, err := replay.Run(s, replay.Options{Listener: func(r history.Remark) { said = append(said, r) }})
		require.NoError(t, err)
		require.Equal(t, ofCalls(said), ofCalls(wholeOf(&log)), r.Name)
		worded, all := log.Releases()
		assert.True(t, all && slices.Contains(worded, r), r.Name)
		assert.Equal(t, r.Name, log.Version)
	}
}

func TestLines(t *testing.T) {
	for line, want := range map[string][]history.Remark{
		`Final scale-up plan: [{a 5->35 (max: 39)} {b 1-&gt;2 (max: 3)}]`: {
			{Topic: history.Growing, From: 5, Size: 35, Max: 39}, {Topic: history.Growing, Pool: 1, From: 1, Size: 2, Max: 3},
		},
		`aks-a-1-vmss00000z is unneeded since 2024-11-01 14:00:00 +0000 UTC m=+1.5 duration 0s`: {{Topic: history.Unneeded, VM: 35}},
		`Disabling scale-up for node group a until 2024-11-01 00:05:00.0 +0000 UTC m=+9; errorClass=99`: {
			{Topic: history.BackingOff, For: 5 * time.Minute},
		},
		`virtualMachineScaleSetsClient.CreateOrUpdate for scale set "a" failed: &{Retriable:false HTTPStatusCode:409 RawError:Code="OperationNotAllowed" Message="QuotaExceeded"}`: {
			{Topic: history.PutRefused, Status: 409, Code: "OperationNotAllowed"},
		},
		`Failed to regenerate Azure cache: Retriable: true, RetryAfter: 5s, HTTPStatusCode: 403, RawError: {"error":{"code":"hunter"}}`: {
			{Topic: history.ReloadFailed, Pool: history.NoPool, Status: 403},
		},
	} {
		var log Log
		require.NoError(t, log.Read(strings.NewReader("I1101 00:00:00.000000 1 file.go:1] "+line)))
		for i := range want {
			w := &want[i]
			w.Workload = NoWorkload
			for _, number := range []*int{&w.From, &w.Size, &w.Max, &w.Count, &w.VM, &w.Operation} {
				*number = cmp.Or(*number, Unknown)
			}
		}
		assert.Equal(t, want, wholeOf(&log), line)
	}
}

func TestColourDoesNoHarm(t *testing.T) {
	read := func(text string) []history.Remark {
		var log Log
		require.NoError(t, log.Read(strings.NewReader(text)))
		return wholeOf(&log)
	}
	want := read("I1101 00:07:10.000000 1 file.go:1] VMSS: a, in-memory size: 48, new size: 86")
	for _, escape := range []string{"\x1b", `\u001b`} {
		line := "^[1;32mI1101^[0m 00:07:10.000000 1 ^[2mfile.go:1]^[0m VMSS: a, in-memory size: ^[33m48^[0m, new size: 86^[K"
		assert.Equal(t, want, read(strings.ReplaceAll(line, "^", escape)))
	}
}

func wholeOf(log *Log) (remarks []history.Remark) {
	for _, e := range log.Remarks {
		remarks = append(remarks, e.Whole())
	}
	return remarks
}

func logOf(t *testing.T, files ...string) *Log {
	var log Log
	for _, text := range files {
		require.NoError(t, log.Read(strings.NewReader(text)))
	}
	return &log
}

func TestTimesOfWrappers(t *testing.T) {
	for _, stamp := range []string{
		"11/28/2019, 1:11:50.500 PM", "28.11.2019, 13:11:50.5", "28/11/2019 1:11:50.500 pm", "28-11-2019 13:11:50.5",
		"2019-11-28T13:11:50.5Z", "{ts:1574946710500.0", "2019-11-28T18:41:50.5+05:30", "2019-11-29 00:11:50,500 +1100",
		"2019/11/28 08:11:50.5 -05:00", "Nov 28, 2019 @ 13:11:50.500", "28 Nov 2019 13:11:50.5",
	} {
		log := logOf(t, stamp+",No unschedulable pods")
		assert.Equal(t, time.Date(2019, 11, 28, 13, 11, 50, 5e8, time.UTC), log.Began(), stamp)
	}
}

func TestTheDaysOfALogFollowEachOther(t *testing.T) {
	for _, stamps := range [][]string{
		{"I1231 23:00:00.000000 1 a.go:1] ", "I0101 23:00:00.000000 1 a.go:1] "},
		{"I0228 23:00:00.000000 1 a.go:1] ", "I0229 23:00:00.000000 1 a.go:1] ", "I0301 23:00:00.000000 1 a.go:1] "},
		{"I0227 23:00:00.000000 1 a.go:1] ", "I0228 23:00:00.000000 1 a.go:1] ", "I0301 23:00:00.000000 1 a.go:1] "},
		{"01/11/2024 23:00:00,", "02/11/2024 23:00:00,", "03/11/2024 23:00:00,"},
		{"11/01/2024 23:00:00,", "11/02/2024 23:00:00,", "11/03/2024 23:00:00,"},
		{"10/11/2024 23:00:00,", "11/11/2024 23:00:00,", "12/11/2024 23:00:00,", "13/11/2024 23:00:00,"},
		{"31/10/2024 23:00:00,", "01/11/2024 23:00:00,", "02/11/2024 23:00:00,"},
		{"2024-10-26T12:00:00+02:00,", "2024-10-27T11:00:00+01:00,"},
	} {
		for range 2 {
			log := logOf(t, strings.Join(stamps, "No unschedulable pods\n")+"No unschedulable pods")
			require.Len(t, log.Remarks, len(stamps))
			assert.Equal(t, time.Duration(len(stamps)-1)*day, log.Remarks[len(stamps)-1].At-log.Remarks[0].At, stamps)
			slices.Reverse(stamps)
		}
	}
}

func TestADateIsGivenOnlyIfItIsSure(t *testing.T) {
	const line = "01/11/2024 10:00:00,Refreshed Azure VM and VMSS list, next refresh after "
	assert.Zero(t, logOf(t, line).Began())
	assert.Equal(t, time.Date(2024, 11, 1, 10, 0, 0, 0, time.UTC),
		logOf(t, line+"2024-11-01 10:01:00 +0000 UTC").Began())
	assert.Zero(t, logOf(t, "I1101 10:00:00.000000 1 a.go:1] No unschedulable pods").Began())
	headed := logOf(t, "2025-01-01T00:30:00+01:00 I1231 23:30:00.000000 1 a.go:1] No unschedulable pods")
	assert.Equal(t, time.Date(2024, 12, 31, 23, 30, 0, 0, time.UTC), headed.Began())
}

func TestErrorsKeepTheirCodeAndLimit(t *testing.T) {
	type kept struct {
		status            int
		code              string
		limit             history.Limit
		size, used, asked int
	}
	for text, want := range map[string]kept{
		`StatusCode=0 -- Original Error: Status=400 Code="InvalidIdentityValues" Message="x"`: {
			400, "InvalidIdentityValues", 0, Unknown, Unknown, Unknown,
		},
		"PUT x\n---\nRESPONSE 409: 409 Conflict\nERROR CODE: OperationNotAllowed\n{\n  \"error\": {\n    \"message\": " +
			"\"exceeding approved standardDSv3Family Cores quota. Current Limit: 100, Current Usage: 96, Additional Required: 8,\"\n}": {
			409, "OperationNotAllowed", history.CoreQuota, 100, 96, 8,
		},
		`Code="OperationNotAllowed" Message="quota limits of Core. Maximum allowed: 10, Current in use: 9, Additional requested: 2."`: {
			0, "OperationNotAllowed", history.CoreQuota, 10, 9, 2,
		},
		`Code="OperationNotAllowed" Message="exceeding approved LowPriorityCores quota"`: {
			0, "OperationNotAllowed", history.SpotQuota, Unknown, Unknown, Unknown,
		},
		`HTTPStatusCode: 400, RawError: {"error":{"code":"SubnetIsFull"}}`: {400, "SubnetIsFull", history.Subnet, Unknown, Unknown, Unknown},
		`Code="aB3dEf9QwErTy"`: {0, "", 0, Unknown, Unknown, Unknown},
	} {
		r := logOf(t, "E1101 00:00:00.000000 1 a.go:1] Failed to update the capacity for vmss a with error "+text).Remarks[0]
		assert.Equal(t, want, kept{r.Status, r.Code, r.Limit, r.Max, r.From, r.Size}, text)
	}
}

func TestWhatLinesSayOfPodsAndPools(t *testing.T) {
	const header = "\nI1101 00:00:00.000000 1 a.go:1] "
	log := logOf(t, header+strings.Join([]string{
		"Pod shop/cache-rfwl8zff4m-7kn8w can't be scheduled on mem, predicate checking error: " +
			`node(s) had untolerated taint {workload: memory}; debugInfo=v1.Taint{Key:"workload", Value:"memory", Effect:"NoExecute"}`,
		"Pod cache-rfwl8zff4m-6xxwp can't be scheduled on small, predicate failed: Insufficient memory",
		"Fast evaluation: node mem000002 cannot be removed: pod with local storage present: db-0",
		"Node mem000003 cannot be removed: shop/debug is not replicated",
		"Setting node small-asg-1 labels to: map[kubernetes.azure.com/scalesetpriority:spot node.kubernetes.io/instance-type:Standard_D2s_v3]",
		"Found: 9 instances in deallocated state, returning target size: 0 for scaleSet mem",
	}, header))
	assert.Equal(t, []Workload{
		{Name: "cache", Namespace: "shop", Misfits: map[int]history.MisfitKind{0: history.Tainted, 1: history.TooLittleMemory}},
		{Name: "db", Misfits: map[int]history.MisfitKind{}, Blocker: history.LocalStorageRequested},
		{Name: "debug", Namespace: "shop", Misfits: map[int]history.MisfitKind{}, Blocker: history.NotReplicated},
	}, log.Workloads)
	taints := []scenarios.Taint{{Key: "workload", Value: "memory", Effect: scenarios.NoExecute}}
	assert.Equal(t, []Pool{
		{Name: "mem", Taints: taints, Deallocates: true, Parked: 9, counted: true},
		{Name: "small", VMSize: "Standard_D2s_v3", Spot: true},
	}, log.Pools)
	assert.True(t, log.OfAKS)
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"1.28.6", "1.36.1"} {
		_, text := written(f, name)
		seen := map[string]bool{}
		for line := range strings.Lines(text) {
			if _, message, _ := cutHeader(line); len(message) > 12 && !seen[message[:12]] &&
				message[0] > '9' && message[:2] != "a0" {
				seen[message[:12]] = true
				f.Add(line + "2019-11-28T13:11:50Z," + message)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var log Log
		Is([]byte(text))
		_ = log.Read(strings.NewReader(text))
		require.True(t, slices.IsSortedFunc(log.Remarks, func(a, b Entry) int { return cmp.Compare(a.At, b.At) }))
		for _, r := range log.Remarks {
			require.Less(t, r.Pool, len(log.Pools))
			require.Regexp(t, `^[A-Za-z]*$`, r.Code)
		}
	})
}

func TestAWordProcessorsPunctuationIsUndone(t *testing.T) {
	for _, line := range []string{"a\u00a0– can’t “b” —c", `a\u00a0\u2013 can\u2019t \u201cb\u201d \u2014c`} {
		assert.Equal(t, "a - can't b --c", unwrap(line))
	}
}
