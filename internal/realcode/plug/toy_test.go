package plug

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A toy is a provider of one pool, with no SDK and no cache. Like upstream, it holds
// its mutex while it waits for Azure, and its watchers take that mutex when they end.
type toy struct {
	env   Env
	token string

	// noSpans leaves the tracer unwired, and inline has IncreaseSize wait for its operation.
	noSpans, inline bool
	onRefresh       func()
	// watched gets the instants at which watchers ended.
	watched *[]time.Duration

	mu        sync.Mutex
	size      int
	instances []cloudprovider.Instance
}

var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // that of a bubble

const toySet = azureapi.ScaleSets + "/a"

func parse(t *testing.T, rest string) *scenarios.Scenario {
	s, err := scenarios.Parse("", []byte(`
duration: 10m
autoscaler: {release: 1.28.6}
pools: [{name: a, min: 1, max: 9, vms: 2}]
workloads: [{name: web, replicas: 2, cpu: 3}]
`+rest))
	require.NoError(t, err)
	return s
}

// toys returns a runner that builds each toy anew, and lets adjust change it.
func toys(t *testing.T, adjust func(*toy)) *Runner {
	return NewRunner(t, func(env Env) (Provider, error) {
		p := &toy{env: env, size: -1, onRefresh: func() {}, watched: new([]time.Duration)}
		adjust(p)
		var grant map[string]string
		_, err := p.send(context.Background(), "POST", "/adfs/oauth2/token",
			"grant_type=client_credentials&client_secret="+secret, &grant)
		p.token = grant["access_token"]
		return p, errors.Join(err, p.read())
	})
}

func mustRun(t *testing.T, r *Runner, s *scenarios.Scenario) *history.History {
	h, err := r.Run(s)
	require.NoError(t, err)
	return h
}

func (p *toy) span(ctx context.Context, name string) (context.Context, func()) {
	if p.noSpans {
		return ctx, func() {}
	}
	return p.env.Span(ctx, name)
}

func (p *toy) send(ctx context.Context, method, path, body string, into any) (http.Header, error) {
	ctx, end := p.span(ctx, method)
	defer end()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	if !strings.HasPrefix(path, "https:") {
		path = p.env.URL + path + "?api-version=1"
	}
	req, _ := http.NewRequestWithContext(ctx, method, path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+p.token)
	resp, err := p.env.Transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return nil, errors.New(resp.Status)
	}
	if into != nil {
		err = json.NewDecoder(resp.Body).Decode(into)
	}
	return resp.Header, err
}

func (p *toy) read() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var set struct{ SKU struct{ Capacity int } }
	if _, err := p.send(context.Background(), "GET", toySet, "", &set); err != nil {
		return err
	}
	p.size = set.SKU.Capacity
	var vms struct{ Value []struct{ InstanceID string } }
	_, err := p.send(context.Background(), "GET", toySet+"/virtualMachines", "", &vms)
	p.instances = nil
	for _, vm := range vms.Value {
		id, _ := strconv.Atoi(vm.InstanceID)
		p.instances = append(p.instances, cloudprovider.Instance{ID: int32(id), State: cloudprovider.Running})
	}
	return err
}

func (p *toy) Refresh() error {
	p.onRefresh()
	return p.read()
}

func (p *toy) write(method, path, body string, size int) error {
	p.mu.Lock()
	header, err := p.send(context.Background(), method, path, body, nil)
	if err == nil {
		p.size = size
	}
	p.mu.Unlock()
	switch {
	case err != nil:
	case p.inline:
		p.watch(header.Get("Azure-AsyncOperation"))
	default:
		go p.watch(header.Get("Azure-AsyncOperation"))
	}
	return err
}

func (p *toy) watch(link string) {
	ctx, end := p.span(context.Background(), "Poller.PollUntilDone")
	for status := (struct{ Status string }{"InProgress"}); status.Status == "InProgress"; {
		time.Sleep(30 * time.Second)
		if _, err := p.send(ctx, "GET", link, "", &status); err != nil {
			break
		}
	}
	end()
	p.mu.Lock()
	defer p.mu.Unlock()
	*p.watched = append(*p.watched, time.Since(epoch).Truncate(time.Second))
}

func (p *toy) IncreaseSize(_, delta int) error {
	return p.write("PUT", toySet, fmt.Sprintf(`{"sku":{"capacity":%d}}`, p.size+delta), p.size+delta)
}

func (p *toy) DeleteNodes(_ int, d cloudprovider.Deletion) error {
	for i, in := range p.instances {
		if in.ID == d.IDs[0] {
			p.instances[i].State = cloudprovider.Deleting
		}
	}
	return p.write("POST", toySet+"/delete", fmt.Sprintf(`{"instanceIds":["%d"]}`, d.IDs[0]), p.size-1)
}

func (p *toy) Nodes(int) (iter.Seq[cloudprovider.Instance], error) {
	return slices.Values(p.instances), nil
}

func (p *toy) Owns(_ int, id int32) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.instances, func(in cloudprovider.Instance) bool { return in.ID == id })
}

func (p *toy) TargetSize(int) (int, error)                   { return p.size, nil }
func (p *toy) DecreaseTargetSize(int, int) error             { return nil }
func (p *toy) HasInstance(int, int32) cloudprovider.Presence { return cloudprovider.MaybePresent }
func (p *toy) CurSize(int) int                               { return p.size }
