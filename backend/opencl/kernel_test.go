package opencl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCleanTypeName(t *testing.T) {
	for name, want := range map[string]string{
		"float4*":                   "float4*",
		"const __global float4 *":   "float4*",
		"unsigned  int * restrict":  "unsigned int*",
		"struct constants*":         "struct constants*",
		"__read_only image2d_t":     "image2d_t",
		"global int * local *const": "int**",
		"":                          "",
	} {
		assert.Equal(t, want, cleanTypeName(name), name)
	}
}
