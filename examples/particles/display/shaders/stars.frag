#version 330 core

uniform vec4 colours[8];

flat in int tint;
out vec4 light;

void main() {
    light = colours[tint];
}
