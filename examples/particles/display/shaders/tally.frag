#version 330 core
#extension GL_ARB_shader_image_load_store : require

layout(r32ui) uniform uimage2DArray counts;

void main() {
    imageAtomicAdd(counts, ivec3(gl_FragCoord.xy, 16.0 * gl_FragCoord.z - 8.0), 1u);
}
