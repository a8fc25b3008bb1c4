package preprocess

import (
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/types"
)

// doubts is what a real driver may see differently from this point on.
type doubts struct {
	names   map[string]token.Flags // for each use of these macros and typedefs
	gap     token.Flags            // for the file's next token
	pending token.Flags            // for the next token after expansion
	layouts token.Flags            // for every struct and union
	lost    token.Flags            // for every token, after an include that was not read

	passed passage
}

// A passage follows the text of a doubtful branch that is skipped.
type passage struct {
	last    string // the last token
	depth   int    // of braces
	typedef int    // the number of tokens since "typedef", itself included
	shaped  bool   // the typedef may be of a pointer or an image
}

func (p *Preprocessor) doubtName(name string, flags token.Flags) {
	if p.names == nil {
		p.names = map[string]token.Flags{}
	}
	p.names[name] |= flags
}

// skipped takes note of a token that is not compiled here.
func (p *Preprocessor) skipped(t token.Token) {
	if !p.inDoubt() {
		return
	}
	s := &p.passed
	s.depth += bracket(t.Text, "{", "}")
	if t.Text == "_Pragma" {
		p.layouts = token.Doubt
	}
	switch {
	case s.depth != 0:
	case t.Text == "typedef":
		s.typedef, s.shaped = 1, false
	case s.typedef > 0:
		s.typedef++
		s.shaped = s.shaped || t.Text == "*" || s.typedef == 2 && !p.plainWord(t)
		if s.shaped && (t.Text == ";" || t.Text == ",") {
			p.doubtName(s.last, token.Doubt|token.Reshape)
		}
		if t.Text == ";" {
			s.typedef = 0
		}
	}
	s.last = t.Text
}

// leaveBranch marks the gap that a doubtful branch leaves. If its text did not
// end a declaration, it belongs to what follows.
func (p *Preprocessor) leaveBranch() {
	if !p.inDoubt() {
		return
	}
	p.gap |= token.Gap
	if n := len(p.conditions); n > 1 && !p.conditions[n-2].live {
		return
	}
	if s := p.passed; s.depth != 0 || s.last != "" && s.last != ";" && s.last != "}" {
		p.gap |= token.Doubt
	}
	p.passed = passage{}
}

// plainWord reports whether t cannot turn a parameter into another kind, or into several.
func (p *Preprocessor) plainWord(t token.Token) bool {
	switch t.Text {
	case "struct", "union", "enum", "signed", "unsigned", "const", "volatile", "restrict", "__restrict", "__restrict__":
		return true
	}
	named := types.Named(t.Text)
	return t.Kind == token.Number || named != nil && named.Lane().Kind.IsArithmetic() && p.macros[t.Text] == nil
}

func (p *Preprocessor) plainText(tokens []token.Token) bool {
	const longest = 4 // as in "const unsigned short int"
	return len(tokens) <= longest && !slices.ContainsFunc(tokens, func(t token.Token) bool { return !p.plainWord(t) })
}

// doubtDirective takes note of a directive in a doubtful branch, taken or not.
func (p *Preprocessor) doubtDirective(name token.Token, args []token.Token) {
	switch name.Text {
	case "define", "undef":
		if len(args) == 0 {
			return
		}
		flags, old := token.Doubt, p.macros[args[0].Text]
		if name.Text == "undef" || !p.plainText(args[1:]) || old != nil && !p.plainText(old.body) {
			flags |= token.Reshape
		}
		if slices.ContainsFunc(args, func(t token.Token) bool { return strings.HasPrefix(t.Text, `"pack`) }) {
			p.layouts = token.Doubt
		}
		p.doubtName(args[0].Text, flags)
	case "include", "include_next", "import":
		p.lost = token.Doubt | token.Reshape
	case "pragma":
		p.doubtPragma(args)
	}
}

// doubtPragma takes note of a pragma that a driver may obey while we do not, or the reverse.
func (p *Preprocessor) doubtPragma(args []token.Token) {
	if len(args) == 0 {
		return
	}
	switch args[0].Text {
	case "pack", "options", "align", "ms_struct", "scalar_storage_order":
		p.layouts = token.Doubt
	case "clang":
		if len(args) > 1 && args[1].Text == "attribute" {
			p.layouts = token.Doubt
		}
	case "push_macro", "pop_macro":
		p.doubtName(savedName(args), token.Doubt|token.Reshape)
	}
}

// defined is the value of defined(name).
func (p *Preprocessor) defined(name string) value {
	m := p.lookup(name)
	if m != nil && !m.at.IsValid() && (name == "__OPENCL_VERSION__" || name == "__OPENCL_C_VERSION__") {
		return value{bits: 1} // only their values differ
	}
	return truth(m != nil, p.names[name] != 0 || m == nil && p.driverMayDefine(name))
}

// driverMayDefine reports whether a name that is no macro here may be one on a real driver.
func (p *Preprocessor) driverMayDefine(name string) bool {
	if _, known := p.macros[name]; known {
		return false
	}
	switch name {
	case "__cplusplus", "__CUDACC__", "__METAL_VERSION__", "__HLSL_VERSION":
		return false
	case "NULL", "linux", "unix", "i386", "WIN32", "WIN64", "kernel_exec", "inline":
		return true
	}
	if isDriverName(name) {
		return true
	}
	return name[0] == '_' && !looksLikeGuard(name) && !p.definedNext(name)
}

func isDriverName(name string) bool {
	for _, prefix := range [...]string{
		"cl_", "cles_", "CL_VERSION_", "CLK_", "CL_DEVICE_", "FP_", "DBL_", "HALF_", "ATOMIC_", "M_PI", "MAX_WORK_DIM",
		"POCL_", "LLVM_", "CLANG_", "as_", "convert_",
	} {
		if strings.HasPrefix(name, prefix) {
			return !looksLikeGuard(name)
		}
	}
	if name[0] != '_' {
		return false
	}
	bare := strings.ToLower(strings.TrimLeft(name, "_"))
	for _, prefix := range [...]string{
		"clang", "llvm", "gnuc", "opencl", "nv_", "nvptx", "cuda_arch", "amd", "intel", "apple", "spir", "x86", "arm_",
		"aarch64", "cpu_", "gpu_", "image_support", "embedded_profile", "fast_relaxed", "endian_", "has_", "win32", "win64",
	} {
		if strings.HasPrefix(bare, prefix) {
			return !looksLikeGuard(name) || bare == "opencl_h_" || bare == "opencl_base_h_"
		}
	}
	return false
}

// looksLikeGuard reports whether name ends as include guards do.
func looksLikeGuard(name string) bool {
	name = strings.TrimRight(name, "_")
	switch strings.ToUpper(name[strings.LastIndexByte(name, '_')+1:]) {
	case "H", "HH", "HPP", "CL", "CLH", "INC", "INCLUDED", "GUARD":
		return true
	}
	return false
}

// definedNext reports whether the next line is "#define name" and no more, as in an include guard.
func (p *Preprocessor) definedNext(name string) bool {
	if len(p.line) > 6 { // longer than "if !defined(name)"
		return false
	}
	ahead := *p.lexer
	t := ahead.Next()
	for t.Kind == token.Newline {
		t = ahead.Next()
	}
	return t.Text == "#" && ahead.Next().Text == "define" && ahead.Next().Text == name && ahead.Next().Kind == token.Newline
}
