package scenarios

import "slices"

// HasPrices reports whether any pool has a price. If none has, cost is counted in core-hours.
func (s *Scenario) HasPrices() bool {
	return slices.ContainsFunc(s.Pools, func(p Pool) bool { return p.Price != nil })
}

// HourlyCost returns what one VM of a pool adds to the cost in an hour. Money and core-hours cannot
// be added up, so a pool that lacks a price pays for its cores what the others do on average.
func (s *Scenario) HourlyCost(p *Pool) float64 {
	if p.Price != nil {
		return *p.Price
	}
	var price, cores float64
	for i := range s.Pools {
		if other := &s.Pools[i]; other.Price != nil {
			price, cores = price+*other.Price, cores+float64(other.Cores())
		}
	}
	if cores == 0 {
		return float64(p.Cores())
	}
	return float64(p.Cores()) * price / cores
}
