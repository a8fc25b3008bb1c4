package compute

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/clc"
)

// A parameter is all that is known of one parameter of a kernel.
type parameter struct {
	Param
	// layout is that of the value or the pointee, or nil if it is unknown.
	layout *clc.Layout
}

// describeKernels asks the driver for the parameters of all kernels.
func describeKernels(p driver.Program) (map[string][]paramRecord, error) {
	kernels := map[string][]paramRecord{}
	for _, name := range p.KernelNames() {
		k, err := p.NewKernel(name)
		if err != nil {
			return nil, err
		}
		kernels[name] = []paramRecord{}
		for _, param := range k.Params() {
			kernels[name] = append(kernels[name], paramRecord(param))
		}
		k.Release()
	}
	return kernels, nil
}

// resolveParams joins what the driver said of the parameters with what the front
// end makes of the source. With probe, it asks the driver about the value types
// that are still unknown, and notes the answers in r.
func (c *deviceContext) resolveParams(r *programRecord, probe bool) map[string][]parameter {
	info := c.devices[0].Info()
	signatures := clc.Signatures(r.Source, r.Flags,
		clc.Target{Extensions: info.Extensions, Images: info.Images, AddressBits: info.AddressBits})
	kernels, asked := map[string][]parameter{}, map[string]bool{}
	for name, records := range r.Kernels {
		signature, found := signatures[name]
		trusted := found && !signature.Doubtful && len(signature.Params) == len(records)
		params := make([]parameter, len(records))
		for i, record := range records {
			p := parameter{Param: Param(record), layout: clc.BuiltinLayout(strings.TrimSuffix(record.Type, "*"))}
			if trusted {
				p.learn(signature.Params[i])
			}
			if p.layout == nil && p.Space == SpacePrivate && isIdentifier(p.Type) {
				if probe && !asked[p.Type] {
					asked[p.Type] = true
					c.probeScalar(r, p.Type)
				}
				p.layout = clc.BuiltinLayout(r.Scalars[p.Type])
			}
			p.Image = p.Image || p.layout != nil && p.layout.Kind == clc.Image
			params[i] = p
		}
		kernels[name] = params
	}
	return kernels
}

// learn adds the front end's view of the parameter, unless the driver disagrees.
func (p *parameter) learn(ours clc.Param) {
	space := map[clc.Space]AddressSpace{clc.Global: SpaceGlobal, clc.Constant: SpaceConstant, clc.Local: SpaceLocal}[ours.Space]
	if p.Type == "" {
		p.Param = Param{Name: ours.Name, Type: ours.TypeName, Space: space, Const: ours.Const}
		p.Access = map[clc.Access]Access{clc.ReadOnly: ReadOnly, clc.WriteOnly: WriteOnly}[ours.Access]
	}
	if p.layout == nil && p.Space == space && baseName(p.Type) == baseName(ours.TypeName) {
		p.layout = ours.Type
	}
}

// baseName strips what drivers spell differently from a type's name.
func baseName(typeName string) string {
	for _, keyword := range []string{"struct ", "union ", "enum "} {
		typeName = strings.TrimPrefix(typeName, keyword)
	}
	return strings.ReplaceAll(typeName, " ", "")
}

func isIdentifier(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// probeScalar finds out which scalar a typedef stands for on this driver, by
// running a kernel. Without that, a constant such as 2.5 could not be converted.
// The probe does not compile for other types, which stay unknown.
func (c *deviceContext) probeScalar(r *programRecord, typeName string) {
	source := r.Source + fmt.Sprintf(`
kernel void kiln_probe_type(global uint *kiln_out) {
	int kiln_real = (%[1]s)0.5f != (%[1]s)0, kiln_signed = (%[1]s)-1 < (%[1]s)0;
	*kiln_out = (uint)sizeof(%[1]s) << 2 | kiln_real << 1 | kiln_signed;
}
`, typeName)
	answer, err := c.runProbe(driver.ProgramDesc{
		Label: "type probe", Source: source, Options: append(slices.Clone(r.Flags), "-w"),
	})
	const signed, floating = 1, 3
	name, ok := map[uint32]string{
		1 << 2: "uchar", 2 << 2: "ushort", 4 << 2: "uint", 8 << 2: "ulong",
		1<<2 | signed: "char", 2<<2 | signed: "short", 4<<2 | signed: "int", 8<<2 | signed: "long",
		2<<2 | floating: "half", 4<<2 | floating: "float", 8<<2 | floating: "double",
	}[answer]
	if err != nil || !ok {
		c.log.Debug("leaving a parameter type unchecked", "program", r.Label, "type", typeName)
		return
	}
	if r.Scalars == nil {
		r.Scalars = map[string]string{}
	}
	r.Scalars[typeName] = name
}

// runProbe builds a probe and returns the number that it writes.
func (c *deviceContext) runProbe(desc driver.ProgramDesc) (uint32, error) {
	p, err := c.native.Build(desc)
	if err != nil {
		return 0, err
	}
	defer p.Release()
	k, err := p.NewKernel("kiln_probe_type")
	if err != nil {
		return 0, err
	}
	defer k.Release()
	q, err := c.native.NewQueue(c.devices[0], driver.QueueDesc{Label: desc.Label})
	if err != nil {
		return 0, err
	}
	defer q.Release()
	out, err := c.native.NewBuffer(driver.BufferDesc{Label: desc.Label, Size: 4})
	if err != nil {
		return 0, err
	}
	defer c.native.ReleaseMemory(out)
	answer := make([]byte, 4)
	var loan hostLoan
	loan.take(c, answer)
	defer loan.end()
	args := []driver.Arg{{Kind: driver.ArgBuffer, Changed: true, Memory: out}}
	if _, err = q.Launch(&driver.Launch{Kernel: k, Dims: 1, Global: row(1), Args: args}, driver.Order{}); err == nil {
		_, err = q.ReadBuffer(driver.Host{Data: answer}, linear(out, 0, 4), row(4), driver.Order{})
	}
	if finishErr := q.Finish(context.Background()); err == nil {
		err = finishErr
	}
	return binary.NativeEndian.Uint32(answer), err
}

// String gives the parameter as it was declared.
func (p *parameter) String() string {
	var words []string
	switch {
	case p.Type == "":
		return "of unknown type"
	case p.Image:
		words = append(words, strings.ReplaceAll(p.Access.String(), "-", "_"))
	case p.Space != SpacePrivate:
		words = append(words, p.Space.String())
	}
	if p.Const && p.Space != SpaceConstant && !p.Image {
		words = append(words, "const")
	}
	return strings.TrimSpace(strings.Join(append(words, p.Type, p.Name), " "))
}
