package compute

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/bundle"
	"github.com/kiln/kiln/kernellib"
)

// Source describes a program in OpenCL C.
//
// Files may be UTF-8, UTF-16 or Latin-1, with any line endings. An #include is
// sought in FS: beside the including file, in the folders that -I options name,
// and at the root. The headers of package kernellib, such as "kiln/random.h", are
// always there.
type Source struct {
	// Name and Text are one source in memory. Name is its file name in logs.
	Name, Text string
	// Files are sources in FS, joined in order, before Text.
	Files []string
	FS    fs.FS
	// Options are compiler flags, such as "-cl-fast-relaxed-math -D N=4". Quotes
	// keep spaces within one.
	Options string
	// Defines maps the names of macros to their text.
	Defines map[string]string
	// Label names the program in errors. It defaults to the source's name.
	Label string
}

// Program is a set of compiled kernels.
type Program interface {
	// Kernel makes a new instance of the named kernel.
	Kernel(name string, opts ...KernelOptions) (Kernel, error)
	// KernelNames is sorted.
	KernelNames() []string
	// Log holds the compiler's warnings.
	Log() string
	// Source is the text that the driver compiled, with defines and includes
	// inlined, and Options is Source.Options as given.
	Source() string
	Options() string
	// Binary returns the program in the form that Context.Load takes, in this and
	// every later release. It carries the source.
	Binary() ([]byte, error)
	Label() string
	Context() Context
	// Close frees the program. Kernels that were made from it keep working.
	// Closing again does nothing.
	Close() error

	asProgram() *program
}

// LoadOptions configures Context.Load.
type LoadOptions struct {
	// Label replaces the one that the program was saved with.
	Label string
}

type program struct {
	object
	native driver.Program
	record programRecord
	// binaries are those that the program was loaded from, if it was.
	binaries [][]byte
	params   map[string][]parameter
}

func (c *deviceContext) Build(src Source) (Program, error) {
	at := site{"build", cmp.Or(src.Label, src.Name, strings.Join(src.Files, ", "))}
	if err := c.enter(at); err != nil {
		return nil, err
	}
	defer c.drop()
	flags, bundled, err := src.bundle(at)
	if err != nil {
		return nil, err
	}
	return c.build(at, programRecord{Source: bundled.Text, Options: src.Options, Flags: flags})
}

// bundle returns the source as one text, and the flags that are left for the
// driver.
func (src Source) bundle(at site) ([]string, bundle.Result, error) {
	var none bundle.Result
	switch {
	case src.Text == "" && len(src.Files) == 0:
		return nil, none, at.errorf(ErrArgument, "the source is empty; set Text, or Files and FS")
	case len(src.Files) > 0 && isNil(src.FS):
		return nil, none, at.errorf(ErrArgument, `Files are named but FS is nil; set it to an embed.FS or os.DirFS(".")`)
	}
	words, err := clc.SplitOptions(src.Options)
	if err != nil {
		return nil, none, at.errorf(ErrBuild, "Options: %v", err)
	}
	if strings.Contains(src.Options, "\x00") { // A driver would ignore all that follows.
		return nil, none, at.errorf(ErrBuild, "Options hold a zero byte; remove it")
	}
	in := bundle.Input{
		Name: src.Name, Text: src.Text, Files: src.Files, Library: kernellib.FS(), Defines: map[string]string{},
	}
	if !isNil(src.FS) {
		in.FS = src.FS
	}
	// Drivers split options at spaces, so -D and -I are applied here.
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if !strings.HasPrefix(word, "-D") && !strings.HasPrefix(word, "-I") {
			in.Options = append(in.Options, word)
			continue
		}
		value := word[2:]
		if value == "" && len(words) == 0 {
			return nil, none, at.errorf(ErrBuild, "Options end in %s; add its value", word)
		} else if value == "" {
			value, words = words[0], words[1:]
		}
		if name, text, assigned := strings.Cut(value, "="); word[1] == 'I' {
			in.IncludeDirs = append(in.IncludeDirs, value)
		} else if in.Defines[name] = text; !assigned {
			in.Defines[name] = "1"
		}
	}
	maps.Copy(in.Defines, src.Defines)
	result, err := bundle.Make(in)
	if err != nil {
		failure := &Error{Op: at.op, Label: at.label, Kind: ErrBuild, Detail: err.Error(), Cause: err}
		if errors.Is(err, bundle.ErrLimit) {
			failure.Kind = ErrLimit
		}
		return nil, none, failure
	}
	return in.Options, result, nil
}

// build makes a program from the source in r, through the cache.
func (c *deviceContext) build(at site, r programRecord) (Program, error) {
	start := time.Now()
	r = programRecord{Label: at.label, Target: c.target(), Source: r.Source, Options: r.Options, Flags: r.Flags}
	cache := c.cacheEntry(r)
	if saved, binaries, ok := cache.load(); ok {
		saved.Label, saved.Options = r.Label, r.Options
		p, err := c.newProgram(at, saved, binaries)
		if err == nil {
			c.log.Debug("loaded program from the cache", "program", at.label, "time", time.Since(start))
			return p, nil
		}
		if errors.Is(err, ErrDeviceLost) {
			return nil, err
		}
		c.log.Warn("rebuilding a cached program that the driver refused", "program", at.label, "error", err)
	}
	p, err := c.newProgram(at, r, nil)
	if err != nil {
		return nil, err
	}
	cache.store(p)
	c.log.Debug("built program", "program", at.label, "time", time.Since(start))
	if p.record.Log != "" {
		c.log.Warn("the compiler has warnings", "program", at.label, "log", p.record.Log)
	}
	return p, nil
}

// newProgram has the driver load binaries or, without any, compile r's source.
func (c *deviceContext) newProgram(at site, r programRecord, binaries [][]byte) (*program, error) {
	desc := driver.ProgramDesc{Label: at.label, Binaries: binaries, Options: r.Flags}
	if binaries == nil {
		if err := c.checkCompiler(at); err != nil {
			return nil, err
		}
		desc.Source = r.Source
	}
	userLog := bundle.Result{Text: r.Source}.Log
	native, err := c.native.Build(desc)
	if err != nil {
		err = c.wrap(at, err)
		if e := (*Error)(nil); errors.As(err, &e) {
			e.Log = userLog(e.Log)
		}
		return nil, err
	}
	p := &program{native: native, record: r, binaries: binaries}
	p.object = object{kind: "program", label: at.label, free: native.Release}
	kernels, err := describeKernels(native)
	if binaries == nil {
		p.record.Log, p.record.Kernels = strings.TrimSpace(userLog(native.Log())), kernels
	} else if err == nil && !maps.EqualFunc(kernels, r.Kernels, func(a, b []paramRecord) bool { return len(a) == len(b) }) {
		err = errors.New("the binary has other kernels than it was saved with")
	}
	if err != nil {
		native.Release()
		return nil, c.wrap(at, err)
	}
	p.params = c.resolveParams(&p.record, binaries == nil)
	if err := c.own(at, &p.object); err != nil {
		return nil, err
	}
	return p, nil
}

func (c *deviceContext) checkCompiler(at site) error {
	for _, d := range c.devices {
		if !d.Info().Compiler {
			return at.errorf(ErrUnsupported, "%s has no compiler; load a binary that was built for it", d.Info().Name)
		}
	}
	return nil
}

func (c *deviceContext) Load(binary []byte, opts ...LoadOptions) (Program, error) {
	o, err := option(site{op: "load program"}, opts)
	if err != nil {
		return nil, err
	}
	at := site{"load program", o.Label}
	if err := c.enter(at); err != nil {
		return nil, err
	}
	defer c.drop()
	r, binaries, err := decodeProgram(slices.Clone(binary))
	if err != nil {
		return nil, at.errorf(ErrBuild, "%v; build the program from its source, and save Program.Binary again", err)
	}
	at.label = cmp.Or(o.Label, r.Label)
	r.Label = at.label
	if r.Target == c.target() && len(binaries) == len(c.devices) {
		p, err := c.newProgram(at, r, binaries)
		if err == nil {
			return p, nil
		}
		if errors.Is(err, ErrDeviceLost) {
			return nil, err
		}
	}
	c.log.Info("rebuilding a saved program for this driver", "program", at.label)
	return c.build(at, r)
}

func (c *deviceContext) BuildKernel(src Source, name string, opts ...KernelOptions) (Kernel, error) {
	p, err := c.Build(src)
	if err != nil {
		return nil, err
	}
	defer p.asProgram().close()
	if names := p.KernelNames(); name == "" && len(names) == 1 {
		name = names[0]
	}
	return p.Kernel(name, opts...)
}

func (p *program) asProgram() *program   { return p }
func (p *program) KernelNames() []string { return slices.Sorted(maps.Keys(p.params)) }
func (p *program) Log() string           { return p.record.Log }
func (p *program) Source() string        { return p.record.Source }
func (p *program) Options() string       { return p.record.Options }
func (p *program) Label() string         { return p.label }
func (p *program) Context() Context      { return p.ctx }

func (p *program) Close() error {
	p.close()
	return nil
}

// enter holds an open program of a working context. The caller drops it.
func (p *program) enter(at site) error {
	if err := p.ctx.check(at); err != nil {
		return err
	}
	return p.use(at, p.ctx)
}

func (p *program) Binary() ([]byte, error) {
	at := site{"save program", p.label}
	if err := p.enter(at); err != nil {
		return nil, err
	}
	defer p.drop()
	binaries := p.binaries
	if binaries == nil {
		var err error
		if binaries, err = p.native.Binaries(); err != nil {
			return nil, p.ctx.wrap(at, err)
		}
	}
	return encodeProgram(p.record, binaries), nil
}
