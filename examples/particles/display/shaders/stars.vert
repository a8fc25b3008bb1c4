#version 330 core

uniform mat4 viewProjection;

layout(location = 0) in vec4 particle;
flat out int tint;

void main() {
    gl_Position = viewProjection * vec4(particle.xyz, 1.0);
    tint = int(particle.w) & 7;
}
