package clc_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/source"
)

// typical returns about that many lines of everyday kernels.
func typical(lines int) string {
	const unit = `typedef struct { float4 at, velocity; float mass; uint flags; } Body%[1]d;
#define DAMPING%[1]d(v) ((v) * 0.99f)
static float3 pull%[1]d(float3 from, float3 to, float mass) {
    float3 d = to - from;
    float r = rsqrt(dot(d, d) + 1e-4f);
    return d * (mass * r * r * r);
}
kernel void step%[1]d(global Body%[1]d *bodies, local float4 *tile, uint n, float dt) {
    size_t i = get_global_id(0), lane = get_local_id(0);
    float3 force = 0;
    for (uint base = 0; base < n; base += get_local_size(0)) {
        tile[lane] = (float4)(bodies[base + lane].at.xyz, bodies[base + lane].mass);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < min(n - base, %[2]du); j++)
            force += pull%[1]d(bodies[i].at.xyz, tile[j].xyz, tile[j].w);
    }
    bodies[i].velocity.xyz = clamp(DAMPING%[1]d(bodies[i].velocity.xyz) + force * dt, -10.0f, 10.0f);
    bodies[i].at = mad(bodies[i].velocity, dt, bodies[i].at);
    if (any(isnan(bodies[i].at))) atomic_or(&bodies[i].flags, convert_uint_sat(length(force)));
}
`
	return numbered(unit, lines/strings.Count(unit, "\n"))
}

func benchmarkCompile(b *testing.B, text string, lines int) {
	b.ReportAllocs()
	for b.Loop() {
		compile(b, text)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
}

func BenchmarkCompile(b *testing.B) {
	for _, lines := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint("lines=", lines), func(b *testing.B) { benchmarkCompile(b, typical(lines), lines) })
	}
}

// The time for a line should not grow with their number.
func BenchmarkLinearity(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		for _, lines := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/lines=", lines), func(b *testing.B) { benchmarkCompile(b, flat[name](lines), lines) })
		}
	}
}

func BenchmarkSignatures(b *testing.B) {
	text := typical(500)
	for b.Loop() {
		require.Len(b, clc.Signatures(text, nil, full), 25)
	}
}

// BenchmarkLimits measures how long the costliest refusals take.
func BenchmarkLimits(b *testing.B) {
	for name, text := range map[string]string{
		"expansion": "#define M0\n" + numbered("#define M%[2]d M%[1]d M%[1]d\n", 60) + "M60",
		"tokens":    strings.Repeat(";", source.MaxTokens+1),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _, err := clc.Compile("a.cl", text, nil, full)
				require.ErrorIs(b, err, clc.ErrLimit)
			}
		})
	}
}
