package spirv_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/spirv"
)

// manyKernels repeats the suite of game kernels, under new names, until it has enough lines.
func manyKernels(b *testing.B, lines int) (text string) {
	files, _ := filepath.Glob("../../bench/kernels/*.cl")
	require.NotEmpty(b, files)
	declared := regexp.MustCompile(`(?m)^(?:(?:kernel |constant )?\w+|\}) ([A-Za-z]\w*)(?:\(| =|;)`)
	for i := 0; strings.Count(text, "\n") < lines; i++ {
		file, err := os.ReadFile(files[i%len(files)])
		require.NoError(b, err)
		for _, match := range declared.FindAllSubmatch(file, -1) {
			file = regexp.MustCompile(`\b`+string(match[1])+`\b`).ReplaceAll(file, fmt.Appendf(nil, "%s%d", match[1], i))
		}
		text += string(file)
	}
	return text
}

// oneKernel returns a kernel with branches, loops and calls all along its lines.
func oneKernel(_ *testing.B, lines int) string {
	const part = `float4 v%[1]d = p[i + %[1]d] - at;
if (dot(v%[1]d, v%[1]d) < reach) sum += normalize(v%[1]d) * exp(-v%[1]d.w);
for (int j = 0; j < n; j++) {
    seen[(j + %[1]d) & 15] += pull(p[j], v%[1]d);
}
`
	var text strings.Builder
	text.WriteString(`float pull(float4 a, float4 b) { if (a.w < 0) return 0; return a.w / (1 + distance(a, b)); }
kernel void k(global float4 *p, int n, float reach) { int i = get_global_id(0); float4 at = p[i], sum = 0; float seen[16] = {0};`)
	for i := range lines / strings.Count(part, "\n") {
		fmt.Fprintf(&text, part, i)
	}
	return text.String() + "p[i] = sum * seen[n]; }"
}

// dividingDoubles returns a kernel that does so in every five lines.
func dividingDoubles(_ *testing.B, lines int) string {
	const part = "x += p[1];\nx *= p[2];\nx -= p[3];\nx /= p[4];\n*p++ = x;\n"
	return "kernel void k(global double *p, double x) {" + strings.Repeat(part, lines/5) + "}"
}

// BenchmarkCompile times the whole way from source to SPIR-V, also in the forms for NVIDIA's driver.
func BenchmarkCompile(b *testing.B) {
	for _, shape := range []struct {
		name  string
		write func(*testing.B, int) string
	}{{"many", manyKernels}, {"one", oneKernel}, {"doubles", dividingDoubles}} {
		for _, lines := range []int{500, 5000} {
			for _, disguised := range []bool{false, true} {
				b.Run(fmt.Sprintf("kernels=%s/lines=%d/disguised=%v", shape.name, lines, disguised), func(b *testing.B) {
					text, target := shape.write(b, lines), spirv.Richest
					target.BreaksIdioms = disguised
					b.ReportAllocs()
					for b.Loop() {
						_, err := compile(text, target)
						require.NoError(b, err)
					}
				})
			}
		}
	}
}
