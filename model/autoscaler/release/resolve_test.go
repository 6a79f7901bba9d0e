package release

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pairs reads "a=1 b=2".
func pairs(list string) map[string]string {
	m := map[string]string{}
	for item := range strings.FieldsSeq(list) {
		name, value, _ := strings.Cut(item, "=")
		m[name] = value
	}
	return m
}

func resolved(t *testing.T, name, flags, config string) (*Settings, []string) {
	t.Helper()
	s, err := Resolve(name, pairs(flags), pairs(config), nil)
	require.NoError(t, err)
	return s, mustLookup(t, name).Warnings(pairs(flags), pairs(config))
}

func TestDefaultsByRelease(t *testing.T) {
	flags := func(name string) Flags { return mustLookup(t, name).Defaults().Flags }
	assert.False(t, flags("1.34.5").FrequentLoops)
	assert.True(t, flags("1.35.0").FrequentLoops)
	assert.Equal(t, []Expander{Random}, flags("1.32.7").Expanders)
	assert.Equal(t, []Expander{LeastWaste}, flags("1.33.0").Expanders)
	assert.False(t, flags("1.27.8").ParallelDrain)
	assert.True(t, flags("1.28.0").ParallelDrain)
	assert.True(t, flags("1.36.1").ParallelDrain, "the flag is gone, and so is the old logic")
	assert.Zero(t, flags("1.35.2").MaxStartupTime)
	assert.Equal(t, 20*time.Minute, flags("1.36.0").MaxStartupTime)
	assert.Equal(t, 10*time.Second, flags("1.3.5").DelayAfterDelete)
	assert.Zero(t, flags("1.19.1").DelayAfterDelete)
}

func TestGivingEveryDefaultChangesNothing(t *testing.T) {
	for _, r := range All() {
		flags, config := map[string]string{}, map[string]string{}
		for _, o := range r.FlagOptions() {
			flags[o.Name] = o.Default
		}
		for _, o := range r.ConfigOptions() {
			config[o.Name] = o.Default
		}
		s, err := Resolve(r.Name, flags, config, nil)
		require.NoError(t, err)
		assert.Equal(t, r.Defaults(), s)
		assert.Empty(t, r.Warnings(flags, config))
	}
}

func TestSettingsAreTheCallersOwn(t *testing.T) {
	s, _ := resolved(t, "1.28.6", "", "")
	s.Flags.Expanders[0], s.Flags.ScanInterval = Priority, 0
	again, _ := resolved(t, "1.28.6", "", "")
	assert.Equal(t, []Expander{Random}, again.Flags.Expanders)
	assert.Equal(t, 10*time.Second, again.Flags.ScanInterval)
}

func TestSpellings(t *testing.T) {
	s, warnings := resolved(t, "1.31.5",
		"--Scan-Interval=1m30s scale_down_unneeded_time=1d12h -balance-similar-node-groups scale-down-enabled=False "+
			"scale-down-delay-after-add=0 scale-down-utilization-threshold=.65 cores-total=8:64 expander=Priority,least-waste",
		"VMSSCacheTTL=45 vmssVmsCacheTTL=0 strictCacheUpdates=TRUE enableForceDelete cloudProviderRateLimitQPS=150.5")
	assert.Empty(t, warnings)
	want := mustLookup(t, "1.31.5").Defaults()
	want.Flags.ScanInterval = 90 * time.Second
	want.Flags.UnneededTime = 36 * time.Hour
	want.Flags.BalanceSimilar = true
	want.Flags.ScaleDownEnabled = false
	want.Flags.DelayAfterAdd = 0
	want.Flags.UtilizationThreshold = 650_000
	want.Flags.CoresTotal = Limits{8, 64}
	want.Flags.Expanders = []Expander{Priority, LeastWaste}
	want.Config.ListLife = 45 * time.Second
	want.Config.Strict = true
	want.Config.ReadRate = 150_500_000
	assert.Equal(t, want, s)
}

func TestBadFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"scan-intervall=10s":                   `unknown flag "scan-intervall"; did you mean "scan-interval"?`,
		"vmssCacheTTL=60":                      "belongs under config",
		"scan-interval=10":                     "with its unit",
		"scan-interval":                        "with its unit",
		"scan-interval=1ns":                    `flag scan-interval is "1ns": want at least 1s`,
		"max-inactivity=-5m":                   "from 0s to 365 days",
		"max-inactivity=364d25h":               "from 0s to 365 days",
		"max-inactivity=65535d2562047h":        "from 0s to 365 days",
		"max-nodes-total=2.7":                  "whole number",
		"max-nodes-total=-1":                   "whole number",
		"max-nodes-total=99999999999999999999": "whole number",
		"max-nodes-total=010":                  "octal",
		"scale-down-enabled=maybe":             "true or false",
		"scale-down-utilization-threshold=NaN": "want a number",
		"max-total-unready-percentage=101":     "from 0 to 100",
		"cores-total=64":                       "min:max",
		"cores-total=64:8":                     "min:max",
		"expander=least-wast":                  `did you mean "least-waste"?`,
		"expander":                             "choose from",
		"expander=price":                       "needs prices",
		"expander=grpc,random":                 "not modelled",
		"expander=priority,priority":           "twice",
		"expander=random,priority":             "cannot follow random",
		"scan-interval=5s --scan-interval=6s":  "given twice",
		"leader-elect-renew-deadline=15s":      "lease-duration (15s) must be longer",
		"leader-elect-retry-period=9s":         "1.2 times",
		"leader-elect-retry-period=1ms":        "at least 100ms",
		"salvo-scale-up=maybe":                 "true or false", // though 1.28.6 lacks it
	} {
		_, err := Resolve("1.28.6", pairs(flags), nil, nil)
		assert.ErrorContains(t, err, want, flags)
	}
}

func TestBadConfig(t *testing.T) {
	for config, want := range map[string]string{
		"strictCacheUpdate=true":          `did you mean "strictCacheUpdates"?`,
		"scan-interval=10s":               "belongs under flags",
		"AZURE_VMSS_CACHE_TTL=60":         "environment variable of the config key vmssCacheTTL",
		"vmssCacheTTL=5m":                 "whole seconds with no unit",
		"vmssCacheTTL=-1":                 "whole seconds",
		"vmssCacheTTL=99999999999":        "whole seconds",
		"cloudProviderBackoffRetries=101": "from 0 to 100",
		"enableForceDelete=2":             "true or false",
	} {
		_, err := Resolve("1.31.5", nil, pairs(config), nil)
		assert.ErrorContains(t, err, want, config)
	}
}

func TestCheckTellsABadNameFromABadValue(t *testing.T) {
	name, err := CheckFlag("--SCAN-INTERVAL", "soon")
	assert.Equal(t, "scan-interval", name)
	assert.Error(t, err)
	name, err = CheckConfig("nothing", "1")
	assert.Empty(t, name)
	assert.Error(t, err)
}

func TestWhatAReleaseLacksHasNoEffect(t *testing.T) {
	for _, c := range []struct{ release, flags, config, warning string }{
		{"1.28.6", "", "strictCacheUpdates=true",
			"config key strictCacheUpdates is ignored: release 1.28.6 lacks it; it is in 1.30.4–1.30.7, 1.31.2–" +
				newest},
		{"1.28.6", "", "vmssCacheTTLInSeconds=5", "it is in 1.28.7, 1.29.5, 1.30.3–" + newest},
		{"1.28.6", "frequent-loops-enabled", "", "lacks it (the real autoscaler would not start); it is in 1.30.0–" + newest},
		{"1.28.1", "leader-elect=false", "", "release 1.28.1 lacks it"},
		{"1.36.1", "max-empty-bulk-delete=50", "", "max-scale-down-parallelism takes the place"},
		{"1.28.6", "expander=priority,least-nodes", "", "lacks least-nodes"},
		{"1.19.1", "expander=priority,random", "", "lacks a chain of expanders"},
		{"1.27.8", "max-drain-parallelism=5", "", "needs parallel-drain"},
		{"1.36.1", "enable-proactive-scaleup=true", "", "can bear on sizes but is not modelled"},
		{"1.36.1", "enable-proactive-scaleup=false", "", "it has no bearing here"},
		{"1.36.1", "v=4 namespace=x log_dir=/x regional", "",
			"flags log-dir, namespace, regional, v are ignored"},
	} {
		s, warnings := resolved(t, c.release, c.flags, c.config)
		assert.Equal(t, mustLookup(t, c.release).Defaults(), s, c)
		assert.Contains(t, strings.Join(warnings, "\n"), c.warning)
	}
}

func TestTheNewerClientsSurprisesAreWarnedOf(t *testing.T) {
	const config = "cloudProviderBackoff=true cloudProviderRateLimit=true"
	_, warnings := resolved(t, "1.34.5", "", config)
	assert.Empty(t, warnings)
	_, warnings = resolved(t, "1.35.0", "", config)
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "cloudProviderBackoff is ignored")
	assert.Contains(t, warnings[1], "no default limits")
}

func TestSecretsAreNeverShown(t *testing.T) {
	const secret = "hunter2"
	for _, key := range append(ConfigKeys(), "aadClientSecrett", "aadClientSecret="+secret, "other="+secret) {
		if Modelled(key) {
			continue
		}
		config := map[string]string{key: secret}
		said := mustLookup(t, "1.26.0").Warnings(nil, config)
		if _, err := Resolve("1.26.0", nil, config, nil); err != nil {
			said = append(said, err.Error())
		}
		require.NotEmpty(t, said, key)
		assert.NotContains(t, strings.Join(said, "\n"), secret)
	}
}

func TestTheShortSpellingWins(t *testing.T) {
	s, warnings := resolved(t, "1.31.5", "",
		"vmssCacheTTLInSeconds=10 vmssVirtualMachinesCacheTTLInSeconds=20 vmssVmsCacheTTL=0")
	assert.Equal(t, 10*time.Second, s.Config.ListLife)
	assert.Equal(t, 5*time.Minute, s.Config.VMListLife, "a 0 wins too, and selects the default")
	assert.Equal(t, []string{"config key vmssVirtualMachinesCacheTTLInSeconds is ignored: vmssVmsCacheTTL overrides it"}, warnings)
}

func TestTheLimitsOnDeletionsArePaired(t *testing.T) {
	for _, c := range []struct {
		release, flags string
		bulk, parallel int
	}{
		{"1.28.6", "max-empty-bulk-delete=50", 50, 50},
		{"1.32.7", "max-scale-down-parallelism=3", 3, 3},
		{"1.28.6", "max-empty-bulk-delete=50 max-scale-down-parallelism=3", 50, 3},
		{"1.26.3", "max-empty-bulk-delete=50", 50, 10},
		{"1.27.2", "max-scale-down-parallelism=3", 10, 3},
	} {
		s, _ := resolved(t, c.release, c.flags, "")
		assert.Equal(t, [2]int{c.bulk, c.parallel},
			[2]int{s.Flags.MaxEmptyBulkDelete, s.Flags.MaxScaleDownParallelism}, c)
	}
}

func TestLeaseTimesAreFreeWithoutElection(t *testing.T) {
	s, _ := resolved(t, "1.28.6", "leader-elect=false leader-elect-renew-deadline=1m", "")
	assert.Equal(t, time.Minute, s.Flags.RenewDeadline)
}

func TestNoNameIsListedTwice(t *testing.T) {
	assert.Len(t, flagTable().byName, len(FlagNames()))
	assert.Len(t, configTable().byName, len(ConfigKeys()))
}

func TestVariables(t *testing.T) {
	key, _ := KeyOfVariable("AZURE_VMSS_VMS_CACHE_TTL_IN_SECONDS")
	assert.Equal(t, "vmssVirtualMachinesCacheTTLInSeconds", key)
	assert.Equal(t, "ENABLE_BACKOFF", VariableOfKey("cloudProviderBackoff"))
	for _, other := range []string{"ARM_CLIENT_SECRET", ""} {
		_, ok := KeyOfVariable(other)
		assert.False(t, ok, other)
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("1.28.6", "scan-interval", "1d2h")
	f.Add("v1.31", "expander", "priority,random")
	f.Add("1.3", "cores-total", "0:8")
	f.Add("1.36.1", "vmssCacheTTL", "60")
	f.Add("1.36.1", "scale-down-utilization-threshold", "1e-3")
	f.Fuzz(func(t *testing.T, name, option, value string) {
		given := map[string]string{option: value}
		if s, err := Resolve(name, given, nil, nil); err == nil {
			require.GreaterOrEqual(t, s.Flags.ScanInterval, time.Second)
			require.LessOrEqual(t, s.Flags.ScanInterval, longestTime)
			require.NotEmpty(t, s.Flags.Expanders)
		}
		if s, err := Resolve(name, nil, given, nil); err == nil {
			require.Positive(t, s.Config.ListLife)
		}
	})
}

func BenchmarkResolve(b *testing.B) {
	for name, flags := range map[string]string{"defaults": "", "three flags": "scan-interval=5s expander=priority max-nodes-total=50"} {
		b.Run(name, func(b *testing.B) {
			given := pairs(flags)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Resolve("1.28.6", given, nil, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAWholeNumberMayHaveAPoint(t *testing.T) {
	s, err := Resolve("1.28.6", map[string]string{"max-nodes-total": "7.0"},
		map[string]string{"vmssCacheTTL": "30.0"}, nil)
	require.NoError(t, err)
	want, err := Resolve("1.28.6", map[string]string{"max-nodes-total": "7"},
		map[string]string{"vmssCacheTTL": "30"}, nil)
	require.NoError(t, err)
	assert.Equal(t, want, s)
}
