package check

import (
	"sync"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/model"
)

// caches have the results of the early passes for one model.
type caches struct {
	runs        cache[limitedSearch, []model.Step]
	smallProofs cache[limitedSearch, explore.Set]
	replays     cache[replayed, bool]
}

// A limitedSearch is one that gives up after so many states.
type limitedSearch struct {
	set   fault.Set
	open  explore.Set
	limit int64
	// These are for a best-first search. See findLoss and findLong.
	oneRecord, inDetail bool
}

// A cache has the results of the searches that have ended without an error.
type cache[K comparable, V any] struct{ results sync.Map }

func (c *cache[K, V]) recall(key K, search func() (V, error)) (V, error) {
	if found, ok := c.results.Load(key); ok {
		return found.(V), nil
	}
	found, err := search()
	if err == nil {
		c.results.Store(key, found)
	}
	return found, err
}
