kernel void saxpy(global float *y, global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}

kernel void nothing(void) {}

// Appends a decimal digit, so that the result tells the order of launches.
kernel void append(global int *number, int digit) { *number = *number * 10 + digit; }

kernel void set(global int *out, int value) { out[get_global_id(0)] = value; }

// Each item reports its global ids, in the order of its place in the range.
kernel void ids(global int4 *out) {
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);
    // Oclgrind takes a vector that is built in place for an uninitialized one.
    global int *lanes = (global int *)&out[(z * get_global_size(1) + y) * get_global_size(0) + x];
    for (int i = 0; i < 4; i++) lanes[i] = i < 3 ? get_global_id(i) : get_work_dim();
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fours(global int *out) {
    out[get_global_id(0)] = get_local_size(0);
}

kernel void reverse(global int *data, local int *scratch) {
    size_t i = get_local_id(0);
    scratch[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = scratch[get_local_size(0) - 1 - i];
}
