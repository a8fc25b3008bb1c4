#version 330 core
#extension GL_ARB_shader_image_load_store : require

layout(r32ui) uniform uimage2DArray counts;
uniform vec4 colours[8];

out vec4 light;

// Turns a pixel's counts into light, and clears them for the next frame.
void main() {
    uint count[8];
    for (int i = 0; i < 8; i++) {
        count[i] = imageLoad(counts, ivec3(gl_FragCoord.xy, i)).x;
    }
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        sum += float(count[i]) * colours[i];
        imageStore(counts, ivec3(gl_FragCoord.xy, i), uvec4(0u));
    }
    light = min(sum, 65504.0); // the largest half float
}
