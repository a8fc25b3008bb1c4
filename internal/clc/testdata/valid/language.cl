// Corners of the language that drivers accept without a word.
typedef unsigned int uint;
typedef float real4 __attribute__((ext_vector_type(4)));
typedef struct Node Node;
struct Node { global Node *next; float weights[2][2]; };
typedef global const float *Input;
enum { TILE = 4 };

extern constant float halves[];
constant float halves[] = {0.5f, 1.5f};
constant float *constant second = &halves[1];
constant char format[] = "%d %v4hlf %s\n";
const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

int later(int);
void declared_only(void);
static inline void unreachable(void) { declared_only(); }
float __attribute__((overloadable)) twice(float x) { return 2 * x; }
int2 __attribute__((overloadable)) twice(int2 x) { return 2 * x; }
float sum(const float row[static 2]) { return row[0] + 1[row]; }
Node pass(Node n) { return n; }
void nothing(void) { return (void)0; }
int later(int x) { return x; }

kernel void inner(global int *out) { out[0] = 1; }

__attribute__((vec_type_hint(float4))) __attribute__((work_group_size_hint(8, 1, 1)))
kernel void outer(global int *restrict out, Input in, global Node *nodes, image2d_t image, global half *h) {
    local float tile[TILE][TILE + 1];
    constant int primes[] = {2, 3, 5};
    const int count = 2;
    int sized[count * 2] = {0}, *p = sized, (*whole)[4] = &sized;
    { float uint = 1, Node = uint * 2; out[0] = Node; }

    real4 v = (real4)(in[0], (float2)(1, 2), 3).wzyx;
    float8 wide = {v, v.lo, 1, 2};
    v.hi.x += wide.s7 + wide.odd.even.y + v[out[0]];
    v = isnan(v) ? 0.0f : v;
    v = out[0] ? v : 1;
    int4 mask = (v > 0 && v < 1) << (uchar4)(1);
    mask++;
    v = clamp(mix(v, v, 0.5), 0, 1) + fmax(v, 0) + ldexp(v, 2) + step(0.5f, v) + pow(v, 2);
    v += read_imagef(image, nearest, (int2)(0)) + vload_half4(0, h) + shuffle(wide, as_uint4(mask));

    Node n = {.weights[1] = {1, 2}, .next = nodes};
    n = (Node){0};
    out[1] = pass(n).weights[0][1] + sum((float[]){1, 2}) + twice(1.0f) + twice(mask.xy).x + *second;
    out[2] = ({ int t = later(primes[1]); t * t; });
    out[3] = nodes->next == NULL || !nodes || (p + 1) - *whole;
    atomic_add(out, 1u);
    atom_inc((global ulong *)out);

    event_t e = async_work_group_copy(tile[0], in, TILE, 0);
    wait_group_events(1, &e);
    const cl_mem_fence_flags fence = CLK_LOCAL_MEM_FENCE;
    barrier(fence);
    printf(format, 1, v, __func__);
    inner(out);

#pragma unroll
    for (int i = 0, j = 3; i < j; i++, j--) {
        switch (i) {
        case 0 ... 2: continue;
            do { default: goto done; } while (0);
        }
    }
done:;
}
