#include "kiln/matrix.h"

// A Vertex is the 32 bytes that a renderer draws. Its members are arrays, because
// a float3 would take 16 bytes.
typedef struct {
    float position[3];
    float normal[3];
    float uv[2];
} Vertex;

// An Influence ties a vertex to four bones, with weights that sum to 1.
typedef struct {
    float weight[4];
    uchar bone[4];
} Influence;

// skin moves each vertex from the rest pose by its bones, which must not scale
// unevenly.
kernel void skin(global Vertex *posed, global const Vertex *rest, global const Influence *influences,
                 global const kiln_mat4 *bones) {
    size_t i = get_global_id(0);
    Vertex v = rest[i];
    float3 position = 0, normal = 0;
    for (int j = 0; j < 4; j++) {
        kiln_mat4 bone = bones[influences[i].bone[j]];
        float weight = influences[i].weight[j];
        position += weight * kiln_mat4_transform_point(bone, vload3(0, v.position));
        normal += weight * kiln_mat4_transform_direction(bone, vload3(0, v.normal));
    }
    vstore3(position, 0, v.position);
    vstore3(normalize(normal), 0, v.normal);
    posed[i] = v;
}
