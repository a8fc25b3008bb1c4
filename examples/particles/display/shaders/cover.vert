#version 330 core

out vec2 at;

// One triangle covers the picture.
void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(2.0 * at - 1.0, 0.0, 1.0);
}
