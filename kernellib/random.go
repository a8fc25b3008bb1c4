package kernellib

import "math/bits"

// The constants of Philox4x32, from Salmon, Moraes, Dror and Shaw, "Parallel
// Random Numbers: As Easy as 1, 2, 3" (2011).
const (
	philoxRounds      = 10
	philoxMultiplier0 = 0xD2511F53
	philoxMultiplier1 = 0xCD9E8D57
	philoxKeyStep0    = 0x9E3779B9
	philoxKeyStep1    = 0xBB67AE85
)

// Philox returns the 128 random bits that Philox4x32-10 gives for a counter
// and a key, as kiln_philox does in a kernel. It is not for cryptography.
func Philox(counter [4]uint32, key [2]uint32) [4]uint32 {
	for range philoxRounds {
		hi0, lo0 := bits.Mul32(philoxMultiplier0, counter[0])
		hi1, lo1 := bits.Mul32(philoxMultiplier1, counter[2])
		counter = [4]uint32{hi1 ^ counter[1] ^ key[0], lo1, hi0 ^ counter[3] ^ key[1], lo0}
		key[0] += philoxKeyStep0
		key[1] += philoxKeyStep1
	}
	return counter
}

// Uniform maps random bits to a multiple of 2⁻²⁴ in [0, 1), exactly as
// kiln_uniform does in a kernel.
func Uniform(random uint32) float32 { return float32(random>>8) * 0x1p-24 }

// RNG is a sequence of random numbers, the twin of kiln_rng in a kernel. It
// is a math/rand/v2 Source. The zero value is NewRNG(0, 0). A copy continues
// from the same place on its own. It is not safe for concurrent use.
type RNG struct {
	seed, stream uint64
	next         uint64 // the number of the block after this one
	block        [4]uint32
	left         int // how many of block's last words are unused
}

// NewRNG returns the sequence that kiln_rng_new(seed, stream) gives in a
// kernel. Sequences that differ in seed or stream are independent.
func NewRNG(seed, stream uint64) *RNG { return &RNG{seed: seed, stream: stream} }

// Uint32 returns the next 32 bits, as kiln_rng_uint does.
func (r *RNG) Uint32() uint32 {
	if r.left == 0 {
		r.block = Philox(
			[4]uint32{uint32(r.next), uint32(r.next >> 32), uint32(r.stream), uint32(r.stream >> 32)},
			[2]uint32{uint32(r.seed), uint32(r.seed >> 32)})
		r.next++
		r.left = len(r.block)
	}
	word := r.block[len(r.block)-r.left]
	r.left--
	return word
}

// Uint64 returns the next two results of Uint32, the first in the low half.
func (r *RNG) Uint64() uint64 {
	low := r.Uint32()
	return uint64(r.Uint32())<<32 | uint64(low)
}

// Float32 returns the next number in [0, 1), exactly as kiln_rng_uniform does.
func (r *RNG) Float32() float32 { return Uniform(r.Uint32()) }
