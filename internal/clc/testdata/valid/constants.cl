// Each assertion is a constant expression that the front end must fold to true.
#define ASSERT(x) _Static_assert((int)(x), #x)

ASSERT(1 + 2 * 3 == 7 && 7 / -2 == -3 && 7 % -2 == 1 && -7 % 2 == -1);
ASSERT(-1 > 0u && -1L < 0u && -1 > 0ul);
ASSERT(sizeof(2147483647) == 4 && sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof(1L) == 8);
ASSERT(0x80000000 > 0 && 010 == 8 && 0b101 == 5);
ASSERT((char)200 == -56 && (uchar)-1 == 255 && (short)65535 == -1 && (bool)256 == 1 && (bool)0.5f == 1);
ASSERT('a' == 97 && '\n' == 10 && '\377' == -1 && '\x41' == 65 && 'ab' == 0x6162);
ASSERT(-8 >> 1 == -4 && 0x80000000u >> 31 == 1 && 1 << 33 == 2 && 1L << 33 == 0x200000000);
ASSERT(~0u == UINT_MAX && -INT_MAX - 1 == INT_MIN && ULONG_MAX + 1 == 0);
ASSERT((int)2.9f == 2 && (int)-2.9f == -2 && (ulong)1e19 == 10000000000000000000ul);
ASSERT(0.1f + 0.2f == 0.3f && 0.1 + 0.2 != 0.3 && 16777216.0f + 1.0f == 16777216.0f);
ASSERT((float)16777217 == 16777216.0f && (float)0x8000008000000001ul == 0x1.000002p63f);
// A fused multiply-add would leave 2^-46 and 2^-104.
ASSERT(0x1.000002p0f * 0x1.000002p0f - 0x1.000004p0f == 0.0f);
ASSERT(0x1.0000000000001p0 * 0x1.0000000000001p0 - 0x1.0000000000002p0 == 0.0);
ASSERT(INFINITY > FLT_MAX && NAN != NAN && FLT_EPSILON + 1.0f > 1.0f && M_PI_F == (float)M_PI);
ASSERT(M_1_PI == 0x1.45f306dc9c883p-2 && M_2_PI == 0x1.45f306dc9c883p-1 && M_LOG10E == 0x1.bcb7b1526e50ep-2);
ASSERT(M_2_SQRTPI == 0x1.20dd750429b6dp+0 && M_SQRT1_2 == 0x1.6a09e667f3bcdp-1 && M_LN10 == 0x1.26bb1bbb55516p+1);
ASSERT((0 && 1 / 0) == 0 && (1 ? 2 : 3.0f) == 2.0f && sizeof(1 ? 'a' : 1L) == 8 && !0 == 1);
ASSERT(sizeof("ab" "c") == 4 && sizeof(true) == 1 && sizeof(+(char)1) == 4);
ASSERT(vec_step(float3) == 4 && vec_step(int) == 1 && vec_step(char16) == 16);

enum Small { FIRST, SECOND, TENTH = 10, ELEVENTH, BACK = TENTH - 20 };
enum Wide { HUGE = 0x100000000 };
enum __attribute__((packed)) Tiny { LITTLE = 200 };
ASSERT(SECOND == 1 && ELEVENTH == 11 && BACK == -10);
ASSERT(sizeof(enum Small) == 4 && sizeof(enum Wide) == 8 && sizeof(enum Tiny) == 1);

#define OFFSET(T, m) __builtin_offsetof(T, m)
typedef struct { char c; float3 v; short s; } Padded;
typedef struct __attribute__((packed)) { char c; int i; } Packed;
typedef struct { char c; int i __attribute__((aligned(32))); } Raised;
typedef union { char c[5]; int i; } Overlaid;
typedef struct { int a; union { float f; struct { char x, y; }; }; long z; } Anonymous;
#pragma pack(push, 2)
typedef struct { char c; long l; } Squeezed;
#pragma pack(pop)
typedef struct { char c; long l; Padded inner[2]; } Relaxed;
ASSERT(sizeof(Padded) == 48 && OFFSET(Padded, v) == 16 && OFFSET(Padded, s) == 32 && __alignof__(Padded) == 16);
ASSERT(sizeof(Packed) == 5 && OFFSET(Packed, i) == 1);
ASSERT(sizeof(Raised) == 64 && OFFSET(Raised, i) == 32);
ASSERT(sizeof(Overlaid) == 8);
ASSERT(sizeof(Anonymous) == 16 && OFFSET(Anonymous, y) == 5);
ASSERT(sizeof(Squeezed) == 10 && OFFSET(Relaxed, l) == 8 && OFFSET(Relaxed, inner[1].s) == 96);
ASSERT(sizeof(int[3][4]) == 48 && sizeof(int (*)[4]) == 8 && sizeof(int *[4]) == 32);

constant int LENGTH = 3;
constant int sparse[] = {[LENGTH] = 1, 2};
constant Padded elided[] = {1, 2.0f, 3, 4};
ASSERT(sizeof(sparse) == 20 && sizeof(elided) == 96);
