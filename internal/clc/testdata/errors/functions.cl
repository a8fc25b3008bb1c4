typedef struct { int n; bool flag; } Flagged;
typedef struct { global int *p; } Pointing;
kernel int valued(void) { return 1; } // error: a kernel must return void
static kernel void hidden(void) {} // error: cannot be static
kernel void a(int *p) {} // error: must point to global, constant or local
kernel void b(global int *global *p) {} // error: pointer to a pointer
kernel void c(size_t n) {} // error: cannot have the type 'size_t'
kernel void d(bool flag) {} // error: cannot have the type 'bool'
kernel void e(Flagged f) {} // error: which holds a 'bool'
kernel void f(Pointing p) {} // error: which holds a 'global int\*'
kernel void g(event_t event) {} // error: cannot have the type 'event_t'
kernel void h(global int n) {} // error: is a '\*' missing
kernel void i(read_write image2d_t image) {} // error: need OpenCL C 2.0
kernel void j(write_only int n) {} // error: applies only to images
kernel void k(global image2d_t *images) {} // error: no pointers to 'image2d_t'
kernel void l(int x, int x) {} // error: 'x' is already declared
__attribute__((reqd_work_group_size(0, 1, 1))) kernel void m(void) {} // error: must be positive
__attribute__((reqd_work_group_size(8))) kernel void n(void) {} // error: takes 3 arguments
__attribute__((reqd_work_group_size(8, 1, 1))) void o(void) {} // error: applies only to kernels
__attribute__((sparkly)) void p(void) {} // warning: 'sparkly' is ignored
int main(void) { return 0; } // error: cannot be called 'main'

int once(int x);
float once(int x); // error: was declared with other types
void again(void) {}
void again(void) {} // error: is already defined

int odd(int x);
int even(int x) { return x ? odd(x - 1) : 1; }
int odd(int x) { return x ? even(x - 1) : 0; } // error: recursive

void absent(void);
void middle(void) { absent(); } // error: 'absent' is declared but never defined
extern constant int elsewhere;
kernel void calls(global int *out) {
    middle();
    out[0] = elsewhere; // error: 'elsewhere' is declared but never defined
    even(); // error: takes 1 argument, not 0
    even(out); // error: cannot convert 'global int\*' to 'int'
    nowhere(1); // error: the function 'nowhere' is not declared
    out(1); // error: 'out' is not a function
    out[0] = even; // error: can only be called
    return 1; // error: cannot return a value
}
int silent(void) { return; } // error: must return a value
private int in_a_space(void) { return 1; } // error: result cannot have an address space
