kernel void statements(global int *p) {
    int a = 1 // error: expected ';'
    int b = (a + ; // error: expected an expression, found ';'
    p[0] = a + b;
    p[1] = 3 @ 4; // error: unexpected character "@"
    for (int i = 0; i < ; i++) { p[i] = 0; } // error: expected an expression
    if (a { p[0] = 1; } else { p[0] = 2; } // error: expected '\)'
    float half = 0.5f; // error: 'half' is a keyword
    int local = 1; // error: expected a name, found '='
    float4 v = float4(1, 2, 3, 4); // error: write \(float4\)\(\.\.\.\)
    register int r; // error: does not have the storage class 'register'
    long double wide; // error: do not make a type
    unsigned float odd; // error: do not make a type
    asm("nop"); // error: inline assembly
    p[2] = 09; // error: invalid integer literal
    p[2] = 1f; // error: a float needs a point: 1.0f
    p[2] = 1uu; // error: invalid suffix
    p[2] = 0x1.8f; // error: invalid floating-point literal
    p[2] = 99999999999999999999; // error: does not fit in 64 bits
    p[2] = '\x100'; // error: invalid escape sequence
    p[2] = ''; // error: empty character literal
    p[2] = 1.0h; // error: needs cl_khr_fp16
    done: } // error: a label must be followed by a statement

struct Bits { int a : 3; }; // error: bit-fields
int sum(int n, ...); // error: variadic
struct Open { int a; } int after; // error: is a ';' missing
void outer(void) {
    void inner(void) {} // error: cannot be defined within another
}
kernel void typo(global flaot *p) { // error: unknown type 'flaot'
    p[0] = 1;
    vec3 v = 1; // error: unknown type 'vec3'
    v.x = 2;
}
void unfinished(void) { // error: expected '}' at the end of the source
