package explore

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
)

// Sketcher is a [Model] that [Probe] can search.
type Sketcher[S any] interface {
	Model[S]
	// Sketch is a hash that states share if they are roughly alike.
	Sketch(s *S) uint64
}

// A probe takes little memory, and none of it from the engine.
const (
	probeSlots    = 1 << 16
	maxProbeLevel = 1 << 14
	maxProbeDepth = 60
)

// marks remembers hashes until another takes the slot.
type marks [probeSlots]atomic.Uint64

func (m *marks) has(hash uint64) bool { return m[hash>>32%probeSlots].Load() == hash }
func (m *marks) add(hash uint64) bool { return m[hash>>32%probeSlots].Swap(hash) != hash }

// Probe is a breadth-first search that keeps, at each depth, about width states of each sketch. It returns
// properties of open that some reachable state breaks. It may miss any, and which it finds can differ from
// run to run, so it only saves a [Search] the work of finding them. It calls newModel as Search does.
func Probe[S any](ctx context.Context, e *Engine, newModel func() Sketcher[S], open Set, width int) (broken Set, stats Stats) {
	p := &probe[S]{open: open, width: int64(max(width, 1))}
	level := make([]S, 1)
	p.hire(newModel, 1)
	p.workers[0].model.Initial(&level[0])
	random := rand.New(rand.NewPCG(0, 0))
	for ; len(level) > 0 && p.depth < maxProbeDepth && Set(p.broken.Load()) != open && ctx.Err() == nil; p.depth++ {
		// The first successors of the first states would always win.
		random.Shuffle(len(level), func(i, j int) { level[i], level[j] = level[j], level[i] })
		level = level[:min(len(level), maxProbeLevel)]
		workers := min(e.options.Workers, 1+len(level)/(statesPerWorker/8))
		p.hire(newModel, workers)
		spread(workers, len(level), func(worker, i int) { p.workers[worker].model.Next(&level[i], p.workers[worker].emit) })
		stats.States += int64(len(level))
		level = level[:0]
		for _, w := range p.workers {
			level, w.next = append(level, w.next...), w.next[:0]
			stats.Transitions, w.transitions = stats.Transitions+w.transitions, 0
		}
	}
	return Set(p.broken.Load()), stats
}

type probe[S any] struct {
	open           Set
	width          int64
	depth          uint64
	workers        []*prober[S]
	broken         atomic.Uint32
	seen, sketches marks
}

type prober[S any] struct {
	packer[S]
	emit        func(*S)
	next        []S
	transitions int64
	_           [cacheLine]byte
}

func (p *probe[S]) hire(newModel func() Sketcher[S], workers int) {
	for len(p.workers) < workers {
		model := newModel()
		w := &prober[S]{packer: newPacker[S](model)}
		pruner, _ := model.(Pruner[S])
		w.emit = func(s *S) {
			w.transitions++
			open := p.open &^ Set(p.broken.Load())
			sketch := fingerprintOf([]uint64{model.Sketch(s), p.depth, uint64(w.transitions % p.width)}).key
			if p.sketches.has(sketch) || pruner != nil && pruner.Harmless(s, open) {
				return
			}
			if w.pack(s); p.seen.add(fingerprintOf(w.writer.Words()).key) {
				p.sketches.add(sketch)
				if broken := model.Broken(s) & open; broken != 0 {
					p.broken.Or(uint32(broken))
				}
				w.next = append(w.next, *s)
			}
		}
		p.workers = append(p.workers, w)
	}
}
