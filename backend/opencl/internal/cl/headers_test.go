package cl

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var definition = regexp.MustCompile(`(?m)^#define\s+(CL_\w+)\s+(?:\(1 << (\d+)\)|(-?\d+|0x[[:xdigit:]]+)\s)`)

// khronos reads the numbers in the system's OpenCL headers.
func khronos(t *testing.T) map[string]int64 {
	t.Helper()
	paths, err := filepath.Glob("/usr/include/CL/*.h")
	require.NoError(t, err)
	if len(paths) == 0 {
		t.Skip("the OpenCL headers are not installed")
	}
	values := map[string]int64{}
	for _, path := range paths {
		if filepath.Base(path) == "cl_platform.h" {
			continue // It holds the limits of number types.
		}
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, match := range definition.FindAllStringSubmatch(string(text), -1) {
			value, err := strconv.ParseInt(match[2]+match[3], 0, 64)
			require.NoError(t, err)
			if match[2] != "" {
				value = 1 << value
			}
			values[match[1]] = value
		}
	}
	return values
}

func TestCodesMatchTheHeaders(t *testing.T) {
	values := khronos(t)
	for name, value := range values {
		// Newer headers may add extensions' codes, but those of the core stand still.
		if _, known := codes[Code(value)]; value < 0 && (known || value > -1000) {
			assert.Equal(t, value, values[Code(value).String()], name)
			assert.Error(t, codes[Code(value)].kind, name)
		}
	}
}

func TestConstantsMatchTheHeaders(t *testing.T) {
	values := map[string]int64{}
	for name, value := range khronos(t) {
		values[strings.ToUpper(strings.ReplaceAll(name, "_", ""))] = value
	}
	values["CLDEVICEUUID"] = values["CLDEVICEUUIDKHR"]

	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "constants.go", nil, 0)
	require.NoError(t, err)
	pkg, err := new(types.Config).Check("cl", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	for _, name := range pkg.Scope().Names() {
		value, _ := constant.Int64Val(pkg.Scope().Lookup(name).(*types.Const).Val())
		want, found := values["CL"+strings.ToUpper(name)]
		assert.True(t, found, name)
		assert.Equal(t, want, value, name)
	}
}
