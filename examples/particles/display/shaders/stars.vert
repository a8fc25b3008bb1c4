#version 330 core

uniform mat4 viewProjection;
uniform vec4 colours[8];

layout(location = 0) in vec4 particle;
flat out vec4 colour;

void main() {
    gl_Position = viewProjection * vec4(particle.xyz, 1.0);
    colour = colours[int(particle.w) & 7];
}
