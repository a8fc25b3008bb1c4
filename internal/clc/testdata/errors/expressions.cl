typedef struct { int a; const int b; } Pair;
constant int table[2] = {1, 2};
Pair make(void) { return (Pair){0}; }

kernel void scalars(global int *g, local int *l, global const int *ro, global half *h, float x) {
    Pair pair = {1, 2};
    int array[2];
    int *p = g; // error: it points to global memory, not private
    g = (global int *)l; // error: it points to local memory, not global
    g = 4; // error: cannot convert 'int' to 'global int\*'
    x = (float)g; // error: cannot convert
    g[0] = g == l; // error: '==' cannot be applied
    g = g + g; // error: '\+' cannot be applied
    g[0] = x % 2; // error: '%' cannot be applied to 'float' and 'int'
    g[0] = ~x; // error: '~' cannot be applied
    g[x] = 1; // error: an index must be an integer
    x[0] = 1; // error: cannot be indexed
    *x = 1; // error: is not a pointer
    ro[0] = 1; // error: it is const
    table[0] = 1; // error: in the constant space
    pair = pair; // error: it is const
    pair.b++; // error: cannot assign to 'pair'
    pair.c = 1; // error: has no member 'c'
    pair->a = 1; // error: use '\.' instead
    (&pair).a = 1; // error: use '->' instead
    make().a = 1; // error: cannot assign to a value
    array = array; // error: cannot assign to an object of type 'int\[2\]'
    g[0] + 1 = 2; // error: cannot assign to a value
    p = &3; // error: cannot take the address
    g[0] = pair + 1; // error: cannot be applied to 'struct Pair' and 'int'
    g[0] = x ? 1 : 2; // error: cannot be a 'float'
    g[0] = g[1] ? pair : 2; // error: cannot choose between
    g[0] = sizeof(struct Unknown); // error: incomplete type
    x = h[0]; // error: use vload_half
    h[0] = x; // error: use vstore_half
}
