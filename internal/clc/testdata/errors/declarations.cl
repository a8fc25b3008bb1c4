int counter; // error: must be declared 'constant'
global int shared = 1; // error: must be declared 'constant'
constant int blank; // error: needs an initialiser
constant float root = sqrt(2.0f); // error: must be a constant
constant int twice = 1;
constant int twice = 2; // error: 'twice' is already declared
typedef int Count;
typedef int Count;
typedef float Count; // error: 'Count' is already declared
typedef float uint; // error: is the name of a built-in type
struct S { int a; int a; }; // error: duplicate member 'a'
struct S { int b; }; // error: is already defined
struct U;
union U u(void); // error: was declared as 'struct'
struct Loop { struct Loop inner; }; // error: incomplete type 'struct Loop'
struct Spaced { global int a; }; // error: cannot have an address space
struct Holder { image2d_t image; }; // error: a member cannot have the type
struct Bent { int a; } __attribute__((aligned(3))); // error: power of two
constant int negative[-1] = {0}; // error: cannot be negative
constant int two[2] = {1, 2, 3}; // warning: too many initialisers
constant int far[2] = {[2] = 1}; // error: has no element 2
constant struct S named = {.z = 1}; // error: has no member 'z'
constant char word[2] = "long"; // warning: the string is too long
constant float4 few = {1, 2}; // error: needs 4 lanes, but the literal has 2
constant int bare[2] = 1; // error: must be a list in braces
enum E { A = 1.5f }; // error: must be an integer constant
_Static_assert(sizeof(int) == 2, "no"); // error: static assertion failed: no
void (*callback)(void); // error: pointers to functions

void helper(int n) {
    static int calls; // error: cannot be 'static'
    local int tile[4]; // error: outermost block of a kernel
    constant int fixed = 1; // error: outermost block of a kernel
    global int own; // error: cannot be in the global space
    int variable[n]; // error: must be an integer constant
    half h; // error: cannot have the type 'half'
    half4 h4; // error: needs cl_khr_fp16
    void nothing; // error: cannot have the type 'void'
    image2d_t image; // error: cannot be an image
    int n; // error: 'n' is already declared
    int unknown[]; // error: incomplete type
    global local int *both; // error: two address spaces
    restrict int *early; // error: 'restrict' needs a pointer type
}

kernel void spaces(void) {
    local int set = 1; // error: cannot have an initialiser
    { local int nested; } // error: outermost block of a kernel
    local event_t e; // error: must be private
}
