package compute

import (
	"fmt"
	"strings"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/clc"
)

// A parameter is all that is known of one parameter of a kernel.
type parameter struct {
	Param
	// layout is that of the value or the pointee, or nil if it is unknown.
	layout *clc.Layout
	// size is the bytes of a value with no layout, or 0 if that is unknown too.
	size int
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
			if p.layout == nil && p.Space == SpacePrivate && isIdentifier(baseName(p.Type)) {
				if probe && !asked[p.Type] {
					asked[p.Type] = true
					c.probeType(r, p.Type)
				}
				p.layout, p.size = r.probed(p.Type), r.Sizes[p.Type]
			}
			p.Image = p.Image || p.layout != nil && p.layout.Kind == clc.Image
			params[i] = p
		}
		kernels[name] = params
	}
	return kernels
}

// probed returns the layout that a probe found for a type, or nil.
func (r *programRecord) probed(typeName string) *clc.Layout {
	l := clc.BuiltinLayout(r.Scalars[typeName])
	if l != nil && strings.HasPrefix(typeName, "enum ") { // The name admits either sign.
		enum := *l
		enum.Name = typeName
		return &enum
	}
	return l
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
	// Clang writes a type that has no tag as "struct (unnamed struct at file:1:2)".
	if start, end := strings.Index(typeName, " ("), strings.LastIndex(typeName, ")"); start >= 0 && start < end &&
		strings.Contains(typeName[start:end], " at ") {
		typeName = typeName[:start+1] + typeName[end+1:]
	}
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

// shape describes all of the parameter that decides which arguments fit it.
func (p *parameter) shape() string {
	if p.layout == nil {
		if p.size > 0 {
			return fmt.Sprintf("%v %s of %d bytes", p.Space, p.Type, p.size)
		}
		return fmt.Sprint(p.Space, " ", p.Type)
	}
	return fmt.Sprint(p.Space, " ", layoutShape(p.layout))
}

func layoutShape(l *clc.Layout) string {
	switch l.Kind {
	case clc.Array:
		return fmt.Sprintf("%s[%d]", layoutShape(l.Elem), l.Len)
	case clc.Struct, clc.Union:
		fields := make([]string, len(l.Fields))
		for i, f := range l.Fields {
			fields[i] = fmt.Sprintf("%s %s at %d", layoutShape(f.Type), f.Name, f.Offset)
		}
		return fmt.Sprintf("{%s; %d bytes}", strings.Join(fields, ", "), l.Size)
	default:
		return l.Name
	}
}
