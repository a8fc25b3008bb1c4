package compute

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/clc"
)

// A shortcut binds the commonest arguments without reflection, once the full
// checks have accepted their Go type. A driver's launch evicts Kiln's code from
// the processor's caches, so every instruction on this path runs cold.
type shortcut uint8

const (
	noShortcut shortcut = iota
	sameArray           // an *Array[T] for a global pointer
	sameWord            // four bytes as they are
	intToInt32
	intToUint32
	float64ToFloat32
)

// remember picks the shortcut for the type of v, which bind has just accepted.
func (s *slot) remember(v any) {
	s.shortcutType, s.shortcut = typeWord(v), noShortcut
	switch t := reflect.TypeOf(v); {
	case t == nil:
	case s.class == bufferClass:
		if s.Space == SpaceGlobal && t.Kind() == reflect.Pointer && t.Elem().ConvertibleTo(reflect.TypeFor[Array[byte]]()) {
			s.shortcut = sameArray
		}
	case s.class != valueClass || t != s.accepted || len(s.arg.Bytes) != 4:
	case s.conversion == verbatim:
		s.shortcut = sameWord
	case s.conversion == intToInteger && s.layout.Kind == clc.Int:
		s.shortcut = intToInt32
	case s.conversion == intToInteger:
		s.shortcut = intToUint32
	case s.conversion == narrowFloat:
		s.shortcut = float64ToFloat32
	}
}

// rebind is bind by the shortcut. It leaves every doubtful value to bind.
func (s *slot) rebind(b *binding, v any) *Error {
	if typeWord(v) != s.shortcutType {
		s.shortcutType, s.shortcut = 0, noShortcut // Even a bind that fails changes the slot.
		failure := s.bind(b, v)
		if failure == nil {
			s.remember(v)
		}
		return failure
	}
	var word uint32
	var fits bool
	switch s.shortcut {
	case noShortcut:
	case sameArray:
		if m := arrayMemory(v); m != nil {
			b.valueBytes += b.q.info.AddressBits / 8
			return s.setMemory(b, driver.ArgBuffer, m)
		}
	case sameWord:
		word, fits = binary.NativeEndian.Uint32(valueAs4(v)), true
	case intToInt32:
		n := valueAs[int](v)
		word, fits = uint32(n), int(int32(n)) == n
	case intToUint32:
		n := valueAs[int](v)
		word, fits = uint32(n), n >= 0 && uint64(n) <= math.MaxUint32
	case float64ToFloat32:
		x := valueAs[float64](v)
		word, fits = math.Float32bits(float32(x)), math.Abs(x) <= math.MaxFloat32
	}
	if !fits {
		return s.bind(b, v)
	}
	if a := s.arg; binary.NativeEndian.Uint32(a.Bytes) != word {
		binary.NativeEndian.PutUint32(a.Bytes, word)
		a.Changed = true
	}
	b.valueBytes += 4
	return nil
}
