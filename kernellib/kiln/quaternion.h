// Quaternions laid out like mgl32.Quat of go-gl/mathgl. Angles are in
// radians, and rotations are right-handed.
#ifndef KILN_QUATERNION_H
#define KILN_QUATERNION_H

#include "kiln/matrix.h"

// kiln_quat takes 16 bytes and is aligned like a float: the scalar part, then the vector part.
typedef struct {
    float w;
    float v[3];
} kiln_quat;

// kiln_quat_new returns the quaternion with these parts.
static inline kiln_quat kiln_quat_new(float scalar, float3 vec) {
    kiln_quat quat = {scalar, {vec.x, vec.y, vec.z}};
    return quat;
}

// kiln_quat_identity returns the rotation that changes nothing.
static inline kiln_quat kiln_quat_identity(void) {
    return kiln_quat_new(1.0f, (float3)(0.0f));
}

// kiln_quat_vector returns the vector part.
static inline float3 kiln_quat_vector(kiln_quat quat) {
    return (float3)(quat.v[0], quat.v[1], quat.v[2]);
}

// kiln_quat_from_axis_angle returns the rotation by angle about a unit axis.
static inline kiln_quat kiln_quat_from_axis_angle(float3 axis, float angle) {
    return kiln_quat_new(cos(0.5f * angle), axis * sin(0.5f * angle));
}

// kiln_quat_add returns the sum.
static inline kiln_quat kiln_quat_add(kiln_quat left, kiln_quat right) {
    return kiln_quat_new(left.w + right.w, kiln_quat_vector(left) + kiln_quat_vector(right));
}

// kiln_quat_scale multiplies every part by factor.
static inline kiln_quat kiln_quat_scale(kiln_quat quat, float factor) {
    return kiln_quat_new(quat.w * factor, kiln_quat_vector(quat) * factor);
}

// kiln_quat_mul returns left times right: the rotation right, and then left.
static inline kiln_quat kiln_quat_mul(kiln_quat left, kiln_quat right) {
    float3 lv = kiln_quat_vector(left), rv = kiln_quat_vector(right);
    return kiln_quat_new(left.w * right.w - dot(lv, rv), left.w * rv + right.w * lv + cross(lv, rv));
}

// kiln_quat_dot returns the dot product of all four parts.
static inline float kiln_quat_dot(kiln_quat left, kiln_quat right) {
    return left.w * right.w + dot(kiln_quat_vector(left), kiln_quat_vector(right));
}

// kiln_quat_length returns the norm, which is 1 for a rotation.
static inline float kiln_quat_length(kiln_quat quat) {
    return length((float4)(kiln_quat_vector(quat), quat.w));
}

// kiln_quat_normalize scales to length 1. As in mathgl, zero gives the identity.
static inline kiln_quat kiln_quat_normalize(kiln_quat quat) {
    float norm = kiln_quat_length(quat);
    if (norm < FLT_MIN) {
        return kiln_quat_identity();
    }
    return kiln_quat_scale(quat, 1.0f / norm);
}

// kiln_quat_conjugate negates the vector part, which reverses a rotation.
static inline kiln_quat kiln_quat_conjugate(kiln_quat quat) {
    return kiln_quat_new(quat.w, -kiln_quat_vector(quat));
}

// kiln_quat_inverse returns the inverse, or zero for zero.
static inline kiln_quat kiln_quat_inverse(kiln_quat quat) {
    return kiln_quat_scale(kiln_quat_conjugate(quat), kiln_private_reciprocal(kiln_quat_dot(quat, quat)));
}

// kiln_quat_rotate rotates vec by a unit quaternion.
static inline float3 kiln_quat_rotate(kiln_quat quat, float3 vec) {
    float3 axis = kiln_quat_vector(quat);
    float3 twice = 2.0f * cross(axis, vec);
    return vec + quat.w * twice + cross(axis, twice);
}

// kiln_quat_slerp turns from one rotation (amount 0) to another (amount 1) at
// a steady rate, the shorter way round.
static inline kiln_quat kiln_quat_slerp(kiln_quat from, kiln_quat to, float amount) {
    from = kiln_quat_normalize(from);
    to = kiln_quat_normalize(to);
    float cosine = kiln_quat_dot(from, to);
    float keep = 1.0f - amount, take = amount;
    if (fabs(cosine) < 0.9995f) { // Closer than this, the chord is as good as the arc.
        float angle = acos(fabs(cosine));
        keep = sin(keep * angle);
        take = sin(take * angle);
    }
    take = cosine < 0.0f ? -take : take;
    return kiln_quat_normalize(kiln_quat_add(kiln_quat_scale(from, keep), kiln_quat_scale(to, take)));
}

// kiln_mat3_from_quat returns the matrix that rotates as a unit quaternion does.
static inline kiln_mat3 kiln_mat3_from_quat(kiln_quat quat) {
    return kiln_mat3_from_columns(kiln_quat_rotate(quat, (float3)(1.0f, 0.0f, 0.0f)),
                                  kiln_quat_rotate(quat, (float3)(0.0f, 1.0f, 0.0f)),
                                  kiln_quat_rotate(quat, (float3)(0.0f, 0.0f, 1.0f)));
}

// kiln_mat4_from_quat returns the matrix that rotates as a unit quaternion does.
static inline kiln_mat4 kiln_mat4_from_quat(kiln_quat quat) {
    return kiln_mat4_from_mat3(kiln_mat3_from_quat(quat), (float3)(0.0f));
}

// kiln_quat_from_mat3 returns a unit quaternion for a rotation matrix.
static inline kiln_quat kiln_quat_from_mat3(kiln_mat3 mat) {
    float3 c0 = kiln_mat3_column(mat, 0), c1 = kiln_mat3_column(mat, 1), c2 = kiln_mat3_column(mat, 2);
    float3 skew = (float3)(c1.z - c2.y, c2.x - c0.z, c0.y - c1.x); // 4 w (x, y, z)
    float3 pairs = (float3)(c1.z + c2.y, c2.x + c0.z, c0.y + c1.x); // 4 (yz, zx, xy)
    float trace = c0.x + c1.y + c2.z;

    // Each case is the answer times one of its parts. A large part keeps the precision.
    kiln_quat scaled;
    if (trace > 0.0f) {
        scaled = kiln_quat_new(1.0f + trace, skew);
    } else if (c0.x > c1.y && c0.x > c2.z) {
        scaled = kiln_quat_new(skew.x, (float3)(1.0f - trace + 2.0f * c0.x, pairs.z, pairs.y));
    } else if (c1.y > c2.z) {
        scaled = kiln_quat_new(skew.y, (float3)(pairs.z, 1.0f - trace + 2.0f * c1.y, pairs.x));
    } else {
        scaled = kiln_quat_new(skew.z, (float3)(pairs.y, pairs.x, 1.0f - trace + 2.0f * c2.z));
    }
    return kiln_quat_normalize(scaled);
}

#endif
