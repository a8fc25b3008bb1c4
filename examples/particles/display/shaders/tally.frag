#version 330 core
#extension GL_ARB_shader_image_load_store : require

layout(r32ui) uniform uimage2DArray counts;

flat in int tint;

void main() {
    imageAtomicAdd(counts, ivec3(gl_FragCoord.xy, tint), 1u);
}
