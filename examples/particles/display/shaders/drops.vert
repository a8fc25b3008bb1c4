#version 330 core

uniform mat4 viewProjection;
uniform vec4 colours[8];
uniform float sparsity;

layout(location = 0) in vec4 particle;
flat out vec4 colour;

void main() {
    gl_Position = viewProjection * vec4(particle.xyz, 1.0);
    float depth = gl_Position.w;

    // Near drops are larger, and give the same light over more pixels. Mist dims the far ones.
    float size = clamp(3.8 * sqrt(min(sparsity, 16.0)) / depth, 2.0, 16.0);
    vec3 light = colours[int(particle.w) & 7].rgb * 3.82 / (size * size) * clamp(2.3 - 0.38 * depth, 0.4, 1.5);
    float opacity = clamp(0.11 * max(light.r, light.b), 0.002, 0.8);
    gl_PointSize = size;
    colour = vec4(light / opacity, opacity);
}
