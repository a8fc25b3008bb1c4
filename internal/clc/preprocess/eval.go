package preprocess

import (
	"cmp"
	"math"
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

// A value is the result of an #if expression.
type value struct {
	bits     uint64
	unsigned bool
	doubtful bool
}

func truth(b, doubtful bool) value {
	if b {
		return value{bits: 1, doubtful: doubtful}
	}
	return value{doubtful: doubtful}
}

// An evaluator reads an #if expression, expanding macros as it goes.
type evaluator struct {
	*Preprocessor
	directive, tok token.Token
	depth          int
	unused         int // nonzero within an operand that does not count
	failed         bool
	reshaped       bool // a doubtful macro gave more or less than an operand
}

func (p *Preprocessor) evaluate(directive token.Token, args []token.Token) value {
	frames, pending := len(p.frames), p.pending
	p.frames, p.pending = append(p.frames, frame{tokens: args, closed: true}), 0
	e := evaluator{Preprocessor: p, directive: directive}
	e.next()
	v := e.conditional()
	if e.tok.Kind != token.EOF {
		e.fail("an operator")
	}
	for p.raw().Kind != token.EOF {
		continue
	}
	p.frames, p.pending = p.frames[:frames], pending
	if e.failed {
		return value{doubtful: true}
	}
	v.doubtful = v.doubtful || e.reshaped
	return v
}

func (e *evaluator) next() {
	e.tok = e.expanded()
	if e.tok.Kind != token.Number && e.tok.Kind != token.Ident && e.tok.Flags&token.Doubt != 0 {
		e.reshaped = true
	}
}

func (e *evaluator) fail(expected string) {
	switch {
	case e.failed:
	case e.tok.Kind == token.EOF:
		e.errorf(e.directive, "expected %s at the end of #%s", expected, e.directive.Text)
	default:
		e.errorf(e.tok, "expected %s in #%s, found '%s'", expected, e.directive.Text, e.tok.Text)
	}
	e.failed = true
}

func (e *evaluator) expect(text string) {
	if e.tok.Text != text {
		e.fail("'" + text + "'")
	}
	e.next()
}

// nested evaluates an operand, which counts only if used is set.
func (e *evaluator) nested(used bool, operand func() value) value {
	if e.depth == source.MaxNesting {
		e.diags.Limitf(e.pos(e.directive), "the expression is nested more than %d deep", source.MaxNesting)
		e.failed = true
	}
	if e.failed {
		return value{}
	}
	unused := e.unused
	if !used {
		e.unused++
	}
	e.depth++
	v := operand()
	e.depth--
	e.unused = unused
	return v
}

func (e *evaluator) conditional() value {
	cond := e.binary(1)
	if e.tok.Text != "?" {
		return cond
	}
	e.next()
	then := e.nested(cond.bits != 0, e.conditional)
	e.expect(":")
	v := e.nested(cond.bits == 0, e.conditional)
	unsigned := then.unsigned || v.unsigned
	if cond.bits != 0 {
		v = then
	}
	return value{bits: v.bits, unsigned: unsigned, doubtful: v.doubtful || cond.doubtful}
}

func (e *evaluator) binary(least int) value {
	x := e.unary()
	for !e.failed && token.Precedence(e.tok.Text) >= least {
		op := e.tok
		e.next()
		operand := func() value { return e.binary(token.Precedence(op.Text) + 1) }
		if op.Text != "&&" && op.Text != "||" {
			x = e.apply(op, x, operand())
			continue
		}
		deciding := op.Text == "||" // the operand that makes the other irrelevant
		xDecides := (x.bits != 0) == deciding
		y := e.nested(!xDecides, operand)
		yDecides := (y.bits != 0) == deciding
		certain := xDecides && !x.doubtful || yDecides && !y.doubtful || !x.doubtful && !y.doubtful
		x = truth((xDecides || yDecides) == deciding, !certain)
	}
	return x
}

func (e *evaluator) apply(op token.Token, x, y value) value {
	v := value{unsigned: x.unsigned || y.unsigned, doubtful: x.doubtful || y.doubtful}
	switch op.Text {
	case "+":
		v.bits = x.bits + y.bits
	case "-":
		v.bits = x.bits - y.bits
	case "*":
		v.bits = x.bits * y.bits
	case "/", "%":
		v.bits = e.divide(op, x.bits, y.bits, v.unsigned)
	case "&":
		v.bits = x.bits & y.bits
	case "|":
		v.bits = x.bits | y.bits
	case "^":
		v.bits = x.bits ^ y.bits
	case "<<":
		v.bits, v.unsigned = x.bits<<y.bits, x.unsigned
	case ">>":
		if v.bits, v.unsigned = x.bits>>y.bits, x.unsigned; !x.unsigned {
			v.bits = uint64(int64(x.bits) >> y.bits)
		}
	default:
		order := cmp.Compare(int64(x.bits), int64(y.bits))
		if v.unsigned {
			order = cmp.Compare(x.bits, y.bits)
		}
		holdsFor := [...]string{" < <= != ", " <= == >= ", " > >= != "}[order+1]
		return truth(strings.Contains(holdsFor, " "+op.Text+" "), v.doubtful)
	}
	return v
}

func (e *evaluator) divide(op token.Token, x, y uint64, unsigned bool) uint64 {
	if y == 0 {
		if e.unused == 0 && !e.failed {
			e.errorf(op, "division by zero in #%s", e.directive.Text)
			e.failed = true
		}
		return 0
	}
	quotient := x / y
	if !unsigned {
		quotient = uint64(int64(x) / int64(y))
	}
	if op.Text == "%" {
		return x - quotient*y
	}
	return quotient
}

func (e *evaluator) unary() value {
	op := e.tok.Text
	if op != "+" && op != "-" && op != "~" && op != "!" {
		return e.primary()
	}
	e.next()
	v := e.nested(true, e.unary)
	switch op {
	case "-":
		v.bits = -v.bits
	case "~":
		v.bits = ^v.bits
	case "!":
		return truth(v.bits == 0, v.doubtful)
	}
	return v
}

func (e *evaluator) primary() value {
	t := e.tok
	v := value{doubtful: t.Flags&token.Doubt != 0}
	var err error
	switch {
	case t.Text == "(":
		e.next()
		v = e.nested(true, e.conditional)
		e.expect(")")
		return v
	case t.Text == "defined":
		return e.definedOperator()
	case strings.HasPrefix(t.Text, "__has_") || strings.HasPrefix(t.Text, "__is_"):
		return e.featureTest()
	case t.Kind == token.Ident:
		v = truth(t.Text == "true", v.doubtful || e.driverMayDefine(t.Text))
	case t.Kind == token.Char:
		var c int32
		c, err = token.ParseChar(t.Text)
		v.bits = uint64(c)
	case t.Kind == token.Number && !token.IsFloat(t.Text):
		var n token.Integer
		n, err = token.ParseInteger(t.Text)
		v.bits, v.unsigned = n.Value, n.Unsigned || n.Value > math.MaxInt64
	default:
		e.fail("an integer")
	}
	if err != nil {
		e.errorf(t, "%v", err)
		e.failed = true
	}
	e.next()
	return v
}

func (e *evaluator) definedOperator() value {
	doubt := e.tok.Flags&token.Doubt != 0
	e.tok = e.raw()
	parenthesised := e.tok.Text == "("
	if parenthesised {
		e.tok = e.raw()
	}
	if e.tok.Kind != token.Ident {
		e.fail("a macro name")
		return value{}
	}
	v := e.defined(e.tok.Text)
	v.doubtful = v.doubtful || doubt
	e.next()
	if parenthesised {
		e.expect(")")
	}
	return v
}

// featureTest passes over __has_attribute(...) and its kin, and answers no.
func (e *evaluator) featureTest() value {
	e.next()
	if e.tok.Text == "(" {
		for depth := 1; depth > 0 && e.tok.Kind != token.EOF; depth += bracket(e.tok.Text, "(", ")") {
			e.tok = e.raw()
		}
		e.expect(")")
	}
	return value{doubtful: true}
}
