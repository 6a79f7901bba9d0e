package plug

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/azure/arm"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	// url has a port on which nothing can listen, so a request that misses our
	// transport reaches nobody.
	url    = "https://127.0.0.1:0"
	secret = "sim"
)

// overriding are the prefixes of the variables that upstream, or an SDK under it,
// lets override the config file: with another tenant, credential or setting.
var overriding = []string{
	"ARM_", "AZURE_", "MSAL_", "MSI_", "IDENTITY_", "HOSTED_",
	"ENABLE_BACKOFF", "BACKOFF_", "CLOUD_PROVIDER_RATE_LIMIT", "RATE_LIMIT_", "LOCATION=",
}

// A Runner replays scenarios around one provider or one whole autoscaler, one at a time.
type Runner struct {
	t        *testing.T
	start    Start
	main     Main // in place of start
	patience time.Duration
	logged   []string
}

// NewRunner points the process's environment at our Azure until the test ends.
func NewRunner(t *testing.T, start Start) *Runner {
	t.Helper()
	for _, variable := range os.Environ() {
		if slices.ContainsFunc(overriding, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
			name, _, _ := strings.Cut(variable, "=")
			t.Setenv(name, "") // to have it restored
			os.Unsetenv(name)
		}
	}
	file := filepath.Join(t.TempDir(), "environment.json")
	if err := os.WriteFile(file, cloudconfig.Environment(url), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(cloudconfig.EnvironmentVariable, file)
	t.Setenv("GODEBUG", strings.TrimPrefix(os.Getenv("GODEBUG")+",randseednop=0", ","))
	return &Runner{t: t, start: start, patience: time.Minute}
}

// Run replays the scenario. If its clock stands still, the error is a *FrozenError,
// and the run's goroutines are left behind.
func (r *Runner) Run(s *scenarios.Scenario) (*history.History, error) {
	if err := cloudconfig.Check(s); err != nil {
		return nil, err
	}
	if s.Deallocates() {
		return nil, errors.New("a pool's scaleDownMode is Deallocate, which plugged-in code cannot be told of")
	}
	//nolint:staticcheck // The SDKs draw their retries' jitter from the global source.
	rand.Seed(int64(s.Seed))

	var h *history.History
	dog, result := newWatchdog(r.patience), make(chan error, 1)
	run := r.runProvider
	if r.main != nil {
		run, dog.subject, dog.advice = r.runWhole, "the autoscaler", mutexAdvice()
	}
	go func() {
		err := errors.New("the test was stopped from inside " + dog.subject)
		defer func() {
			// synctest panics if goroutines outlive the run, as a provider's own timers may.
			if value := recover(); value != nil && h == nil {
				panic(value)
			}
			result <- err
		}()
		synctest.Test(r.t, func(*testing.T) {
			dog.enter()
			h, err = run(s, dog)
		})
	}()
	if err := dog.watch(result); err != nil {
		return nil, err
	}
	return h, nil
}

func (r *Runner) runProvider(s *scenarios.Scenario, dog *watchdog) (*history.History, error) {
	d := &driver{origin: time.Now(), reached: &dog.reached, wake: make(chan struct{}, 1)}
	c := &controller{runner: r, driver: d}
	w, err := replay.Build(s, replay.Options{Controller: c.start})
	if err != nil {
		return nil, err
	}
	w.History.RealCode = history.RealProvider
	d.drive(w.End(), c.servePending)
	if d.spinning {
		synctest.Wait() // so that the stacks show where it sends them
		err = dog.frozen("the provider keeps sending requests with no pause")
	} else {
		w.Engine.RunUntil(w.End())
	}
	h := w.Finish()
	if err == nil {
		time.Sleep(time.Hour) // in which the watchers wake, are refused, and end
	}
	return h, err
}

// controller is our model of the main loop, around the user's provider.
type controller struct {
	replay.Controller
	runner  *Runner
	driver  *driver
	current *liveProvider // nil until the first start
}

func (c *controller) start(w *replay.World) replay.Controller {
	c.driver.engine = w.Engine
	c.Controller = w.StartModel(func(env cloudprovider.Env) (cloudprovider.Provider, error) {
		if c.current != nil {
			c.current.end()
			synctest.Wait() // for its last call to fail
		}
		c.current = c.runner.newLiveProvider(c.driver, w, env)
		return c.current, c.runner.begin(c.current, w.Scenario)
	})
	return c
}

func (c *controller) servePending() {
	if c.current != nil {
		c.current.servePending()
	}
}

func (c *controller) Finish() {
	if c.current != nil {
		c.current.end()
	}
	c.Controller.Finish()
}

func (r *Runner) newLiveProvider(d *driver, w *replay.World, env cloudprovider.Env) *liveProvider {
	l := &liveProvider{
		driver: d, env: env, onPanic: r.logPanic,
		sizes: newSizeLog(env.History, w.Scenario.Pools), groups: make([]group, len(env.Pools)),
	}
	l.alive, l.end = context.WithCancel(context.Background())
	l.azure = arm.New(arm.Config{
		Cloud: w.Cloud, Scenario: w.Scenario, URL: url, Secret: secret,
		Cause:  func() history.Ref { return l.cause },
		Landed: l.landed,
		Turn: func(ctx context.Context, use func()) error {
			return d.takeTurn(ctx, func() {
				s := spanOf(ctx)
				l.polling = s != nil && s.watcher > 0
				l.learned = l.learned || !l.polling
				use()
			})
		},
	})
	describeSizeLives(env.History, w.Scenario, &env.Settings.Config)
	for i := range env.Pools {
		l.groups[i] = group{live: l, pool: i, known: make([]known, 1)}
	}
	// The provider's goroutines end with the autoscaler's processes.
	env.Processes.Go(w.Engine.Phase(), func() {
		defer l.end()
		new(sim.Signal).Wait(w.Engine, sim.Never)
	})
	return l
}

// begin starts the user's provider.
func (r *Runner) begin(l *liveProvider, s *scenarios.Scenario) error {
	pools := slices.Clone(s.Pools)
	for i, edited := range l.env.Pools {
		pools[i].Min, pools[i].Max = edited.Min, edited.Max
	}
	env := Env{
		Config: cloudconfig.Provider(l.env.Settings.Config, secret), NodeGroups: cloudconfig.NodeGroups(pools),
		URL: url, Transport: l, Span: l.startSpan,
	}
	var provider Provider
	err := l.call(history.NoPool, history.Ref{}, func() (err error) {
		provider, err = r.start(env)
		return err
	})
	if err != nil {
		l.end()
		r.logOnce("the provider did not start", err.Error())
		return err
	}
	l.provider, l.learned = provider, true
	l.await(l.idle)
	return nil
}

func (r *Runner) logPanic(value any, stack []byte) {
	r.logOnce("the provider panicked", fmt.Sprintf("%v\n%s", value, stack))
}

// logOnce tells of the first event of a kind. The history has no room for its
// details, and a property would repeat them in each run.
func (r *Runner) logOnce(kind, details string) {
	if !slices.Contains(r.logged, kind) {
		r.logged = append(r.logged, kind)
		r.t.Logf("%s (only the first time is logged): %s", kind, details)
	}
}
