package check

import (
	"bytes"
	"slices"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// reserve adds v to the program's constant data, zeroed, and reports whether there was room.
func (c *Checker) reserve(v *tree.Var) bool {
	if c.config.Outline {
		return false
	}
	if c.constBytes += v.Type.Size; c.constBytes > source.MaxObjectSize {
		c.diags.Limitf(v.Pos, "the program has more than %d MiB of constant data", source.MaxObjectSize>>20)
		return false
	}
	v.Data = make([]byte, v.Type.Size)
	c.program.Globals = append(c.program.Globals, v)
	return true
}

func (c *Checker) addGlobal(v *tree.Var, init *tree.Init) {
	if init == nil || !c.reserve(v) {
		return
	}
	relocs := map[int]tree.Reloc{}
	c.writeItems(v, 0, init, relocs)
	for _, r := range relocs {
		v.Relocs = append(v.Relocs, r)
	}
	slices.SortFunc(v.Relocs, func(a, b tree.Reloc) int { return a.Offset - b.Offset })
}

func (c *Checker) writeItems(v *tree.Var, base int, init *tree.Init, relocs map[int]tree.Reloc) {
	for _, item := range init.Items {
		offset := base + item.Offset
		delete(relocs, offset) // the same pointer may be designated twice
		if !c.writeValue(v, offset, item.Value, relocs) {
			c.errorf(item.Value.Pos(), "the initialiser of '%s' must be a constant", v.Name)
			return
		}
	}
}

// writeValue writes x into the data of v, and reports whether it is a constant.
func (c *Checker) writeValue(v *tree.Var, offset int, x tree.Expr, relocs map[int]tree.Reloc) bool {
	switch x := x.(type) {
	case *tree.Const:
		encode(v.Data[offset:], x)
		return true
	case *tree.Load:
		literal, ok := x.Src.(*tree.Temp)
		if ok {
			c.writeItems(v, offset, literal.Init, relocs)
		}
		return ok
	}
	if x.Type().Kind != types.Pointer {
		return false
	}
	target, addend, ok := address(x)
	if !ok || target == nil || target.Quals.Space != types.Constant {
		return false
	}
	relocs[offset] = tree.Reloc{Offset: offset, Target: target, Addend: addend}
	return true
}

// constantText returns the string that x points to, if that is known now.
func (c *Checker) constantText(x tree.Expr) (string, bool) {
	if t := x.Type(); t.Kind != types.Pointer || t.Target.Space != types.Constant {
		return "", false
	}
	v, offset, ok := address(x)
	if load, indirect := x.(*tree.Load); indirect { // a constant pointer
		if holder, isVar := load.Src.(*tree.VarRef); isVar && len(holder.Var.Relocs) == 1 {
			v, offset, ok = holder.Var.Relocs[0].Target, holder.Var.Relocs[0].Addend, true
		}
	}
	if !ok || v == nil || offset < 0 || offset >= int64(len(v.Data)) {
		return "", ok && c.unevaluated > 0
	}
	text, _, _ := bytes.Cut(v.Data[offset:], []byte{0})
	if c.textBytes += len(text); c.textBytes > source.MaxTokens {
		c.diags.Limitf(x.Pos(), "formats and initialisers use more than %d bytes of strings", source.MaxTokens)
	}
	return string(text), true
}
