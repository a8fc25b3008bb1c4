#version 330 core
out vec4 color;
void main() { color = vec4(0.02, 0.04, 0.08, 1.0); }
