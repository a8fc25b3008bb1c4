package difftest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/numeric"
)

// idioms are expressions that a driver's compiler may take for one operation, which
// it then has seldom had to compile. T is their unsigned type, S the signed one, and N its bits.
var idioms = []string{
	"(T)(a + b) < a ? (T)-1 : a + b",
	"a + min(b, (T)~a)",
	"a > b ? a - b : 0",
	"max(a, b) - b",
	"add_sat(a, b)",
	"sub_sat(a, b)",
	"add_sat((S)a, (S)b)",
	"sub_sat((S)a, (S)b)",
	"clamp((long)(int)a + (int)b, (long)INT_MIN, (long)INT_MAX)",
	"clamp((short)a - (short)b, SHRT_MIN, SHRT_MAX)",
	"clamp((char)a + (char)b, CHAR_MIN, CHAR_MAX)",
	"min((uchar)a + (uchar)b, 255)",
	"((T)(a + b) < a) + c",
	"b != 0 && (T)(1u * a * b) / (b | (b == 0)) != a",
	"abs((S)a)",
	"abs_diff(a, b)",
	"(a & 1) * 40",
	"((a ^ b * 3u) & 1) * b",
	"(ulong)(((uint)(a * 3u + b) & 1) * 40) + 512",
	"(a >> (N - 1)) * b",
	"(a + get_global_id(0)) % 2 * 12",
	"((int[2]){5, 9})[a % 2u] + b",
	"(S)a / 16 + (S)b % 16",
	"(a >> 8 & 0xff) | (a & 0xff) << 8",
	"(a >> 8 & 0xff) | (a & 0xff) << 8 | (b & 0xffff0000)",
	"(uint)a >> 24 | ((uint)a >> 8 & 0xff00)",
	"as_ushort(as_uchar2((ushort)a).yx)",
	"as_uint(as_uchar4((uint)a).wzyx)",
	"as_uint(as_uchar4((uint)a).yxwz)",
	"as_ulong(as_uchar8((ulong)a).s76543210)",
	"(a & 1) << 3 | (a & 2) << 1 | (a & 4) >> 1 | (a & 8) >> 3",
	"(a & 1) << 7 | (a & 2) << 5 | (a & 4) << 3 | (a & 8) << 1 | (a & 16) >> 1 | (a & 32) >> 3 | (a & 64) >> 5 | (a & 128) >> 7",
	"rotate(a, b)",
	"rotate(a, (T)3)",
	"a << 5 | b >> (N - 5)",
	"a != 0 && (a & (a - 1)) == 0",
	"popcount((T)((a & -a) - 1))",
	"mul_hi(a, b)",
	"a / 7",
	"a % 10",
	"a / 7 + b % 10",
	"a / (b | 1) + a % (b | 1)",
	"(S)a / 7",
	"(S)a % 10",
	"(uchar)a / 3",
	"(ushort)a % 1000",
	"b == 0 ? 0 : (T)-1 / b < a",
	"(a > b) - (a < b)",
}

// idiomProbes also passes each result through a float, since a store may take it apart.
func idiomProbes(v vec) (probes []probe) {
	if v.n > 1 {
		return nil
	}
	names := strings.NewReplacer("(T)", fmt.Sprintf("(%v)", v), "(S)", fmt.Sprintf("(%v)", v.signed()), "(N ", fmt.Sprintf("(%d ", v.lane.Bits()))
	for _, idiom := range idioms {
		for _, result := range []vec{v, v.with(numeric.Float)} {
			probes = append(probes, probe{names.Replace("r = (T)(" + idiom + ");"), []vec{v, v, v}, []vec{result}, nil})
		}
	}
	return probes
}

// converting returns a probe whose three arguments have one scalar type.
func converting(from, to numeric.Type, code string) probe {
	arg := vec{from, 1}
	return probe{code, []vec{arg, arg, arg}, []vec{{to, 1}}, nil}
}

// openForKiln skips the test unless Kiln compiles for the device, and it has doubles.
func openForKiln(t *testing.T) compute.Context {
	t.Helper()
	driver := openDriver(t)
	if !compiledByKiln(driver) || driver.Device().Info().DoubleConfig == 0 {
		t.Skip("this is for Kiln's compiler, on a device with doubles")
	}
	return driver
}

// Mesa 22 gets these wrong if they are written plainly; min and max are at risk where a driver
// makes comparisons of them. Only the driver knows that a group has 32 items.
func TestIdiomsThatMesaMiscompiles(t *testing.T) {
	tryProbes(t, openForKiln(t), []probe{
		converting(numeric.Int, numeric.Int, "r = (long)a < (long)get_local_size(0);"),
		converting(numeric.Int, numeric.Int, "r = (long)a >= (long)get_local_size(0);"),
		converting(numeric.Int, numeric.Int, "r = (long)a > -(long)get_local_size(0);"),
		converting(numeric.Int, numeric.Int, "r = (long)a <= -(long)get_local_size(0);"),
		converting(numeric.Int, numeric.Int, "r = (long)a < 2147483648;"),
		converting(numeric.Int, numeric.Long, "r = min((long)a, (long)get_local_size(0));"),
		converting(numeric.Int, numeric.Long, "r = max((long)a, -(long)get_local_size(0));"),
		converting(numeric.Int, numeric.Double, "r = fabs(sqrt(a ? -0.0 : 4));"),
		converting(numeric.Int, numeric.Float, "r = fabs(sqrt(a ? -0.0f : 4));"),
	})
}

// NVIDIA's driver 580 gets these or their like wrong if they are written plainly, some only beside a spoiler.
func TestIdiomsThatNvidiaMiscompiles(t *testing.T) {
	driver := openForKiln(t)
	victims := []probe{
		converting(numeric.UShort, numeric.Int, "r = popcount((int)a);"),
		converting(numeric.ULong, numeric.ULong, "r = add_sat(a, b);"),
		converting(numeric.Char, numeric.Long, "r = (char)-a;"),
		converting(numeric.Long, numeric.Int, "r = (long)((ulong)a + a) > 0x7f800000000000;"),
		converting(numeric.Long, numeric.Int, "uchar d = 0 < (short)c; r = (a & 1) && upsample(d, d) ? a : b;"),
		converting(numeric.Int, numeric.Int, "int f = (b == 0 ? 0 : 1) | (a >= b ? 4 : 0); r = f > 0 && (a < b && b == 0);"),
		converting(numeric.Int, numeric.Int, "ushort f = 0, g = 0; if (0 < (short)c) f = 4; if (a << 31) g = 1; f |= g; r = f > 0 || !(a & 1);"),
		converting(numeric.Int, numeric.Int, "r = (((b ? INT_MIN : b) ^ ((short)c >= 1 ? 256 : 0)) == 0 || (b || (int)((uint)c << 16) > 0)) && "+
			"(((float)a >= c ? 0 : 2) | ((short)c >= 1 ? -1 : 1)) != 0 ? a : b;"),
		converting(numeric.Int, numeric.Int, "int word = ((int)((uint)c << 16) > 0 ? 4 : 0) ^ ((short)c <= 0 ? 0 : 1); r = word == 0 && (a & 1 && a << 31);"),
		converting(numeric.Int, numeric.Int, "int one = "+driversOne+", bits = 0; "+
			"for (int n = 0; n <= one; n++) if (n ? !((float)a < c) : max(a, b) != a) bits |= 1u << n; "+
			"r = (bits != 0) != !(a < b || !((float)a < c)) ? a : b;"),
		converting(numeric.Int, numeric.Int, "uint t[8] = {0}; t["+driversOne+"] = (max(a, b) != a ? 1 : 0) | (a >= b ? 255 : 0); "+
			"r = ((uint)c > INT_MAX && !(a >= b)) && t[1] & 259 ? a : b;"),
		converting(numeric.UInt, numeric.UShort, "r = rotate((ushort)a, (ushort)8);"),
		converting(numeric.Int, numeric.ULong, "r = ((ulong)a << 31) + b;"),
		converting(numeric.Int, numeric.Int, "r = max(max(a, b), (int)-(uint)c);"),
		converting(numeric.Int, numeric.Int, "r = min(min(a, b), (int)(0 - (uint)c));"),
		converting(numeric.Int, numeric.Float, "r = (a ? -0.0f : -1) * b;"),
		converting(numeric.Int, numeric.Float, "r = -(float)((float)a < b);"),
		converting(numeric.Int, numeric.Float, "r = fabs(a < b ? fabs((float)a) : -0.0f);"),
		converting(numeric.Int, numeric.Int, "float zero = 0, nan = zero / zero; r = nan == nan ? a : b;"),
		converting(numeric.Int, numeric.Int, "float zero = 0, nan = zero / zero; r = nan >= nan ? a : b;"),
		converting(numeric.Int, numeric.Int, "double zero = 0, nan = zero / zero; r = nan == nan ? a : b;"),
	}
	for _, spoiler := range []probe{
		converting(numeric.ULong, numeric.ULong, "r = a / (b | 1);"),
		converting(numeric.Float, numeric.Long, "r = convert_long_sat(a);"),
		converting(numeric.Float, numeric.Double, "r = a;"),
		converting(numeric.Double, numeric.Double, "r = a / b;"),
		converting(numeric.Double, numeric.Double, "r = sqrt(a);"),
	} {
		t.Run(spoiler.String(), func(t *testing.T) { tryProbes(t, driver, append([]probe{spoiler}, victims...)) })
	}
}
