package lower

import (
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/internal/ir"
	"github.com/kiln/kiln/internal/ir/pass"
	"github.com/kiln/kiln/internal/round"
)

// Options describe the backend.
type Options struct {
	FusedMulAdd bool // [ir.MulAdd] rounds once
	NativeMath  bool // it has [ir.NativeSin], [ir.NativeCos], [ir.NativeExp2] and [ir.NativeLog2]
	CloseExp2   bool // its [ir.NativeExp2] is within 2.5 ULP, and it has FusedMulAdd
	Doubles     bool // it has [ir.F64]
	// OwnDoubles is set if no [ir.Div], [ir.Sqrt] or [ir.Resize] may give an F64.
	OwnDoubles bool
}

// The limits, past which a build fails with an error that matches [source.ErrLimit].
const (
	// maxKernelSteps bounds the tree nodes and the values of a kernel with every
	// call inlined, and maxProgramSteps those of all kernels.
	maxKernelSteps  = 4 << 20
	maxProgramSteps = 3 * maxKernelSteps
	// maxNesting bounds the branches and loops within one another, through calls.
	maxNesting = 600

	maxArguments = 64 << 10 // bytes, here and below
	maxPrivate   = 16 << 20
	maxLocal     = 64 << 20
)

// Compile lowers and optimises each kernel of p. The error is a
// [*source.Diagnostics] about the user's source.
func Compile(p *tree.Program, o Options) (kernels []*ir.Kernel, err error) {
	u := &unit{Options: o, program: p, outlines: map[*tree.Func]*outline{}}
	defer func() {
		if err = u.diagnostics.Err(); err != nil {
			kernels, _ = nil, recover()
		}
	}()
	for _, f := range p.Kernels {
		k := u.kernel(f)
		pass.Run(k)
		u.checkMemory(k)
		kernels = append(kernels, k)
	}
	return kernels, nil
}

// A unit is the state that the kernels of a program share. After an error has
// been recorded in it, a panic ends the work.
type unit struct {
	Options
	program     *tree.Program
	outlines    map[*tree.Func]*outline
	diagnostics source.Diagnostics
	spent       int // steps of the kernels that are done
}

func (u *unit) fail(at source.Pos, format string, args ...any) {
	u.diagnostics.Errorf(at, format, args...)
	panic(&u.diagnostics)
}

func (u *unit) exceed(at source.Pos, format string, args ...any) {
	u.diagnostics.Limitf(at, format, args...)
	panic(&u.diagnostics)
}

func (u *unit) checkMemory(k *ir.Kernel) {
	left := [...]int{ir.Private: maxPrivate, ir.Local: maxLocal}
	limits := left
	for _, o := range k.Objects {
		if left[o.Space] -= o.Size; left[o.Space] < 0 {
			u.exceed(o.Pos, "kernel '%s' has more than %d MiB of %s memory; keep large arrays in a buffer",
				k.Name, limits[o.Space]>>20, o.Space)
		}
	}
}

// A builder lowers one kernel.
type builder struct {
	*ir.Builder
	*unit
	*frame

	shared  map[*tree.Var]place // the variables that all calls of their function share
	data    map[*tree.Var]int   // offsets in the kernel's data
	olds    map[*tree.Old]value
	steps   int
	nesting int
}

func (u *unit) kernel(f *tree.Func) *ir.Kernel {
	k := &ir.Kernel{Name: f.Name, Pos: f.Pos, RequiredSize: f.RequiredSize, Params: make([]ir.Param, len(f.Params))}
	b := &builder{
		Builder: ir.NewBuilder(k), unit: u, frame: &frame{},
		shared: map[*tree.Var]place{}, data: map[*tree.Var]int{}, olds: map[*tree.Old]value{},
	}
	args := make([]place, len(f.Params))
	for i, v := range f.Params {
		b.Pos = v.Pos
		args[i] = b.argument(i, v)
	}
	b.run(f, args, false)
	b.Finish()
	u.spent += b.steps + k.Values
	return k
}

// spend counts work against the limits.
func (b *builder) spend(steps int) {
	b.steps += steps
	switch total := b.steps + b.Kernel.Values; {
	case total > maxKernelSteps:
		b.exceed(b.Kernel.Pos, "kernel '%s' has more than %d operations with every call inlined; turn repeated calls into a loop",
			b.Kernel.Name, maxKernelSteps)
	case total+b.spent > maxProgramSteps:
		b.exceed(b.Kernel.Pos, "the program has more than %d operations with every call inlined; split it", maxProgramSteps)
	}
}

// argument lays out parameter i of the kernel, and returns the place that holds it.
func (b *builder) argument(i int, v *tree.Var) place {
	k, t := b.Kernel, v.Type
	p := &k.Params[i]
	*p = ir.Param{Name: v.Name, Type: t, Size: t.Size}
	switch {
	case t.Kind == types.Image:
		p.Kind, p.Size = ir.ImageParam, 0
		return b.parameter(v, value{b.Int(ir.I32, i)})
	case t.Kind == types.Pointer && t.Target.Space == types.Local:
		p.Kind, p.Size = ir.LocalParam, 0
		return b.parameter(v, value{b.addressOf(&ir.Object{Name: v.Name, Space: ir.Local, Params: []int{i}})})
	case t.Kind == types.Pointer:
		p.Kind = ir.BufferParam
	case t.Kind == types.Sampler:
		p.Kind, p.Size = ir.SamplerParam, 4
	}
	align := max(4, min(t.Align, p.Size, 8))
	p.Offset = round.Up(k.ArgumentSize, align)
	if k.ArgumentSize = round.Up(p.Offset+p.Size, 4); k.ArgumentSize > maxArguments {
		b.exceed(v.Pos, "the arguments of kernel '%s' have more than %d KiB; pass '%s' in a buffer", k.Name, maxArguments>>10, v.Name)
	}
	if t.IsRecord() {
		object := &ir.Object{Name: v.Name, Space: ir.Private, Size: round.Up(t.Size, 4), Param: p}
		return place{t: t, address: b.addressOf(object), space: ir.Private, align: t.Align}
	}
	return b.parameter(v, b.load(place{t: t, address: b.Int(ir.I32, p.Offset), space: ir.Arguments, align: align}))
}
