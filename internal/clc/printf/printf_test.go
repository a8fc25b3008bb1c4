package printf_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc/printf"
)

func signed(bits int, values ...int64) printf.Arg {
	arg := printf.Arg{Type: printf.Type{Kind: printf.Integer, Bits: bits, Lanes: len(values)}, Signed: true}
	for _, v := range values {
		arg.Values = append(arg.Values, uint64(v))
	}
	return arg
}

func double(x float64) printf.Arg {
	return printf.Arg{Type: printf.Type{Kind: printf.Floating, Bits: 64}, Values: []uint64{math.Float64bits(x)}}
}

func text(s string) printf.Arg { return printf.Arg{Type: printf.Type{Kind: printf.String}, Text: s} }

func TestAppend(t *testing.T) {
	float2 := printf.Arg{Type: printf.Type{Kind: printf.Floating, Bits: 32, Lanes: 2}, Values: []uint64{0x3fc00000, 0xc0000000}}
	uchar := printf.Arg{Type: printf.Type{Kind: printf.Integer, Bits: 8}, Values: []uint64{0xfff}}
	for _, c := range []struct {
		format string
		arg    printf.Arg // given to every conversion
		want   string
	}{
		{"100%% %d\n\x00%d", signed(32, 1), "100% 1\n"},
		{"%5d|%-5d|%05d|%+d|% d|%.4d|%06.3i", signed(32, 42), "   42|42   |00042|+42| 42|0042|   042"},
		{"%d %u %x %hhu %hx %05d", signed(32, -2), "-2 4294967294 fffffffe 254 fffe -0002"},
		{"%ld %lu %zu", signed(64, math.MinInt64), "-9223372036854775808 9223372036854775808 9223372036854775808"},
		{"%#x %#X %#o %#06x %c %hhd", signed(32, 0x14a), "0x14a 0X14A 0512 0x014a J 74"},
		{"[%.0d] %#x %#o %#.0o", signed(32, 0), "[] 0 0 0"},
		{"%d", uchar, "255"},
		{"%f %.2f %.0f %#.0f %+08.1f %e %.1E", double(2.5), "2.500000 2.50 2 2. +00002.5 2.500000e+00 2.5E+00"},
		{"%g %#g %.0g %.3g %.8G", double(100000), "100000 100000. 1e+05 1e+05 100000"},
		{"%g %G", double(0.00001234), "1.234e-05 1.234E-05"},
		{"%g %.2g", double(0.0001), "0.0001 0.0001"},
		{"%g", double(999999.5), "1e+06"},
		{"%g %a %f", double(math.Copysign(0, -1)), "-0 -0x0p+0 -0.000000"},
		{"%a %.3A %010a", double(0.75), "0x1.8p-1 0X1.800P-1 0x001.8p-1"},
		{"%f %06F %a", double(math.Inf(-1)), "-inf   -INF -inf"},
		{"%e %+G", double(math.NaN()), "nan +NAN"},
		{"%s|%7s|%-7s|%.2s", text("hello\x00"), "hello|  hello|hello  |he"},
		{"%p", printf.Arg{Type: printf.Type{Kind: printf.Pointer}, Values: []uint64{0xbeef}}, "0xbeef"},
		{"%5.2v2hlf %v2g", float2, " 1.50,-2.00 1.5,-2"},
		{"%#v3hhx %v3hhd %v3x", signed(8, 1, -1, 16), "0x1,0xff,0x10 1,-1,16 1,ff,10"},
	} {
		f, err := printf.Parse(c.format)
		require.NoError(t, err)
		var args []printf.Arg
		for range f.Specs {
			args = append(args, c.arg)
		}
		got, err := f.Append([]byte(">"), args)
		require.NoError(t, err)
		assert.Equal(t, ">"+c.want, string(got), c.format)
	}
}

func TestParseErrors(t *testing.T) {
	for format, want := range map[string]string{
		"50%":                    `conversion "%" is incomplete`,
		"a %n b":                 `conversion "%n" is unknown`,
		"%*d":                    "from an argument",
		"%99999999999999999999d": "above 4096",
		"%v5hld":                 "vector size of 2, 3, 4, 8 or 16",
		"%v2s":                   "neither",
		"%hlf":                   "only for vectors",
		"%v4hhf":                 "only for integers",
	} {
		_, err := printf.Parse(format)
		assert.ErrorContains(t, err, want)
	}
}

func TestCheck(t *testing.T) {
	f, err := printf.Parse("%d %v4f")
	require.NoError(t, err)
	short, long, float4 := signed(16, 0).Type, signed(64, 0).Type, printf.Type{Kind: printf.Floating, Bits: 32, Lanes: 4}
	assert.Equal(t, []printf.Problem{{Arg: 1, Message: `conversion "%v4f" has no argument`}}, f.Check([]printf.Type{short}))
	assert.Equal(t, []printf.Problem{
		{Arg: 0, Message: `conversion "%d" does not match its argument, which is long; use "%ld"`},
		{Arg: 1, Message: `conversion "%v4f" does not match its argument, which is float4; use "%v4hlf"`},
		{Arg: 2, Message: "the format has no conversion for this argument"},
	}, f.Check([]printf.Type{long, float4, short}))

	for _, args := range [][]printf.Arg{{signed(32, 1)}, {double(1), double(1)}} {
		got, err := f.Append([]byte("kept"), args)
		require.Error(t, err)
		assert.Equal(t, "kept", string(got))
	}
}

func FuzzFormat(f *testing.F) {
	f.Add("%-+#012.4v4hlx %s %#.0a%%", uint64(1))
	f.Fuzz(func(t *testing.T, format string, value uint64) {
		parsed, err := printf.Parse(format)
		if err != nil {
			return
		}
		// Every valid conversion prints some kind of argument.
		args := make([]printf.Arg, len(parsed.Specs))
		var types []printf.Type
		for i, s := range parsed.Specs {
			for kind := range printf.Pointer + 1 {
				args[i] = printf.Arg{Type: printf.Type{Kind: kind, Bits: 32, Lanes: s.Lanes}, Values: []uint64{value}}
				if _, err := (&printf.Format{Specs: []printf.Spec{s}}).Append(nil, args[i:]); err == nil {
					break
				}
			}
			types = append(types, args[i].Type)
		}
		_, err = parsed.Append(nil, args)
		require.NoError(t, err, "problems: %v", parsed.Check(types))
	})
}
