package spirv

import (
	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/ir"
)

// A spelling gives the instruction for an operation, by the type of its last operand.
type spelling struct{ integer, float, boolean uint32 }

func (s spelling) of(t ir.Type) uint32 {
	switch {
	case t == ir.Bool:
		return s.boolean
	case t.IsFloat():
		return s.float
	default:
		return s.integer
	}
}

var instructions = map[ir.Op]spelling{
	ir.Add: {integer: opIAdd, float: opFAdd}, ir.Sub: {integer: opISub, float: opFSub},
	ir.Mul: {integer: opIMul, float: opFMul}, ir.Neg: {integer: opSNegate, float: opFNegate},
	ir.DivS: {integer: opSDiv}, ir.DivU: {integer: opUDiv}, ir.RemU: {integer: opUMod},
	ir.Div: {float: opFDiv}, ir.NativeDiv: {float: opFDiv}, ir.Offset: {integer: opIAdd},

	ir.And: {integer: opBitwiseAnd, boolean: opLogicalAnd}, ir.Or: {integer: opBitwiseOr, boolean: opLogicalOr},
	ir.Xor: {integer: opBitwiseXor, boolean: opLogicalNotEqual}, ir.Not: {integer: opNot, boolean: opLogicalNot},
	ir.Shl: {integer: opShiftLeftLogical}, ir.ShrS: {integer: opShiftRightArithmetic}, ir.ShrU: {integer: opShiftRightLogical},
	ir.PopCount: {integer: opBitCount},

	ir.Equal: {integer: opIEqual, float: opFOrdEqual}, ir.NotEqual: {integer: opINotEqual, float: opFUnordNotEqual},
	ir.LessS: {integer: opSLessThan}, ir.LessEqualS: {integer: opSLessThanEqual},
	ir.LessU: {integer: opULessThan}, ir.LessEqualU: {integer: opULessThanEqual},
	ir.Less: {float: opFOrdLessThan}, ir.LessEqual: {float: opFOrdLessThanEqual},
	ir.Select: {opSelect, opSelect, opSelect},

	ir.Trunc: {integer: opUConvert}, ir.ExtendU: {integer: opUConvert}, ir.ExtendS: {integer: opSConvert},
	ir.ToFloatS: {integer: opConvertSToF}, ir.ToFloatU: {integer: opConvertUToF},
	ir.ToIntS: {float: opConvertFToS}, ir.ToIntU: {float: opConvertFToU},
	ir.Resize: {float: opFConvert}, ir.Bitcast: {integer: opBitcast, float: opBitcast},
}

var extendedInstructions = map[ir.Op]uint32{
	ir.MinS: glslSMin, ir.MinU: glslUMin, ir.MaxS: glslSMax, ir.MaxU: glslUMax, ir.Min: glslNMin, ir.Max: glslNMax,
	ir.MulAdd: glslFma, ir.Abs: glslFAbs, ir.Sqrt: glslSqrt, ir.Rsqrt: glslInverseSqrt,
	ir.Floor: glslFloor, ir.Ceil: glslCeil, ir.RoundToZero: glslTrunc, ir.RoundToEven: glslRoundEven,
	ir.NativeSin: glslSin, ir.NativeCos: glslCos, ir.NativeExp2: glslExp2, ir.NativeLog2: glslLog2,
}

// value writes an operation that is no control flow, and returns its result, if any.
func (w *writer) value(v *ir.Value) id {
	switch v.Op {
	case ir.Get:
		return w.op(opLoad, w.typeOf(v.Type), w.variableOf(v.Var))
	case ir.Set:
		w.code.add(opStore, w.variableOf(v.Var), w.id(v.Args[0]))
	case ir.Load:
		return w.load(v)
	case ir.Store:
		w.store(v)
	case ir.Atomic:
		return w.atomic(v)
	case ir.ReadImage:
		return w.readImage(v)
	case ir.WriteImage:
		w.writeImage(v)
	case ir.Barrier, ir.SubGroupBarrier, ir.Fence:
		w.synchronise(v)
	case ir.Ballot, ir.Shuffle, ir.Reduce, ir.ScanInclusive, ir.ScanExclusive:
		return w.collective(v)
	default:
		if len(v.Args) == 0 {
			return w.position(v)
		}
		if disguised := w.disguise(v); disguised != 0 {
			return disguised
		}
		return w.arithmetic(v)
	}
	return 0
}

func (w *writer) variableOf(v *ir.Var) id {
	if w.vars[v.ID] == 0 {
		w.vars[v.ID] = w.variable(storageFunction, w.typeOf(v.Type))
	}
	return w.vars[v.ID]
}

func (w *writer) arithmetic(v *ir.Value) (result id) {
	t, x, y := w.typeOf(v.Type), v.Args[0], v.Args[len(v.Args)-1]
	switch extended, isExtended := extendedInstructions[v.Op]; {
	case v.Op == ir.Lane:
		return w.op(opCompositeExtract, t, w.id(x), uint32(v.Index))
	case v.Op == ir.LeadingZeros: // FindUMsb gives -1 for 0
		return w.op(opISub, t, w.word(31), w.op(opExtInst, t, w.glsl, glslFindUMsb, w.id(x)))
	case v.Op == ir.Bitcast && v.Type.IsFloat() && w.target.FoldsZeros: // such as from an array of zeros
		return w.op(opBitcast, t, w.hide(x.Type, w.id(x)))
	case v.Op == ir.NotEqual && x == y:
		return w.op(opIsNan, t, w.id(x))
	case (v.Op == ir.Equal || v.Op == ir.LessEqual) && x == y: // NVIDIA's driver takes 0/0 for equal to itself
		return w.op(opLogicalNot, t, w.op(opIsNan, t, w.id(x)))
	case v.Op == ir.Or && x.Op == ir.ExtendU && y.Op == ir.Shl && y.Args[0].Op == ir.ExtendU && y.Args[1].Is(32):
		return w.op(opBitcast, t, w.join(w.typeOf(ir.I32), w.id(x.Args[0]), w.id(y.Args[0].Args[0])))
	case isExtended:
		result = w.op(opExtInst, t, append([]id{w.glsl, extended}, w.ids(v.Args)...)...)
	default:
		result = w.op(instructions[v.Op].of(y.Type), t, w.ids(v.Args)...)
	}
	// A change of sign does not round, and costs nothing if it may join its user.
	// Mesa would drop a conversion to a float and back.
	rounds := v.Type.IsFloat() && v.Op != ir.Neg && v.Op != ir.Abs && v.Op < ir.NativeDiv
	if rounds || v.Op >= ir.ToFloatS && v.Op <= ir.Resize {
		w.decorate(result, decorationNoContraction)
	}
	return result
}

// position writes an operation that says where the work-item stands.
func (w *writer) position(v *ir.Value) id {
	switch v.Op {
	case ir.GlobalID:
		return w.op(opUConvert, w.typeOf(ir.I64), w.builtIn(builtInGlobalInvocationId, 3, v.Index))
	case ir.LocalID:
		return w.builtIn(builtInLocalInvocationId, 3, v.Index)
	case ir.GroupID:
		return w.builtIn(builtInWorkgroupId, 3, v.Index)
	case ir.LocalSize:
		return w.groupSize(v.Index)
	case ir.SubGroupID:
		return w.builtIn(builtInSubgroupId, 1, 0)
	case ir.SubGroupLocalID:
		return w.builtIn(builtInSubgroupLocalInvocationId, 1, 0)
	case ir.SubGroupSize:
		return w.builtIn(builtInSubgroupSize, 1, 0)
	default:
		return w.localArgSize(v.Index)
	}
}

// synchronise writes a barrier or a fence. A barrier always orders local memory,
// as it does on GPUs under OpenCL. A fence on global memory holds for all groups.
func (w *writer) synchronise(v *ir.Value) {
	semantics, global := semanticsAcquireRelease|semanticsWorkgroupMemory, v.Index&builtin.GlobalMemFence != 0
	if global {
		semantics |= semanticsUniformMemory
	}
	if w.target.MemoryModel {
		semantics |= semanticsMakeAvailable | semanticsMakeVisible
	}
	switch {
	case v.Op == ir.Barrier:
		w.code.add(opControlBarrier, w.word(scopeWorkgroup), w.word(scopeWorkgroup), w.word(semantics))
	case v.Op == ir.SubGroupBarrier && !w.target.FencesWait:
		w.code.add(opControlBarrier, w.word(scopeSubgroup), w.word(scopeSubgroup), w.word(semantics))
	case global:
		w.code.add(opMemoryBarrier, w.scope(ir.Global), w.word(semantics))
	default:
		w.code.add(opMemoryBarrier, w.scope(ir.Local), w.word(semantics))
	}
}

var (
	groupOperations = map[ir.Op]uint32{ir.Reduce: groupReduce, ir.ScanInclusive: groupInclusiveScan, ir.ScanExclusive: groupExclusiveScan}
	groupCombiners  = map[ir.Op]spelling{
		ir.Add: {integer: opGroupNonUniformIAdd, float: opGroupNonUniformFAdd},
		ir.Min: {float: opGroupNonUniformFMin}, ir.MinS: {integer: opGroupNonUniformSMin}, ir.MinU: {integer: opGroupNonUniformUMin},
		ir.Max: {float: opGroupNonUniformFMax}, ir.MaxS: {integer: opGroupNonUniformSMax}, ir.MaxU: {integer: opGroupNonUniformUMax},
	}
)

func (w *writer) collective(v *ir.Value) id {
	t, scope, x := w.typeOf(v.Type), w.word(scopeSubgroup), w.id(v.Args[0])
	switch word := w.typeOf(ir.I32); v.Op {
	case ir.Ballot:
		w.require(capabilityGroupNonUniformBallot)
		mask := w.op(opGroupNonUniformBallot, w.vector(word, 4), scope, x)
		return w.op(opBitcast, t, w.op(opVectorShuffle, w.vector(word, 2), mask, mask, 0, 1))
	case ir.Shuffle:
		w.require(capabilityGroupNonUniformShuffle)
		return w.op(opGroupNonUniformShuffle, t, scope, x, w.id(v.Args[1]))
	default:
		w.require(capabilityGroupNonUniformArithmetic)
		return w.op(groupCombiners[ir.Op(v.Index)].of(v.Type), t, scope, groupOperations[v.Op], x)
	}
}
