// This example is a small scale-set provider on the real Azure SDK for Go. It has
// upstream's optimistic decrement, and a switch that mends it. property_test.go
// plugs it into the simulator.
package provider

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v6"

	"github.com/azscalesim/azscalesim/simtest"
)

const (
	cacheLife   = time.Minute
	callTimeout = 3 * time.Minute
	waitTimeout = 30 * time.Minute
)

type provider struct {
	sets          *armcompute.VirtualMachineScaleSetsClient
	vms           *armcompute.VirtualMachineScaleSetVMsClient
	resourceGroup string
	mended        bool

	mu       sync.Mutex // held across calls to Azure, as upstream's are
	groups   map[string]*group
	listedAt time.Time
}

type group struct {
	min, max int

	listed    *armcompute.VirtualMachineScaleSet
	curSize   int
	sizeAt    time.Time
	instances []simtest.Instance
	stale     bool // instances must be listed again
}

func (p *provider) Refresh() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.listedAt) < cacheLife {
		return nil
	}
	pages, err := allPages(p.sets.NewListPager(p.resourceGroup, nil))
	if err != nil {
		return err
	}
	for _, page := range pages {
		for _, set := range page.Value {
			if g := p.groups[*set.Name]; g != nil {
				g.listed = set
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.groups)) { // map order would keep runs from repeating
		if err := p.listInstances(name); err != nil {
			return err
		}
	}
	p.listedAt = time.Now()
	return nil
}

// size renews curSize from the list of scale sets, once it is old.
func (g *group) size() (int, error) {
	if g.listed == nil {
		return 0, errors.New("the scale set is not listed")
	}
	if time.Since(g.sizeAt) >= cacheLife {
		g.curSize, g.sizeAt = int(*g.listed.SKU.Capacity), time.Now()
	}
	return g.curSize, nil
}

func (p *provider) TargetSize(name string) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.groups[name].size()
}

func (p *provider) IncreaseSize(name string, delta int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	g := p.groups[name]
	size, err := g.size()
	if err != nil {
		return err
	}
	var options armcompute.VirtualMachineScaleSetsClientBeginCreateOrUpdateOptions
	if p.mended {
		// A capacity is absolute. So add to what Azure has now, and only if that still holds.
		fresh, err := p.sets.Get(ctx, p.resourceGroup, name, nil)
		if err != nil {
			return err
		}
		size, options.IfMatch = max(size, int(*fresh.SKU.Capacity)), fresh.Etag
	}
	if size+delta > g.max {
		return fmt.Errorf("%d is above the maximum of %d", size+delta, g.max)
	}
	update := armcompute.VirtualMachineScaleSet{Location: g.listed.Location, SKU: &armcompute.SKU{Capacity: to.Ptr(int64(size + delta))}}
	poller, err := p.sets.BeginCreateOrUpdate(ctx, p.resourceGroup, name, update, &options)
	if err != nil {
		return err
	}
	g.curSize, g.sizeAt, g.listed.SKU.Capacity = size+delta, time.Now(), update.SKU.Capacity
	go watch(p, g, poller)
	return nil
}

func (p *provider) DecreaseTargetSize(name string, _ int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.groups[name].stale = true
	return nil
}

func (p *provider) DeleteNodes(name string, d simtest.Deletion) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	g := p.groups[name]
	size, err := g.size()
	if err != nil {
		return err
	}
	if size <= g.min && !d.Force {
		return errors.New("the group is at its minimum size")
	}
	var body armcompute.VirtualMachineScaleSetVMInstanceRequiredIDs
	for _, id := range d.ProviderIDs {
		body.InstanceIDs = append(body.InstanceIDs, to.Ptr(path.Base(id)))
	}
	poller, err := p.sets.BeginDeleteInstances(ctx, p.resourceGroup, name, body, nil)
	if err != nil {
		return err
	}
	// The optimistic decrement: Azure has only accepted the delete, and may yet fail it.
	g.curSize, g.sizeAt, g.stale = size-len(d.ProviderIDs), time.Now(), true
	go watch(p, g, poller)
	return nil
}

// watch has the instances listed again once an operation has ended, in whatever way.
func watch[T any](p *provider, g *group, poller *runtime.Poller[T]) {
	ctx, cancel := context.WithTimeout(context.Background(), waitTimeout)
	defer cancel()
	_, _ = poller.PollUntilDone(ctx, nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	g.stale = true
}

func (p *provider) Nodes(name string) (iter.Seq[simtest.Instance], error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.groups[name].stale {
		if err := p.listInstances(name); err != nil {
			return nil, err
		}
	}
	return slices.Values(p.groups[name].instances), nil
}

func (p *provider) listInstances(name string) error {
	pages, err := allPages(p.vms.NewListPager(p.resourceGroup, name, nil))
	if err != nil {
		return err
	}
	g := p.groups[name]
	g.instances, g.stale = nil, false
	for _, page := range pages {
		for _, vm := range page.Value {
			in := simtest.Instance{ProviderID: "azure://" + *vm.ID, State: simtest.InstanceRunning}
			switch state := *vm.Properties.ProvisioningState; state {
			case "Creating", "Failed":
				in.State, in.Failed = simtest.InstanceCreating, state == "Failed"
			case "Deleting":
				in.State = simtest.InstanceDeleting
			}
			g.instances = append(g.instances, in)
		}
	}
	return nil
}

func allPages[T any](pager *runtime.Pager[T]) (pages []T, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	for pager.More() {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// NodeGroupForNode takes the name from ".../virtualMachineScaleSets/NAME/virtualMachines/ID".
func (p *provider) NodeGroupForNode(providerID string) string {
	return path.Base(path.Dir(path.Dir(providerID)))
}

func (p *provider) HasInstance(string) (bool, error) { return true, errors.ErrUnsupported }

func (p *provider) CurSize(name string) int { return p.groups[name].curSize }
