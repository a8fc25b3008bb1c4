// Division, the square root and the conversion from float, for a driver whose own
// must not be used. All round correctly, and none may use any of the three.

// The high word of the double whose sign, exponent field and fraction are a float's.
// If the float is finite, that double is 2^-896 times as large.
static uint high_word(uint bits) { return (int)bits >> 3 & 0x8fffffff; }

double lib_widen(float x) {
    uint bits = x == 0 ? as_uint(x) & 0x80000000 : as_uint(x); // a denormal is zero if the device takes it for that
    return as_double(upsample(high_word(bits) | (isfinite(x) ? 0 : 0x7ff00000), bits << 29)) * 0x1p896;
}

// A normal float as a double, to 21 bits.
static double roughly(float x) { return as_double(upsample(high_word(as_uint(x)) + (896 << 20), 0u)); }

// Whether 2^-n <= |x| < 2^n, from the high word alone.
static int is_moderate(double x, int n) { return ((uint)(bits_of(x) >> 32) << 1) - ((uint)(BIAS - n) << 21) < (uint)n << 22; }

// One correction by the nearest double to 1/y rounds a quotient correctly (Markstein, 1990).
// Newton's steps find that double, but may stop just short if y's fraction is all ones.
static double quotient(double x, double y) {
    double inverse = roughly(native_recip((float)y)), error = fma(-y, inverse, 1);
    inverse = fma(inverse, fma(error, error, error), inverse);
    inverse = fma(inverse, fma(-y, inverse, 1), inverse);
    inverse = from_bits(bits_of(inverse) | ((bits_of(y) | -HIDDEN_BIT) == ULONG_MAX));
    double q = x * inverse;
    return fma(fma(-y, q, x), inverse, q);
}

double lib_divide(double x, double y) {
    if (is_moderate(x, 880) & is_moderate(y, 120)) return quotient(x, y);
    if (!(isfinite(x) & isfinite(y) & (x != 0) & (y != 0)))
        return x * (y == 0 ? copysign((double)INFINITY, y) : isinf(y) ? copysign(0.0, y) : y);

    int x_exponent, y_exponent;
    double a = frexp(fabs(x), &x_exponent), b = frexp(fabs(y), &y_exponent), q = quotient(a, b), rest = fma(-b, q, a);
    int field = (int)(bits_of(q) >> FRACTION_BITS) + x_exponent - y_exponent;
    // A denormal result rounds again. Two more bits say on which side of q the truth lies.
    ulong m = 4 * ((bits_of(q) & (HIDDEN_BIT - 1)) | HIDDEN_BIT) + (long)((rest > 0) - (rest < 0));
    int excess = 2 + clamp(1 - field, 0, 60);
    m = (m + (1ul << (excess - 1)) - 1 + (m >> excess & 1)) >> excess;
    double size = field > 2 * BIAS ? INFINITY : from_bits(((ulong)max(field - 1, 0) << FRACTION_BITS) + m);
    return flip_sign(size, bits_of(x) ^ bits_of(y));
}

// The estimate is within one step of the result. A double is the nearest to the root
// if x lies between its products with its two neighbours (Tuckerman's test).
static double root(double x) {
    double inverse = roughly(rsqrt((float)x)), r = x * inverse, half_inverse = 0.5 * inverse, error = fma(-r, half_inverse, 0.5);
    r = fma(r, error, r);
    r = fma(fma(-r, r, x), fma(half_inverse, error, half_inverse), r);
    double below = from_bits(bits_of(r) - 1), above = from_bits(bits_of(r) + 1);
    return fma(-r, above, x) > 0 ? above : fma(-r, below, x) > 0 ? r : below;
}

double lib_square_root(double x) {
    if (in_range(x, -120, 120)) return root(x);
    if (!((x > 0) & isfinite(x))) return x < 0 ? nan(0ul) : x;

    int exponent;
    double fraction = frexp(x, &exponent);
    return root(exponent & 1 ? 2 * fraction : fraction) * power_of_two(exponent >> 1);
}
