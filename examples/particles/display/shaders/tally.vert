#version 330 core

uniform mat4 viewProjection;

layout(location = 0) in vec4 particle;

// The colour's index travels as the depth, so that a point needs no other output.
void main() {
    gl_Position = viewProjection * vec4(particle.xyz, 1.0);
    gl_Position.z = gl_Position.w * (float(int(particle.w) & 7) + 0.5) / 8.0;
}
