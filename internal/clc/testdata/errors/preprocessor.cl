#define // error: needs a macro name
#define 3 x // error: cannot be the name of a macro
#define defined 1 // error: cannot be the name of a macro
#define A(x, x) x // error: duplicate macro parameter 'x'
#define B(x y) x // error: invalid macro parameter list
#define C(..., x) x // error: invalid macro parameter list
#define D(x) #y // error: '#' must be followed by a macro parameter
#define E(x) ## x // error: '##' cannot be at either end
#define ONE 1
#define ONE 1
#define ONE 2 // warning: 'ONE' is redefined
#undef ONE TWO // warning: extra tokens
#frobnicate // error: invalid directive '#frobnicate'
#error it's /* no */ good
// error above: it's
#warning "take care" // warning: take care
#include "absent.h" // error: cannot find the include file "absent.h"
#else // error: #else without #if
#endif // error: #endif without #if
#if // error: expected an integer at the end of #if
#endif
#if 1 / 0 // error: division by zero
#endif
#if 0 && 1 / 0 || (1 ? 0 : 1 % 0)
#error dead
#endif
#if 1.5 // error: expected an integer in #if, found '1.5'
#endif
#if (1 // error: expected '\)'
#endif
#if 1 2 // error: expected an operator
#endif
#if defined // error: expected a macro name
#endif
#if 0
#frobnicate ' "
#else
#else // error: #else after #else
#endif
#line x // error: needs a line number
#pragma OPENCL EXTENSION cl_khr_imaginary : enable // warning: does not have the extension
#pragma OPENCL EXTENSION cl_khr_fp64 // warning: expected '#pragma OPENCL EXTENSION
#pragma pack(3) // warning: is ignored
#pragma unroll 4
#define PAIR(a, b) a ## b
PAIR(1) // error: takes 2 arguments, not 1
PAIR(+, -) // error: pasting '\+' and '-' does not give a valid token
_Pragma(once) // error: _Pragma takes a string literal
#if 1 // error: has no #endif
PAIR(1, // error: is never closed
