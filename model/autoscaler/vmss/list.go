package vmss

import (
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// A sourcedSize is a size, and where it came from.
type sourcedSize struct {
	size   int
	reason history.SizeReason
	cause  history.Ref
}

// An entry is a scale set in the cached list. A scale-up writes to the entry that
// it began with, which has no effect if a read has replaced that one since.
type entry struct {
	present  bool
	capacity sourcedSize
	etag     azureapi.ETag
	// kept says that a scale-up may still point to it, so its memory cannot be reused.
	kept bool
}

func capacityOf(set azureapi.ScaleSet) sourcedSize {
	return sourcedSize{set.Capacity, history.SizeRead, set.Misread}
}

// list replaces the cached list of scale sets (fetchAzureResources).
func (p *provider) list() error {
	p.listMu.Lock(p.Engine)
	sets, err := p.client.ListScaleSets()
	if err == nil {
		for i := range p.sets {
			p.sets[i].replaceEntry(sets[i])
		}
	}
	p.listMu.Unlock(p.Engine)
	return err
}

// awaitList waits for a list of scale sets that is under way, as every use of
// upstream's azureCache does.
func (p *provider) awaitList() {
	if p.listMu.Held() {
		p.listMu.Lock(p.Engine)
		p.listMu.Unlock(p.Engine)
	}
}

// isListed reports whether the cached list has the set (getVMSSFromCache).
func (s *scaleSet) isListed() bool {
	s.awaitList()
	return s.listed.present
}

// store puts the reply to a GET into the cached list (setScaleSet).
func (s *scaleSet) store(set azureapi.ScaleSet) {
	s.awaitList()
	s.replaceEntry(set)
}

func (s *scaleSet) replaceEntry(set azureapi.ScaleSet) {
	if s.listed.kept {
		s.listed = new(entry)
	}
	*s.listed = entry{present: !set.Missing, capacity: capacityOf(set), etag: set.ETag}
}

// keepEntry returns the set's entry for a caller that is going to wait.
func (s *scaleSet) keepEntry() *entry {
	s.listed.kept = true
	return s.listed
}
