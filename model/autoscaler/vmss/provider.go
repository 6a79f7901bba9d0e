// Package vmss models how the cluster-autoscaler's Azure provider keeps track of
// uniform scale sets. It is one body of logic for all releases, and asks
// [release.ProviderBehaviors] where they differ. Names in parentheses are
// upstream's functions, in cloudprovider/azure.
//
// The provider remembers three things, each with a stamp of its own: the list of
// scale sets, each set's size, and each set's VMs. Each has a lock, which is held
// across calls to Azure:
//
//	sizeMu (one for each set)  the PUT, and the GET of a Spot set or after a 412
//	vmsMu  (one for each set)  the list of VMs, and the call that begins a delete
//	listMu (one for all)       the list of scale sets
//
// They are taken in that order, so they cannot deadlock. None is released on the
// way out of a killed process, since the whole provider dies with it. The
// guarded patch holds only deleteMu, from a count to the delete that it admits.
package vmss

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	startTries       = 6
	startPause       = 2 * time.Minute
	startPauseJitter = startPause / 10

	watchLimit   = 30 * time.Minute // the provider's
	pollingLimit = 15 * time.Minute // the client's, where the provider sets none
)

var (
	branchStartRetried  = history.NewBranch("vmss: the first reload is tried again")
	branchStartUnfilled = history.NewBranch("vmss: the first reload times out, and the provider starts all the same")
	branchListExpired   = history.NewBranch("vmss: the list of scale sets expires")
)

// provider is upstream's AzureManager and azureCache.
type provider struct {
	cloudprovider.Env
	client azureapi.Client
	does   *release.ProviderBehaviors
	config *release.Config
	sets   []scaleSet

	listMu   sim.Mutex
	listedAt stamp // of the last complete reload
	// spare is scratch space for a reload, and nil while one has it.
	spare []instanceIndex
}

// scaleSet is one node group.
type scaleSet struct {
	*provider
	pool     int
	min, max int

	listed *entry

	sizeMu   sim.Mutex
	curSize  int
	sizeAt   stamp
	sizeLife time.Duration
	spot     bool // and the release treats it so

	vmsMu     sim.Mutex
	vms       []cloudprovider.Instance
	vmsAscend bool
	vmsAt     stamp
	source    []azureapi.VM // what vms was made from
	marked    []int         // where in vms the provider has written since
	jitter    sim.Rand

	deallocates bool
	parked      int // those of vms that are, if it deallocates

	guard

	ownership
	revisions blocks.Revisions
}

// Start builds a provider and fills its caches (createAzureManagerInternal). It
// must run in a process.
func Start(env cloudprovider.Env, client azureapi.Client) (cloudprovider.Provider, error) {
	p := &provider{
		Env:      env,
		client:   client,
		does:     &env.Settings.ProviderBehaviors,
		config:   &env.Settings.Config,
		sets:     make([]scaleSet, len(env.Pools)),
		listedAt: never,
	}
	for i, pool := range env.Pools {
		p.addScaleSet(i, pool)
	}
	_ = p.list() // the cache is filled once before it knows any group, and a failure is only logged
	if err := p.firstReload(); err != nil {
		return nil, err
	}
	for i := range p.sets {
		s := &p.sets[i]
		if p.does.StartDisownsDeleting {
			s.disownDeleting()
		}
		if p.does.SizeCoversVMs {
			s.checkFirstSize()
		}
		if p.does.SizeIsWatched {
			p.Processes.Go(tick.Refresh, s.watchSize)
		}
	}
	return p, nil
}

// addScaleSet follows NewScaleSet.
func (p *provider) addScaleSet(i int, pool cloudprovider.Pool) {
	s := &p.sets[i]
	*s = scaleSet{
		provider: p, pool: i, min: pool.Min, max: pool.Max,
		listed: &entry{}, curSize: unknownSize, sizeAt: never, vmsAt: never,
		sizeLife: p.config.ListLife, spot: pool.Spot && p.does.SpotSizeFromGet,
		deallocates: pool.Deallocates, guard: guard{trustsListFrom: p.now() + stamp(listLag)},
	}
	ownLife := s.spot && p.config.SpotSizeLife != 0
	if ownLife {
		s.sizeLife = p.config.SpotSizeLife
	}
	p.History.Pools[i].SizeLife = s.sizeLife
	if s.spot && !ownLife && p.does.SpotSizeLifeOverflows {
		s.sizeLife *= time.Second
		p.History.Pools[i].SizeLifeOverflows = s.sizeLife > 0
	}
	if p.does.DeleteCountsFirst || p.does.DoomedNodesStayTainted {
		s.doomed, s.sentPower = map[int32]bool{}, map[int32]lastPower{}
	}
	if p.does.SubtractionIsBounded {
		s.subtracted = map[int32]bool{}
	}
	if p.config.VMJitter > 0 {
		s.jitter = p.Engine.OwnRand("vmssVmsCacheJitter", pool.Name)
	}
}

func (p *provider) firstReload() error {
	err := p.reload()
	if err == nil || !p.does.StartRetries {
		return err
	}
	if p.does.StartSurvivesTimeout && failureOf(err).Code == azureapi.CodeTimeout {
		p.History.Reach(branchStartUnfilled)
		return nil
	}
	pauses := p.Engine.OwnRand("startPause")
	for try := 1; try < startTries && err != nil && p.worthRetrying(err); try++ {
		p.History.Reach(branchStartRetried)
		pause := pauses.Between(startPause, startPause+startPauseJitter)
		if p.History.Tracing {
			p.History.Notef(history.NoPool, "the provider cannot start (%v) and tries again in %v",
				err, pause.Round(time.Second))
		}
		p.Engine.Sleep(pause)
		err = p.reload()
	}
	return err
}

func (p *provider) Group(pool int) cloudprovider.Group { return &p.sets[pool] }

// Refresh reloads once the list of scale sets is stale.
func (p *provider) Refresh() error {
	if p.fresh(p.listedAt, p.config.ListLife) {
		return nil
	}
	p.History.Reach(branchListExpired)
	return p.reload()
}

// reload lists the scale sets, and learns anew which VMs belong to each
// (forceRefresh, regenerate). It leaves a fresh size alone, whatever capacity is
// listed. No lock covers the whole, so two reloads can overlap.
func (p *provider) reload() error {
	if err := p.list(); err != nil {
		return err
	}
	if p.does.ReloadRenewsSize {
		p.renewSizes()
	}
	indexes := p.spare[:0]
	p.spare = nil
	for i := range p.sets {
		s := &p.sets[i]
		vms, err := s.Nodes()
		if err != nil {
			return err
		}
		indexes = append(indexes, s.instanceIndexOf(vms))
		if p.History.Tracing {
			s.noteIgnoredCapacity()
		}
	}
	p.awaitList()
	for i, r := range indexes {
		p.sets[i].own(r)
	}
	p.spare, p.listedAt = indexes, p.now()
	p.History.Tell(history.Remark{Topic: history.Reloaded, Pool: history.NoPool, For: p.config.ListLife})
	return nil
}

// deadline returns when the watch of an operation that begins now is given up.
func (p *provider) deadline() time.Duration {
	if p.does.WatchTimesOut {
		return p.Engine.Now() + watchLimit
	}
	return p.Engine.Now() + pollingLimit
}
