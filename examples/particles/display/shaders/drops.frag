#version 330 core

flat in vec4 colour;
out vec4 light;

// A drop is a disc with a soft edge.
void main() {
    vec2 offset = 2.0 * gl_PointCoord - 1.0;
    float cover = max(1.0 - dot(offset, offset), 0.0);
    light = vec4(colour.rgb, colour.a * cover * cover);
}
