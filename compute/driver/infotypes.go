package driver

import (
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/enum"
)

// Version is a version as the driver wrote it, and its first two numbers.
type Version struct {
	Text         string
	Major, Minor int
}

// ParseVersion finds the first "major.minor" in text, or else its first number.
// Numbers that it cannot find are zero.
func ParseVersion(text string) Version {
	v := Version{Text: strings.TrimSpace(text)}
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
	found := false
	for _, word := range words {
		first, rest, _ := strings.Cut(strings.TrimLeft(word, "."), ".")
		second, _, _ := strings.Cut(rest, ".")
		major, err := strconv.Atoi(first)
		if err != nil {
			continue
		}
		if minor, err := strconv.Atoi(second); err == nil {
			v.Major, v.Minor = major, minor
			break
		}
		if !found {
			v.Major, found = major, true
		}
	}
	return v
}

// AtLeast reports whether v is major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

func (v Version) String() string { return v.Text }

// DeviceType is a class of device.
type DeviceType uint8

// The device types.
const (
	CPU DeviceType = iota + 1
	GPU
	Accelerator
	Custom
	// DefaultDevice selects a platform's default device, whatever its type.
	DefaultDevice
)

func (t DeviceType) String() string {
	return enum.Name(t, "unknown", "CPU", "GPU", "accelerator", "custom", "default")
}

// MarshalText returns the type's name.
func (t DeviceType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// CacheKind is the kind of cache in front of global memory.
type CacheKind uint8

// The kinds of cache.
const (
	CacheNone CacheKind = iota
	CacheReadOnly
	CacheReadWrite
)

func (k CacheKind) String() string { return enum.Name(k, "none", "read-only", "read-write") }

// MarshalText returns the kind's name.
func (k CacheKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// LocalMemoryKind is where local memory lives.
type LocalMemoryKind uint8

// The kinds of local memory.
const (
	LocalMemoryNone LocalMemoryKind = iota
	LocalMemoryDedicated
	LocalMemoryGlobal
)

func (k LocalMemoryKind) String() string { return enum.Name(k, "none", "dedicated", "global") }

// MarshalText returns the kind's name.
func (k LocalMemoryKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// FloatConfig is a set of floating-point capabilities. It is empty for a type
// that the device lacks.
type FloatConfig uint16

// The floating-point capabilities.
const (
	FloatDenormals FloatConfig = 1 << iota
	FloatInfNaN
	FloatRoundToNearest
	FloatRoundToZero
	FloatRoundToInf
	FloatFMA
	FloatSoftware
	FloatExactDivideSqrt
)

func (c FloatConfig) String() string {
	var names []string
	for bit, name := range []string{
		"denormals", "inf and NaN", "round to nearest", "round to zero", "round to inf",
		"FMA", "software", "exact divide and sqrt",
	} {
		if c&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// MarshalText returns the capabilities' names.
func (c FloatConfig) MarshalText() ([]byte, error) { return []byte(c.String()), nil }
