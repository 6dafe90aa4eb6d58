package explore

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
)

const (
	// bytesPerAnswer allows for a map that has just grown, and for garbage that is not yet collected.
	bytesPerAnswer = 128
	// memoShards keep workers from waiting for each other.
	memoShards = 256
)

// memoKey is so wide that its collisions are negligible beside those of the visited set.
type memoKey [2]uint64

// Memo remembers the answers of every [Lookahead] of one model, for all workers and searches. It
// forgets when it is full, which costs only time.
type Memo struct {
	seeds [2]maphash.Seed
	// capacity is the most entries in a shard.
	capacity int
	shards   [memoShards]struct {
		sync.Mutex
		known map[memoKey]bool
	}
}

// NewMemo returns a Memo that takes about so many bytes at most.
func NewMemo(bytes int64) *Memo {
	m := &Memo{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, capacity: int(bytes / bytesPerAnswer / memoShards)}
	for i := range m.shards {
		m.shards[i].known = map[memoKey]bool{}
	}
	return m
}

func (m *Memo) key(words []uint64, goal Set) memoKey {
	var room [(MaxWords + 1) * 8]byte
	packed := binary.LittleEndian.AppendUint64(room[:0], uint64(goal))
	for _, word := range words {
		packed = binary.LittleEndian.AppendUint64(packed, word)
	}
	return memoKey{maphash.Bytes(m.seeds[0], packed), maphash.Bytes(m.seeds[1], packed)}
}

func (m *Memo) get(key memoKey) (mayBreak, known bool) {
	shard := &m.shards[key[0]%memoShards]
	shard.Lock()
	defer shard.Unlock()
	mayBreak, known = shard.known[key]
	return mayBreak, known
}

func (m *Memo) put(key memoKey, mayBreak bool) {
	shard := &m.shards[key[0]%memoShards]
	shard.Lock()
	defer shard.Unlock()
	if len(shard.known) >= m.capacity {
		clear(shard.known)
	}
	shard.known[key] = mayBreak
}
