package tree

import "github.com/kiln/kiln/internal/clc/source"

// A Stmt is a statement.
type Stmt interface {
	Pos() source.Pos
	stmt()
}

// Located is the position that every statement has.
type Located struct{ At source.Pos }

// Pos returns the position of the statement's first token.
func (n *Located) Pos() source.Pos { return n.At }

// The statements.
type (
	// Block is a sequence, possibly empty.
	Block struct {
		Located
		Stmts []Stmt
	}

	// Eval evaluates X and drops its value.
	Eval struct {
		Located
		X Expr
	}

	// Decl starts the life of a private variable, which is uninitialised if
	// Init is nil. A jump may pass over it. Variables in other spaces have no Decl.
	Decl struct {
		Located
		Var  *Var
		Init *Init
	}

	// If runs Then or Else, which may be nil.
	If struct {
		Located
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is for, while or do. Cond and Post may be nil. A [Continue] goes
	// to Post, then to Cond. The first clause of a for precedes the Loop.
	Loop struct {
		Located
		Cond, Post Expr
		Body       Stmt
		BodyFirst  bool // do ... while
	}

	// Switch jumps to a label within Body, at any depth, or past Body if no
	// case matches and Default is nil. Tag is an int, uint, long or ulong.
	Switch struct {
		Located
		Tag     Expr
		Cases   []Case
		Default *Label
		Body    Stmt
	}

	// Label marks the target of a goto or a case. It is a statement of its
	// own, and is known by its address.
	Label struct {
		Located
		Name string
	}

	// Goto jumps to a label in the same function.
	Goto struct {
		Located
		Target *Label
	}

	// Break leaves the innermost [Loop] or [Switch].
	Break struct{ Located }

	// Continue ends the current round of the innermost [Loop].
	Continue struct{ Located }

	// Return leaves the function. Value has the result's type, or is nil.
	Return struct {
		Located
		Value Expr
	}
)

// A Case pairs a value, encoded as in [Const] for the type of the tag, with its label.
type Case struct {
	Value  uint64
	Target *Label
}

func (*Block) stmt()    {}
func (*Eval) stmt()     {}
func (*Decl) stmt()     {}
func (*If) stmt()       {}
func (*Loop) stmt()     {}
func (*Switch) stmt()   {}
func (*Label) stmt()    {}
func (*Goto) stmt()     {}
func (*Break) stmt()    {}
func (*Continue) stmt() {}
func (*Return) stmt()   {}
