package clc

import "github.com/kiln/kiln/internal/clc/types"

// Space is an address space.
type Space = types.Space

// The address spaces.
const (
	Private  = types.Private
	Global   = types.Global
	Constant = types.Constant
	Local    = types.Local
)

// Access is an image's access qualifier. It is zero for other types.
type Access = types.Access

// The access qualifiers.
const (
	ReadOnly  = types.ReadOnly
	WriteOnly = types.WriteOnly
	ReadWrite = types.ReadWrite
)

// A Signature is a kernel's parameter list, as plain data that survives JSON.
type Signature struct {
	Params []Param
	// Doubtful is set if the list itself depends on macros that only the
	// driver knows. Then nothing in Params can be relied on.
	Doubtful bool `json:",omitempty"`
}

// A Param is a kernel's parameter.
type Param struct {
	Name     string
	TypeName string // as written, without qualifiers: "float4*"
	Space    Space  // of a pointer's pointee; Global for an image; otherwise Private
	Pointer  bool   `json:",omitempty"`
	Const    bool   `json:",omitempty"` // the pointee is const or in the constant space
	Access   Access `json:",omitempty"`
	// Type is the layout of the value or of the pointee. It is nil if that is
	// unknown, or depends on anything that only the driver knows.
	Type *Layout `json:",omitempty"`
}
