package spirv

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/ir"
)

// A writer spells a legalised kernel in SPIR-V.
type writer struct {
	assembler
	*shader
	glsl id // the set of extended instructions

	types     [ir.F64 + 1]id
	values    []id // by IR ID, as are the next two
	vars      []id
	objects   []id
	resources map[resource]id
	push      id // the variable of the push constants

	start     section // code that runs before all other
	flagWords []bool  // see [findFlagWords]; nil unless the target breaks idioms

	// ordered says, by space, whether the memory model must order its plain accesses.
	ordered [ir.Arguments + 1]bool
	flow
}

// A resource identifies a global variable or a specialization constant. Kind is a
// decoration that it has, and number that decoration's operand.
type resource struct {
	kind, number uint32
	t            id
}

func write(s *shader) []uint32 {
	k := s.kernel
	w := &writer{
		assembler: assembler{declared: map[string]id{}}, shader: s, resources: map[resource]id{},
		values: make([]id, k.Values), vars: make([]id, k.Vars), objects: make([]id, len(k.Objects)),
	}
	ir.Walk(k.Body, func(v *ir.Value) {
		if s.target.MemoryModel && (v.Op == ir.Barrier || v.Op == ir.SubGroupBarrier || v.Op == ir.Fence) {
			w.ordered[ir.Local], w.ordered[ir.Global] = true, w.ordered[ir.Global] || v.Index&builtin.GlobalMemFence != 0
		}
	})
	if s.target.BreaksIdioms {
		w.flagWords = findFlagWords(k)
	}
	w.glsl = w.newID()
	w.require(capabilityShader)
	w.require(capabilityPhysicalStorageBufferAddresses)
	if s.SubGroups || s.target.LoadsEarly {
		w.require(capabilityGroupNonUniform)
	}
	var shape []id
	for axis, n := range s.Dispatched(s.RequiredSize) {
		shape = append(shape, w.specialised(axis, max(n, 1)))
	}
	size := w.define(&w.declarations, opSpecConstantComposite, w.vector(w.typeOf(ir.I32), 3), shape...)
	w.decorate(size, decorationBuiltIn, builtInWorkgroupSize)
	w.body(k.Body)
	return w.assemble()
}

func (w *writer) assemble() []uint32 {
	var entry, function section
	void := w.declare(opTypeVoid, 0)
	main := w.define(&function, opFunction, void, 0, w.declare(opTypeFunction, 0, void))
	w.define(&function, opLabel, 0)
	w.code.add(opFunctionEnd)

	model := uint32(modelGLSL450)
	if w.target.MemoryModel {
		model = modelVulkan
		w.require(capabilityVulkanMemoryModel)
	}
	entry.add(opExtInstImport, slices.Concat([]uint32{w.glsl}, text("GLSL.std.450"))...)
	entry.add(opMemoryModel, addressingPhysicalStorageBuffer64, model)
	entry.add(opEntryPoint, slices.Concat([]uint32{executionGLCompute, main}, text("main"), w.globals)...)
	for t, controls := range [...]FloatControls{ir.F32: w.target.Float, ir.F64: w.target.Double} {
		set := func(has bool, capability, mode uint32) {
			if has && w.types[t] != 0 {
				w.require(capability)
				entry.add(opExecutionMode, main, mode, uint32(8*ir.Type(t).Size()))
			}
		}
		set(controls.Specials, capabilitySignedZeroInfNanPreserve, modeSignedZeroInfNanPreserve)
		set(controls.Denormals, capabilityDenormPreserve, modeDenormPreserve)
		set(controls.RoundToEven, capabilityRoundingModeRTE, modeRoundingModeRTE)
	}

	const magic, version = 0x07230203, 0x00010500 // 1.5, which Vulkan 1.2 takes
	header := section{magic, version, 0, w.lastID + 1, 0}
	for _, capability := range w.capabilities {
		header.add(opCapability, capability)
	}
	return slices.Concat(header, entry, w.decorations, w.declarations, function, w.locals, w.start, w.code)
}

func (w *writer) typeOf(t ir.Type) id {
	switch {
	case w.types[t] != 0:
	case t == ir.Bool:
		w.types[t] = w.declare(opTypeBool, 0)
	case t.IsInteger():
		w.types[t] = w.unsigned(t.Size())
	default:
		if t == ir.F64 {
			w.require(capabilityFloat64)
		}
		w.types[t] = w.declare(opTypeFloat, 0, uint32(8*t.Size()))
	}
	return w.types[t]
}

// id returns the id of a value that has been written, or of a constant.
func (w *writer) id(v *ir.Value) id {
	switch {
	case w.values[v.ID] != 0:
	case v.Type == ir.Bool:
		w.values[v.ID] = w.truth(v.Bits != 0)
	case v.Type.IsFloat() && v.Float() == 0 && (w.target.FoldsZeros || w.target.BreaksIdioms && v.Bits != 0):
		w.values[v.ID] = w.hiddenFloat(v)
	default:
		w.values[v.ID] = w.constant(v.Type, v.Bits)
	}
	return w.values[v.ID]
}

// hide returns bits, of type I32 or I64, in a form that the driver cannot take for a
// constant. It adds a zero from the top bit of the group's number.
func (w *writer) hide(t ir.Type, bits id) id {
	zero := w.op(opShiftRightLogical, w.typeOf(ir.I32), w.builtIn(builtInWorkgroupId, 3, 2), w.word(31))
	if t == ir.I64 {
		zero = w.op(opUConvert, w.typeOf(t), zero)
	}
	return w.op(opBitwiseOr, w.typeOf(t), bits, zero)
}

// hiddenFloat computes a constant at the start of the function.
func (w *writer) hiddenFloat(v *ir.Value) id {
	w.code, w.start = w.start, w.code
	defer func() { w.code, w.start = w.start, w.code }()
	return w.op(opBitcast, w.typeOf(v.Type), w.hide(v.Type.Bits(), w.constant(v.Type.Bits(), v.Bits)))
}

func (w *writer) constant(t ir.Type, bits uint64) id {
	return w.declare(opConstant, w.typeOf(t), []uint32{uint32(bits), uint32(bits >> 32)}[:t.Size()/4]...)
}

func (w *writer) ids(values []*ir.Value) []id {
	ids := make([]id, len(values))
	for i, v := range values {
		ids[i] = w.id(v)
	}
	return ids
}

func (w *writer) truth(holds bool) id {
	if holds {
		return w.declare(opConstantTrue, w.typeOf(ir.Bool))
	}
	return w.declare(opConstantFalse, w.typeOf(ir.Bool))
}

// once returns the resource, which it makes and decorates the first time.
func (w *writer) once(r resource, create func() id) id {
	if w.resources[r] == 0 {
		w.resources[r] = create()
		w.decorate(w.resources[r], r.kind, r.number)
	}
	return w.resources[r]
}

// specialised returns a specialization constant.
func (w *writer) specialised(number, initial int) id {
	return w.once(resource{kind: decorationSpecId, number: uint32(number)}, func() id {
		return w.define(&w.declarations, opSpecConstant, w.typeOf(ir.I32), uint32(initial))
	})
}

func (w *writer) groupSize(axis int) id {
	return w.specialised(LocalSizeConstant+axis, max(w.RequiredSize[axis], 1))
}

func (w *writer) localArgSize(param int) id {
	return w.specialised(LocalArgConstant+param, ir.LocalAlign)
}

// builtIn reads a built-in variable of so many words, and returns one of them.
func (w *writer) builtIn(name uint32, words, index int) id {
	word := w.typeOf(ir.I32)
	t := w.vector(word, words)
	x := w.op(opLoad, t, w.once(resource{decorationBuiltIn, name, t}, func() id { return w.variable(storageInput, t) }))
	if words == 1 {
		return x
	}
	return w.op(opCompositeExtract, word, x, uint32(index))
}

// binding reads the descriptor at a binding, as type t.
func (w *writer) binding(number int, t id, decorations ...uint32) id {
	return w.op(opLoad, t, w.once(resource{decorationBinding, uint32(number), t}, func() id {
		v := w.variable(storageUniformConstant, t)
		w.decorate(v, decorationDescriptorSet, 0)
		for _, decoration := range decorations {
			w.decorate(v, decoration)
		}
		return v
	}))
}
