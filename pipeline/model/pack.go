package model

import (
	"encoding/binary"
	"unsafe"

	"kafkamc/explore"
)

// A state is packed from its memory, so that no field can be forgotten. Sixteen bytes become one word, four bits
// each. Most words are zero, and a mask in front stands for those.
const (
	chunk  = 16
	chunks = (int(unsafe.Sizeof(State{})) + chunk - 1) / chunk
	// lowBits has the low four bits of each byte.
	lowBits = 0x0f0f0f0f0f0f0f0f
)

func (s *State) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(s)), unsafe.Sizeof(*s)) }

// Pack writes all of s.
func (s *State) Pack(w *explore.Writer) {
	var (
		padded    [chunks * chunk]byte
		words     [chunks]uint64
		mask, all uint64
		n         int
	)
	copy(padded[:], s.bytes())
	for i := range chunks {
		low, high := binary.LittleEndian.Uint64(padded[i*chunk:]), binary.LittleEndian.Uint64(padded[i*chunk+chunk/2:])
		if low|high != 0 {
			all, mask, words[n] = all|low|high, mask|1<<i, low|high<<4
			n++
		}
	}
	if all&^lowBits != 0 {
		panic("a field of the pipeline's state has more than four bits")
	}
	w.Put(mask, 64)
	for _, word := range words[:n] {
		w.Put(word, 64)
	}
}

// Unpack is the inverse of Pack.
func (s *State) Unpack(r *explore.Reader) {
	var padded [chunks * chunk]byte
	for i, mask := 0, r.Get(64); mask>>i != 0; i++ {
		if mask>>i&1 != 0 {
			word := r.Get(64)
			binary.LittleEndian.PutUint64(padded[i*chunk:], word&lowBits)
			binary.LittleEndian.PutUint64(padded[i*chunk+chunk/2:], word>>4&lowBits)
		}
	}
	copy(s.bytes(), padded[:])
}
