package spirv

import (
	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/ir"
	"github.com/kiln/kiln/internal/ir/lower"
)

// Language returns what the front end is to accept for the target.
func (t Target) Language() clc.Target {
	extensions := []string{
		"cl_khr_byte_addressable_store",
		"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
		"cl_kiln_coherent_volatile", // what one group stores through a volatile pointer, other groups see
	}
	add := func(has bool, names ...string) {
		if has {
			extensions = append(extensions, names...)
		}
	}
	add(t.Doubles, "cl_khr_fp64")
	add(t.Atomics64, "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")
	add(t.Images, "cl_khr_3d_image_writes")
	add(t.SubGroups, builtin.SubGroupExtensions()...)
	return clc.Target{Extensions: extensions, Images: t.Images}
}

// Lower returns the kernels of a program that was checked for t.Language, as IR.
func Lower(p *tree.Program, t Target) ([]*ir.Kernel, error) {
	return lower.Compile(p, lower.Options{
		FusedMulAdd: t.FusedMulAdd, NativeMath: true, CloseExp2: t.CloseExp2, Doubles: t.Doubles, OwnDoubles: t.BreaksIdioms,
	})
}

const ownFault = "a fault in Kiln's compiler; please report it with this program: %v"

// Compile returns a module for each kernel of a program that was checked for
// t.Language. The error is a [*source.Diagnostics] about the user's source.
func Compile(p *tree.Program, t Target) (modules []*Module, err error) {
	var diagnostics source.Diagnostics
	defer func() { // a game that reloads its kernels must outlive a fault here
		if reason := recover(); reason != nil {
			diagnostics.Errorf(p.Kernels[0].Pos, ownFault, reason)
			modules, err = nil, diagnostics.Err()
		}
	}()
	kernels, err := Lower(p, t)
	if err != nil {
		return nil, err
	}
	modules = make([]*Module, len(kernels))
	for i, k := range kernels {
		s := plan(k, t, &diagnostics)
		if diagnostics.Err() == nil {
			legalise(s)
		}
		if diagnostics.Err() != nil {
			continue
		}
		if err := ir.Verify(k); err != nil { // invalid SPIR-V would crash the driver
			diagnostics.Errorf(k.Pos, ownFault, err)
			continue
		}
		s.Code, modules[i] = write(s), s.Module
	}
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	return modules, nil
}
