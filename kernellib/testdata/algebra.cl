#include "kiln/quaternion.h"

// The odd floats put every member off any alignment above a float's.
typedef struct {
    float angle;
    kiln_mat3 a3, b3;
    kiln_mat4 a4, b4;
    kiln_quat p, q;
    float v[3];
    float amount;
} Input;

typedef struct {
    float det3;
    kiln_mat3 identity3, mul3, transpose3, inverse3, upper, rotation3;
    kiln_mat4 identity4, mul4, transpose4, inverse4, affine, rotation4;
    kiln_quat identity, sum, product, conjugate, inverse, unit, turn, slerp, from_matrix;
    float transform3[3], transform4[4], point[3], direction[3], rotated[3];
    float det4, dot, length;
} Output;

kernel void algebra(global Output *outputs, global const Input *inputs) {
    Input in = inputs[get_global_id(0)];
    global Output *out = &outputs[get_global_id(0)];
    float3 v = vload3(0, in.v);
    kiln_quat unit = kiln_quat_normalize(in.p);

    out->identity3 = kiln_mat3_identity();
    out->mul3 = kiln_mat3_mul(in.a3, in.b3);
    out->transpose3 = kiln_mat3_transpose(in.a3);
    out->det3 = kiln_mat3_determinant(in.a3);
    out->inverse3 = kiln_mat3_inverse(in.a3);
    out->upper = kiln_mat3_from_mat4(in.a4);
    vstore3(kiln_mat3_transform(in.a3, v), 0, out->transform3);

    out->identity4 = kiln_mat4_identity();
    out->mul4 = kiln_mat4_mul(in.a4, in.b4);
    out->transpose4 = kiln_mat4_transpose(in.a4);
    out->det4 = kiln_mat4_determinant(in.a4);
    out->inverse4 = kiln_mat4_inverse(in.a4);
    out->affine = kiln_mat4_from_mat3(in.a3, v);
    vstore4(kiln_mat4_transform(in.a4, (float4)(v, in.amount)), 0, out->transform4);
    vstore3(kiln_mat4_transform_point(in.b4, v), 0, out->point);
    vstore3(kiln_mat4_transform_direction(in.a4, v), 0, out->direction);

    out->identity = kiln_quat_identity();
    out->sum = kiln_quat_add(in.p, kiln_quat_scale(in.q, in.amount));
    out->product = kiln_quat_mul(in.p, in.q);
    out->conjugate = kiln_quat_conjugate(in.p);
    out->inverse = kiln_quat_inverse(in.q);
    out->unit = unit;
    out->dot = kiln_quat_dot(in.p, in.q);
    out->length = kiln_quat_length(in.p);
    out->turn = kiln_quat_from_axis_angle(normalize(v), in.angle);
    out->slerp = kiln_quat_slerp(in.p, in.q, in.amount);
    out->rotation3 = kiln_mat3_from_quat(unit);
    out->rotation4 = kiln_mat4_from_quat(unit);
    out->from_matrix = kiln_quat_from_mat3(kiln_mat3_from_quat(unit));
    vstore3(kiln_quat_rotate(unit, v), 0, out->rotated);
}

kernel void mat3_products(global kiln_mat3 *out, global const kiln_mat3 *left, kiln_mat3 right) {
    out[get_global_id(0)] = kiln_mat3_mul(left[get_global_id(0)], right);
}

kernel void mat4_products(global kiln_mat4 *out, global const kiln_mat4 *left, kiln_mat4 right) {
    out[get_global_id(0)] = kiln_mat4_mul(left[get_global_id(0)], right);
}

kernel void quat_products(global kiln_quat *out, global const kiln_quat *left, kiln_quat right) {
    out[get_global_id(0)] = kiln_quat_mul(left[get_global_id(0)], right);
}

kernel void echo(global Input *out, Input in) {
    *out = in;
}
