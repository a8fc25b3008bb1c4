package gen

import (
	"slices"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/tree"
)

// WithoutSubGroups returns a target that lacks only those, as many GPUs do under OpenCL.
func WithoutSubGroups(t clc.Target) clc.Target {
	t.Extensions = slices.DeleteFunc(slices.Clone(t.Extensions), func(name string) bool {
		return slices.Contains(builtin.SubGroupExtensions(), name)
	})
	return t
}

// describeProgram reads text as a device without sub-groups sees it, and adds the kernels
// that only one with them has. So both sides of such an #ifdef get their methods.
func describeProgram(text string, options []string, t clc.Target) (*clc.Description, error) {
	plain, err := clc.Describe("", text, options, WithoutSubGroups(t))
	if err != nil {
		return nil, err
	}
	richer, err := clc.Describe("", text, options, t)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, k := range plain.Program.Kernels {
		known[k.Name] = true
	}
	added := slices.DeleteFunc(richer.Program.Kernels, func(k *tree.Func) bool { return known[k.Name] })
	plain.Program.Kernels = append(plain.Program.Kernels, added...)
	return plain, nil
}
