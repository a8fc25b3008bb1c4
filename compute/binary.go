package compute

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A saved program, in a cache entry too, is
//
//	"KILNPROG"  version (uint32)  SHA-256 of the rest  part...
//
// where each part is a length (uint64) and that many bytes, and numbers are little
// endian. The first part is a programRecord as JSON, the second is the source, and
// each further part is one device's binary.
const (
	binaryMagic   = "KILNPROG"
	binaryVersion = 1
	binaryHeader  = len(binaryMagic) + 4 + sha256.Size
)

// A programRecord is what is known about a program besides its binaries. Drivers
// forget the log and the parameters when they load one.
type programRecord struct {
	Label string `json:"label"`
	// Target identifies the devices and the driver.
	Target string `json:"target"`
	Source string `json:"-"`
	// Options is the user's text, and Flags what the driver was given.
	Options string                   `json:"options"`
	Flags   []string                 `json:"flags"`
	Log     string                   `json:"log"`
	Kernels map[string][]paramRecord `json:"kernels"`
	// Scalars maps the names of types that only the driver could resolve to the
	// built-in types that they stand for.
	Scalars map[string]string `json:"scalars,omitempty"`
	// Sizes has the bytes of those that stand for something else.
	Sizes map[string]int `json:"sizes,omitempty"`
}

// A paramRecord is a Param with fixed names.
type paramRecord struct {
	Name   string       `json:"name"`
	Type   string       `json:"type"`
	Space  AddressSpace `json:"space"`
	Const  bool         `json:"const,omitempty"`
	Image  bool         `json:"image,omitempty"`
	Access Access       `json:"access,omitempty"`
}

// target identifies all that a binary depends on besides its source and flags.
func (c *deviceContext) target() string {
	var b strings.Builder
	platform := c.devices[0].Platform().Info()
	fmt.Fprintf(&b, "%q %q", platform.Name, platform.Version)
	for _, d := range c.devices {
		info := d.Info()
		fmt.Fprintf(&b, "; %q %q %q %d", info.Name, info.Version, info.DriverVersion, info.AddressBits)
	}
	return b.String()
}

func encodeProgram(r programRecord, binaries [][]byte) []byte {
	record, _ := json.Marshal(r) // Strings and numbers always encode.
	data := make([]byte, binaryHeader)
	for _, part := range append([][]byte{record, []byte(r.Source)}, binaries...) {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(part))), part...)
	}
	checksum := sha256.Sum256(data[binaryHeader:])
	copy(data, append(binary.LittleEndian.AppendUint32([]byte(binaryMagic), binaryVersion), checksum[:]...))
	return data
}

var errDamaged = errors.New("the binary is damaged or cut short")

// decodeProgram is the inverse of encodeProgram. The binaries point into data.
func decodeProgram(data []byte) (r programRecord, binaries [][]byte, err error) {
	if !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return r, nil, errors.New("the data is not a program that Kiln saved")
	}
	if len(data) < binaryHeader {
		return r, nil, errDamaged
	}
	if version := binary.LittleEndian.Uint32(data[len(binaryMagic):]); version != binaryVersion {
		return r, nil, fmt.Errorf("the binary has format version %d, and this release of Kiln reads version %d",
			version, binaryVersion)
	}
	rest := data[binaryHeader:]
	if sha256.Sum256(rest) != [sha256.Size]byte(data[binaryHeader-sha256.Size:]) {
		return r, nil, errDamaged
	}
	var parts [][]byte
	for len(rest) > 0 {
		if len(rest) < 8 || binary.LittleEndian.Uint64(rest) > uint64(len(rest)-8) {
			return r, nil, errDamaged
		}
		end := 8 + int(binary.LittleEndian.Uint64(rest))
		parts, rest = append(parts, rest[8:end]), rest[end:]
	}
	if len(parts) < 3 || json.Unmarshal(parts[0], &r) != nil {
		return programRecord{}, nil, errDamaged
	}
	r.Source = string(parts[1])
	return r, parts[2:], nil
}
