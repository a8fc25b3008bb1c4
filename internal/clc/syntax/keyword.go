package syntax

import "github.com/kiln/kiln/internal/clc/token"

// A wordClass is the part that a keyword plays.
type wordClass uint8

const (
	plainWord wordClass = iota
	otherKeyword
	storageWord
	qualifierWord
	accessWord
	basicWord
	tagWord
	typeofWord
	attributeWord
)

func classOf(word string) wordClass {
	switch word {
	case "typedef", "static", "extern", "auto", "register", "inline", "__inline", "__inline__", "kernel", "__kernel", "_Noreturn":
		return storageWord
	case "const", "__const", "__const__", "volatile", "__volatile", "__volatile__", "restrict", "__restrict", "__restrict__",
		"global", "__global", "local", "__local", "constant", "__constant", "private", "__private":
		return qualifierWord
	case "read_only", "__read_only", "write_only", "__write_only", "read_write", "__read_write":
		return accessWord
	case "void", "bool", "_Bool", "char", "short", "int", "long", "half", "float", "double", "signed", "__signed", "__signed__", "unsigned":
		return basicWord
	case "struct", "union", "enum":
		return tagWord
	case "__typeof", "__typeof__":
		return typeofWord
	case "__attribute__", "__attribute", "_Alignas":
		return attributeWord
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "goto", "return",
		"sizeof", "vec_step", "_Alignof", "__alignof", "__alignof__", "true", "false", "_Static_assert",
		"__asm", "__asm__", "__extension__":
		return otherKeyword
	}
	return plainWord
}

// startsType reports whether a declaration or a type name can start with t.
func (p *parser) startsType(t token.Token) bool {
	if t.Kind != token.Ident {
		return false
	}
	class := classOf(t.Text)
	return class > otherKeyword || class == plainWord && p.meaning(t.Text) >= typeName
}
