// 3x3 and 4x4 matrices, column-major and aligned like a float, as mgl32.Mat3
// and mgl32.Mat4 of go-gl/mathgl are. Vectors are columns: a product applies
// its right operand first.
#ifndef KILN_MATRIX_H
#define KILN_MATRIX_H

// kiln_mat3 takes 36 bytes. Row r of column c is m[3 * c + r].
typedef struct {
    float m[9];
} kiln_mat3;

// kiln_mat4 takes 64 bytes. Row r of column c is m[4 * c + r].
typedef struct {
    float m[16];
} kiln_mat4;

// kiln_mat3_from_columns returns the matrix with these columns.
static inline kiln_mat3 kiln_mat3_from_columns(float3 c0, float3 c1, float3 c2) {
    kiln_mat3 mat = {{c0.x, c0.y, c0.z, c1.x, c1.y, c1.z, c2.x, c2.y, c2.z}};
    return mat;
}

// kiln_mat3_identity returns the matrix that changes nothing.
static inline kiln_mat3 kiln_mat3_identity(void) {
    kiln_mat3 mat = {{1.0f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f, 0.0f, 0.0f, 1.0f}};
    return mat;
}

// kiln_mat3_column returns column 0, 1 or 2.
static inline float3 kiln_mat3_column(kiln_mat3 mat, int index) {
    return (float3)(mat.m[3 * index], mat.m[3 * index + 1], mat.m[3 * index + 2]);
}

// kiln_mat3_row returns row 0, 1 or 2.
static inline float3 kiln_mat3_row(kiln_mat3 mat, int index) {
    return (float3)(mat.m[index], mat.m[3 + index], mat.m[6 + index]);
}

// kiln_mat3_transform returns mat times vec.
static inline float3 kiln_mat3_transform(kiln_mat3 mat, float3 vec) {
    return kiln_mat3_column(mat, 0) * vec.x + kiln_mat3_column(mat, 1) * vec.y + kiln_mat3_column(mat, 2) * vec.z;
}

// kiln_mat3_mul returns left times right.
static inline kiln_mat3 kiln_mat3_mul(kiln_mat3 left, kiln_mat3 right) {
    return kiln_mat3_from_columns(kiln_mat3_transform(left, kiln_mat3_column(right, 0)),
                                  kiln_mat3_transform(left, kiln_mat3_column(right, 1)),
                                  kiln_mat3_transform(left, kiln_mat3_column(right, 2)));
}

// kiln_mat3_transpose swaps rows and columns.
static inline kiln_mat3 kiln_mat3_transpose(kiln_mat3 mat) {
    return kiln_mat3_from_columns(kiln_mat3_row(mat, 0), kiln_mat3_row(mat, 1), kiln_mat3_row(mat, 2));
}

// kiln_mat3_determinant returns the determinant.
static inline float kiln_mat3_determinant(kiln_mat3 mat) {
    return dot(kiln_mat3_column(mat, 0), cross(kiln_mat3_column(mat, 1), kiln_mat3_column(mat, 2)));
}

// kiln_private_reciprocal returns 1 / value, or 0 where that could overflow.
static inline float kiln_private_reciprocal(float value) {
    return fabs(value) < FLT_MIN ? 0.0f : 1.0f / value;
}

// kiln_mat3_inverse returns the inverse or, as mathgl does, the zero matrix
// when the determinant is zero.
static inline kiln_mat3 kiln_mat3_inverse(kiln_mat3 mat) {
    float3 r0 = kiln_mat3_row(mat, 0), r1 = kiln_mat3_row(mat, 1), r2 = kiln_mat3_row(mat, 2);
    float scale = kiln_private_reciprocal(kiln_mat3_determinant(mat));
    return kiln_mat3_from_columns(cross(r1, r2) * scale, cross(r2, r0) * scale, cross(r0, r1) * scale);
}

// kiln_mat4_from_columns returns the matrix with these columns.
static inline kiln_mat4 kiln_mat4_from_columns(float4 c0, float4 c1, float4 c2, float4 c3) {
    kiln_mat4 mat = {{c0.x, c0.y, c0.z, c0.w, c1.x, c1.y, c1.z, c1.w, c2.x, c2.y, c2.z, c2.w, c3.x, c3.y, c3.z, c3.w}};
    return mat;
}

// kiln_mat4_from_mat3 returns the matrix that applies mat and then moves by translation.
static inline kiln_mat4 kiln_mat4_from_mat3(kiln_mat3 mat, float3 translation) {
    return kiln_mat4_from_columns((float4)(kiln_mat3_column(mat, 0), 0.0f), (float4)(kiln_mat3_column(mat, 1), 0.0f),
                                  (float4)(kiln_mat3_column(mat, 2), 0.0f), (float4)(translation, 1.0f));
}

// kiln_mat4_identity returns the matrix that changes nothing.
static inline kiln_mat4 kiln_mat4_identity(void) {
    return kiln_mat4_from_mat3(kiln_mat3_identity(), (float3)(0.0f));
}

// kiln_mat4_column returns column 0, 1, 2 or 3.
static inline float4 kiln_mat4_column(kiln_mat4 mat, int index) {
    return (float4)(mat.m[4 * index], mat.m[4 * index + 1], mat.m[4 * index + 2], mat.m[4 * index + 3]);
}

// kiln_mat4_row returns row 0, 1, 2 or 3.
static inline float4 kiln_mat4_row(kiln_mat4 mat, int index) {
    return (float4)(mat.m[index], mat.m[4 + index], mat.m[8 + index], mat.m[12 + index]);
}

// kiln_mat3_from_mat4 returns the upper left 3x3 part.
static inline kiln_mat3 kiln_mat3_from_mat4(kiln_mat4 mat) {
    return kiln_mat3_from_columns(kiln_mat4_column(mat, 0).xyz, kiln_mat4_column(mat, 1).xyz,
                                  kiln_mat4_column(mat, 2).xyz);
}

// kiln_mat4_transform returns mat times vec.
static inline float4 kiln_mat4_transform(kiln_mat4 mat, float4 vec) {
    return kiln_mat4_column(mat, 0) * vec.x + kiln_mat4_column(mat, 1) * vec.y + kiln_mat4_column(mat, 2) * vec.z +
           kiln_mat4_column(mat, 3) * vec.w;
}

// kiln_mat4_transform_point transforms a position and divides by the resulting w.
static inline float3 kiln_mat4_transform_point(kiln_mat4 mat, float3 point) {
    float4 moved = kiln_mat4_transform(mat, (float4)(point, 1.0f));
    return moved.xyz / moved.w;
}

// kiln_mat4_transform_direction transforms a direction, which translation leaves alone.
static inline float3 kiln_mat4_transform_direction(kiln_mat4 mat, float3 direction) {
    return kiln_mat3_transform(kiln_mat3_from_mat4(mat), direction);
}

// kiln_mat4_mul returns left times right.
static inline kiln_mat4 kiln_mat4_mul(kiln_mat4 left, kiln_mat4 right) {
    return kiln_mat4_from_columns(
        kiln_mat4_transform(left, kiln_mat4_column(right, 0)), kiln_mat4_transform(left, kiln_mat4_column(right, 1)),
        kiln_mat4_transform(left, kiln_mat4_column(right, 2)), kiln_mat4_transform(left, kiln_mat4_column(right, 3)));
}

// kiln_mat4_transpose swaps rows and columns.
static inline kiln_mat4 kiln_mat4_transpose(kiln_mat4 mat) {
    return kiln_mat4_from_columns(kiln_mat4_row(mat, 0), kiln_mat4_row(mat, 1), kiln_mat4_row(mat, 2),
                                  kiln_mat4_row(mat, 3));
}

// kiln_private_cross4 returns the vector whose dot product with any v is the
// determinant of the matrix with the rows v, first, second and third.
static inline float4 kiln_private_cross4(float4 first, float4 second, float4 third) {
    float3 spatial = cross(second.xyz, third.xyz);
    float3 mixed = second.xyz * third.w - third.xyz * second.w;
    return (float4)(cross(first.xyz, mixed) + first.w * spatial, -dot(first.xyz, spatial));
}

// kiln_mat4_determinant returns the determinant.
static inline float kiln_mat4_determinant(kiln_mat4 mat) {
    return dot(kiln_mat4_row(mat, 0),
               kiln_private_cross4(kiln_mat4_row(mat, 1), kiln_mat4_row(mat, 2), kiln_mat4_row(mat, 3)));
}

// kiln_mat4_inverse returns the inverse or, as mathgl does, the zero matrix
// when the determinant is zero.
static inline kiln_mat4 kiln_mat4_inverse(kiln_mat4 mat) {
    float4 r0 = kiln_mat4_row(mat, 0), r1 = kiln_mat4_row(mat, 1);
    float4 r2 = kiln_mat4_row(mat, 2), r3 = kiln_mat4_row(mat, 3);
    float scale = kiln_private_reciprocal(kiln_mat4_determinant(mat));
    return kiln_mat4_from_columns(kiln_private_cross4(r1, r2, r3) * scale, kiln_private_cross4(r0, r2, r3) * -scale,
                                  kiln_private_cross4(r3, r0, r1) * scale, kiln_private_cross4(r2, r0, r1) * -scale);
}

#endif
