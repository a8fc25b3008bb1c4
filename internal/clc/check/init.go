package check

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// An initialiser flattens the initialiser of one variable.
type initialiser struct {
	*Checker
	items      []tree.InitItem
	designated bool

	// A designator can return to an object. Then a list in braces, or another
	// member of a union, replaces all that it was given before.
	restarted map[extent]int // the number of items at that point
	chosen    map[cursor]int // the member of each union
}

type extent struct{ offset, size int }

func (in *initialiser) restart(k cursor) {
	if in.designated {
		in.restarted[extent{k.offset, k.t.Size}] = len(in.items)
	}
}

// dropReplaced removes the items that a restart has made void.
func (in *initialiser) dropReplaced() {
	order := make([]int, len(in.items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return in.items[a].Offset - in.items[b].Offset })
	for e, count := range in.restarted {
		first, _ := slices.BinarySearchFunc(order, e.offset, func(i, offset int) int { return in.items[i].Offset - offset })
		for _, i := range order[first:] {
			item := &in.items[i]
			if item.Offset >= e.offset+e.size {
				break
			}
			if i < count && item.Value != nil && item.Value.Type().Size <= e.size {
				item.Value = nil
			}
		}
	}
	in.items = slices.DeleteFunc(in.items, func(item tree.InitItem) bool { return item.Value == nil })
}

// A cursor is the next member or element to initialise in an aggregate.
type cursor struct {
	t             *types.Type
	offset, index int
}

func (k cursor) full() bool {
	switch k.t.Kind {
	case types.Array:
		return !k.t.Incomplete && k.index >= k.t.Len
	default:
		return k.index >= len(k.t.Fields) || k.t.Fields[k.index].Type.Incomplete
	}
}

// current returns a cursor at the start of the member or element that k is at.
func (k cursor) current() cursor {
	if k.t.Kind == types.Array {
		return cursor{t: k.t.Elem, offset: k.offset + k.index*k.t.Elem.Size}
	}
	return cursor{t: k.t.Fields[k.index].Type, offset: k.offset + k.t.Fields[k.index].Offset}
}

func (k *cursor) advance() {
	if k.index++; k.t.Kind == types.Union {
		k.index = len(k.t.Fields)
	}
}

// initialise checks the initialiser e of v, which may be nil. It gives an
// array of unknown length its length.
func (c *Checker) initialise(v *tree.Var, e syntax.Expr) *tree.Init {
	if e == nil || v.Type.Kind == types.Invalid || v.Type.Incomplete && v.Type.Kind != types.Array {
		return nil
	}
	in := initialiser{Checker: c}
	length := in.object(cursor{t: v.Type}, e)
	if v.Type.Incomplete {
		v.Type = types.ArrayOf(v.Type.Elem, length)
	}
	if in.designated {
		in.dropReplaced()
	}
	covered := 0
	for _, item := range in.items {
		covered += item.Value.Type().Size
	}
	return &tree.Init{Zero: v.Type.IsAggregate() && (in.designated || covered < v.Type.Size), Items: in.items}
}

// object initialises a whole object. It returns the length that an array must have.
func (in *initialiser) object(k cursor, e syntax.Expr) int {
	list, braced := e.(*syntax.InitList)
	switch text, isText := textFor(k.t, e); {
	case isText:
		in.restart(k)
		return in.text(k, text)
	case k.t.IsAggregate() && braced:
		in.restart(k)
		return in.aggregate(k, list)
	case k.t.Kind == types.Array:
		in.errorf(e.Pos(), "an array's initialiser must be a list in braces")
	default:
		in.store(k, in.leaf(k.t, e))
	}
	return 0
}

func (in *initialiser) store(k cursor, x tree.Expr) {
	if x = in.assignable(x, k.t); !bad(x) {
		in.items = append(in.items, tree.InitItem{Offset: k.offset, Value: x})
	}
}

// leaf returns the value of e, which may be in braces if t is no aggregate.
func (in *initialiser) leaf(t *types.Type, e syntax.Expr) tree.Expr {
	list, braced := e.(*syntax.InitList)
	if !braced {
		return in.value(e)
	}
	var parts []tree.Expr
	for _, item := range list.Items {
		if len(item.Designators) > 0 {
			return in.fail(item.Designators[0].At, "'%s' has no members or elements to designate", t)
		}
		parts = append(parts, in.leaf(t.Lane(), item.Value))
	}
	switch {
	case len(parts) == 0:
		return zero(list.At, t)
	case t.Kind == types.Vector:
		return in.vectorLiteral(list.At, t, parts, false)
	case len(parts) > 1:
		in.diags.Warnf(parts[1].Pos(), "too many initialisers for '%s'", t)
	}
	return parts[0]
}

// textFor returns the string literal in e, perhaps in braces, if t is an array of characters.
func textFor(t *types.Type, e syntax.Expr) (*syntax.Literal, bool) {
	if t.Kind != types.Array || t.Elem.Kind != types.Char && t.Elem.Kind != types.UChar {
		return nil, false
	}
	if list, ok := e.(*syntax.InitList); ok && len(list.Items) == 1 && len(list.Items[0].Designators) == 0 {
		e = list.Items[0].Value
	}
	return stringIn(e)
}

func stringIn(e syntax.Expr) (*syntax.Literal, bool) {
	if paren, ok := e.(*syntax.Paren); ok {
		return stringIn(paren.X)
	}
	literal, ok := e.(*syntax.Literal)
	return literal, ok && literal.Kind == token.String
}

func (in *initialiser) text(k cursor, literal *syntax.Literal) int {
	text := literal.Text
	if !k.t.Incomplete && len(text) > k.t.Len {
		in.diags.Warnf(literal.At, "the string is too long for '%s'", k.t)
		text = text[:k.t.Len]
	}
	if in.textBytes += len(text); in.textBytes > source.MaxTokens {
		in.diags.Limitf(literal.At, "formats and initialisers use more than %d bytes of strings", source.MaxTokens)
		return 0
	}
	for i := range len(text) {
		value := scalar(literal.At, k.t.Elem, wrap(k.t.Elem.Kind, uint64(text[i])))
		in.items = append(in.items, tree.InitItem{Offset: k.offset + i, Value: value})
	}
	return len(text) + 1
}

// aggregate initialises an array, struct or union from a list in its own braces.
func (in *initialiser) aggregate(whole cursor, list *syntax.InitList) (length int) {
	path := []cursor{whole} // inner ones are the aggregates whose braces are left out
	for _, item := range list.Items {
		if len(item.Designators) > 0 {
			if path = in.designate(append(path[:0], whole), item.Designators); path == nil {
				return length
			}
		}
		for len(path) > 1 && path[len(path)-1].full() {
			path = path[:len(path)-1]
			path[len(path)-1].advance()
		}
		if path[0].full() {
			in.diags.Warnf(item.Value.Pos(), "too many initialisers for '%s'", whole.t)
			return length
		}
		if whole.t.Incomplete && !in.fits(item.Value.Pos(), int64(path[0].index)+1, whole.t.Elem) {
			return length
		}
		length = max(length, path[0].index+1)
		path = in.element(path, item.Value)
		path[len(path)-1].advance()
	}
	return length
}

// element initialises the object that the path is at, or the first part of it that e fits.
func (in *initialiser) element(path []cursor, e syntax.Expr) []cursor {
	_, braced := e.(*syntax.InitList)
	_, isString := stringIn(e)
	var x tree.Expr
	if !braced && !isString {
		x = in.value(e)
	}
	for {
		k := path[len(path)-1].current()
		_, isText := textFor(k.t, e)
		switch {
		case x == nil && (braced || isText || !k.t.IsAggregate()):
			in.object(k, e)
			return path
		case x != nil && (!k.t.IsAggregate() || sameOrInvalid(x.Type(), k.t)):
			in.store(k, x)
			return path
		case k.full():
			in.errorf(e.Pos(), "'%s' is empty, so its initialiser must be {}", k.t)
			return path
		}
		path = append(path, k)
	}
}

// designate moves the path to what designators name, or returns nil after an error.
func (in *initialiser) designate(path []cursor, designators []syntax.Designator) []cursor {
	if !in.designated {
		in.designated, in.restarted, in.chosen = true, map[extent]int{}, map[cursor]int{}
	}
	for i, d := range designators {
		if i > 0 {
			path = append(path, path[len(path)-1].current())
		}
		if d.Index != nil {
			path = in.designateElement(path, d)
		} else {
			path = in.designateMember(path, d)
		}
		if path == nil {
			break
		}
	}
	return path
}

func (in *initialiser) designateElement(path []cursor, d syntax.Designator) []cursor {
	k := &path[len(path)-1]
	index, ok := in.integer(d.Index, "a designator")
	switch {
	case !ok || k.t.Kind == types.Invalid:
	case k.t.Kind != types.Array || index < 0 || !k.t.Incomplete && index >= int64(k.t.Len):
		in.errorf(d.At, "'%s' has no element %d", k.t, index)
	case in.fits(d.At, index, k.t.Elem):
		k.index = int(index)
		return path
	}
	return nil
}

func (in *initialiser) designateMember(path []cursor, d syntax.Designator) []cursor {
	for {
		k := &path[len(path)-1]
		found := false
		if k.t.IsRecord() {
			k.index, found = in.records[k.t.Canonical()].members[d.Field]
		}
		if !found || k.full() {
			in.errorf(d.At, "'%s' has no member '%s' to initialise", k.t, d.Field)
			return nil
		}
		if whole := (cursor{t: k.t, offset: k.offset}); k.t.Kind == types.Union && in.chosen[whole] != k.index {
			in.chosen[whole] = k.index
			in.restart(whole)
		}
		if k.t.Fields[k.index].Name != "" {
			return path
		}
		path = append(path, k.current())
	}
}

func (c *Checker) compoundLiteral(at source.Pos, q qualified, list *syntax.InitList) operand {
	kind := innermost(q.t).Kind
	if q.t.Incomplete && q.t.Kind != types.Array || kind == types.Half || kind == types.Image {
		return operand{value: c.fail(at, "there are no literals of type '%s'", q.t)}
	}
	v := c.temporary(at, q.t)
	init := c.initialise(v, list)
	if init == nil || len(init.Items) == 0 && !v.Type.IsAggregate() {
		return operand{value: invalid(at)}
	}
	x := operand{place: &tree.Temp{Typed: typed(at, v.Type), Var: v, Init: init}, quals: types.Quals{Const: q.Const}}
	if !v.Type.IsAggregate() {
		x.value = init.Items[0].Value
	}
	return x
}
