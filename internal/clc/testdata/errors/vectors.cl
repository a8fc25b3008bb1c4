kernel void vectors(float4 f, int4 i, uint4 u, uchar4 c, float2 pair, float3 triple) {
    f = i; // error: use convert_float4
    u = (uint4)i; // error: use convert_uint4 or as_uint4
    i = i + u; // error: differ in type
    f = f * 2.0; // error: give literals an f
    i = i * 2.0f; // error: outranks the lanes
    c = c + 1; // error: cast it to 'uchar'
    i = 1 << i; // error: '<<' cannot be applied
    f++; // error: cannot be applied to 'float4'
    float x = f; // error: cannot convert 'float4' to 'float'
    f = (float4)(1, 2, 3); // error: needs 4 lanes, but the literal has 3
    f = (float4)(i.xy, 1, 2); // error: use convert_float2
    x = pair.z; // error: has no component 'z'
    x = triple.w; // error: has no component 'w'
    pair = f.xs1; // error: has no component
    x = f.xxxxx.x; // error: has no component
    x = f[4]; // error: has no lane 4
    f.xx = pair; // error: name a lane twice
    f.xy.xx = pair; // error: name a lane twice
    float *lane = &f.x; // error: address of a vector's lane
    f = c ? f : f; // error: lanes must agree in number and size
}

kernel void builtins(global int *g, constant int *fixed, float4 f, read_only image2d_t in, write_only image2d_t out, sampler_t s) {
    int own;
    f.x = sqrt(2); // error: sqrt\(int\) is ambiguous
    f.x = max(f.x, 0); // error: max\(float, int\) is ambiguous
    f = pow(f, f.xy); // error: no form of 'pow' takes \(float4, float2\)
    f.x = sin(); // error: no form of 'sin'
    g[0] = get_global_id(); // error: takes 1 argument, not 0
    atomic_inc(&own); // error: no form of 'atomic_inc'
    vstore2((int2)(1), 0, fixed); // error: no form of 'vstore2'
    f = convert_float4_sat(f); // error: is not declared
    g[0] = as_int(f); // error: needs 4 bytes, but 'float4' has 16
    f = read_imagef(out, s, (int2)(0)); // error: no form of 'read_imagef'
    write_imagef(in, (int2)(0), f); // error: no form of 'write_imagef'
    in = in; // error: cannot assign
    printf(fixed); // error: must be a string literal
    printf("%d", in); // error: cannot print
}
