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
			if r.Topic >= history.PutAccepted || r.Topic == history.VMListFailed || r.Topic == history.SizeRenewed {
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
		require.Equal(t, ofCalls(said), ofCalls(log.Remarks), r.Name)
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
			for _, number := range []*int{&w.From, &w.Size, &w.Max, &w.Count, &w.VM, &w.Operation} {
				*number = cmp.Or(*number, Unknown)
			}
		}
		assert.Equal(t, want, log.Remarks, line)
	}
}

func TestColourDoesNoHarm(t *testing.T) {
	read := func(text string) []history.Remark {
		var log Log
		require.NoError(t, log.Read(strings.NewReader(text)))
		return log.Remarks
	}
	want := read("I1101 00:07:10.000000 1 file.go:1] VMSS: a, in-memory size: 48, new size: 86")
	for _, escape := range []string{"\x1b", `\u001b`} {
		line := "^[1;32mI1101^[0m 00:07:10.000000 1 ^[2mfile.go:1]^[0m VMSS: a, in-memory size: ^[33m48^[0m, new size: 86^[K"
		assert.Equal(t, want, read(strings.ReplaceAll(line, "^", escape)))
	}
}

func TestTimesOfWrappers(t *testing.T) {
	for _, stamp := range []string{"11/28/2019, 1:11:50.500 PM", "28.11.2019, 13:11:50.5", "28/11/2019 13:11:50.500", "2019-11-28T13:11:50.5Z", "{ts:1574946710500.0,"} {
		d, timeOfDay, ok := wrapperTime(stamp)
		assert.True(t, ok, stamp)
		assert.Equal(t, date{11, 28}, d, stamp)
		assert.Equal(t, 13*time.Hour+11*time.Minute+50500*time.Millisecond, timeOfDay, stamp)
	}
}

func TestCalendar(t *testing.T) {
	for _, days := range [][]date{{{12, 31}, {1, 1}, {1, 2}}, {{2, 28}, {2, 29}, {3, 1}}, {{2, 27}, {2, 28}, {3, 1}}} {
		var forward, back calendar
		for i := range days {
			assert.Equal(t, time.Duration(i)*day, forward.place(days[i], 0), days)
			assert.Equal(t, time.Duration(-i)*day, back.place(days[2-i], 0), days)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"1.28.6", "1.36.1"} {
		_, text := written(f, name)
		seen := map[string]bool{}
		for line := range strings.Lines(text) {
			if _, message, _ := cutHeader(line); len(message) > 12 && !seen[message[:12]] && message[0] > '9' && message[:2] != "a0" {
				seen[message[:12]] = true
				f.Add(line + "2019-11-28T13:11:50Z," + message)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var log Log
		Is([]byte(text))
		_ = log.Read(strings.NewReader(text))
		require.True(t, slices.IsSortedFunc(log.Remarks, func(a, b history.Remark) int { return cmp.Compare(a.At, b.At) }))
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
