package explore

import (
	"context"
	"slices"
)

// Ranker is a [Model] that [BestFirst] can search.
type Ranker[S any] interface {
	Model[S]
	// Rank returns a hash that states share if they are roughly alike, and how promising s is. Each unit of promise
	// doubles the number of such states that are expanded before others.
	Rank(s *S) (signature uint64, promise uint8)
}

// BestFirst looks for a path to a state that breaks a property of goal. It expands first the state whose signature
// it has met least often, and so gets deep with few states. The choices are like those of [Shortest].
//
// It gives up after expanding limit states, so finding nothing proves nothing. It has one worker, and returns the
// same path each time. It keeps each successor on the Go heap, at some 100 bytes.
func BestFirst[S any](ctx context.Context, model Ranker[S], goal Set, limit int64) (choices []int, found bool, stats Stats) {
	b := &bestFirst[S]{packer: newPacker[S](model), ranker: model, goal: goal, seen: map[uint64]struct{}{}, met: map[uint64]int32{}, parent: -1}
	pruner, _ := model.(Pruner[S])
	var (
		s      S
		reader Reader
	)
	emit := b.add
	model.Initial(&s)
	for b.add(&s); !b.found && stats.States < limit && (stats.States%pollEvery != 0 || ctx.Err() == nil); {
		var left bool
		if b.parent, left = b.queue.pop(); !left {
			break
		}
		reader.load(b.wordsOf(b.parent))
		model.Unpack(&reader, &s)
		// Most states are never expanded, so pruning them earlier would waste the lookahead.
		if pruner == nil || !pruner.Prune(&s, goal) {
			b.choice = 0
			model.Next(&s, emit)
			stats.States, stats.Transitions = stats.States+1, stats.Transitions+int64(b.choice)
		}
	}
	for at := int32(len(b.nodes) - 1); b.found && at > 0; at = b.nodes[at].parent {
		choices = append(choices, int(b.nodes[at].choice))
	}
	slices.Reverse(choices)
	return choices, b.found, stats
}

type bestFirst[S any] struct {
	packer[S]
	ranker Ranker[S]
	goal   Set
	// seen has the fingerprints of canonical states, and met counts them by signature.
	seen map[uint64]struct{}
	met  map[uint64]int32
	// nodes are packed into words as they were emitted, so that the choices apply to the model as it is.
	nodes []treeNode
	words []uint64
	queue bucketQueue
	// parent and choice lead to the successor that is emitted next.
	parent, choice int32
	// found says that the last node is a goal.
	found   bool
	emitted S
}

type treeNode struct{ parent, choice, start int32 }

func (b *bestFirst[S]) wordsOf(n int32) []uint64 {
	start := int(b.nodes[n].start)
	return b.words[start:min(start+MaxWords, len(b.words))]
}

func (b *bestFirst[S]) add(s *S) {
	b.choice++
	if b.found {
		return
	}
	b.emitted = *s
	b.pack(s)
	key := fingerprintOf(b.writer.Words()).key
	if _, seen := b.seen[key]; seen {
		return
	}
	b.seen[key] = struct{}{}
	signature, promise := b.ranker.Rank(s)
	b.queue.push(int32(len(b.nodes)), int(b.met[signature]>>promise))
	b.met[signature]++
	b.found = b.model.Broken(s)&b.goal != 0
	b.nodes = append(b.nodes, treeNode{b.parent, b.choice - 1, int32(len(b.words))})
	b.writer.Reset()
	b.model.Pack(&b.emitted, &b.writer)
	b.words = append(b.words, b.writer.Words()...)
}

// A bucketQueue yields the node of the lowest rank, and among those the oldest.
type bucketQueue struct {
	buckets [][]int32
	// lowest is a rank below which all buckets are empty.
	lowest int
}

func (q *bucketQueue) push(n int32, rank int) {
	for len(q.buckets) <= rank {
		q.buckets = append(q.buckets, nil)
	}
	q.buckets[rank], q.lowest = append(q.buckets[rank], n), min(q.lowest, rank)
}

func (q *bucketQueue) pop() (n int32, ok bool) {
	for ; q.lowest < len(q.buckets); q.lowest++ {
		if bucket := q.buckets[q.lowest]; len(bucket) > 0 {
			q.buckets[q.lowest] = bucket[1:]
			return bucket[0], true
		}
	}
	return 0, false
}
