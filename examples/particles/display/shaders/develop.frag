#version 330 core

uniform sampler2D light; // alpha is the depth of dust
uniform vec3 sky;
uniform float blur; // a mipmap level

in vec2 at;
out vec4 pixel;

// blurred reads a mipmap at four places, which rounds off its square texels.
vec4 blurred() {
    vec2 reach = vec2(0.6, 0.25) * exp2(blur), unit = 1.0 / vec2(textureSize(light, 0));
    vec2 a = reach * unit, b = vec2(-reach.y, reach.x) * unit;
    return 0.25 * (textureLod(light, at + a, blur) + textureLod(light, at - a, blur) +
                   textureLod(light, at + b, blur) + textureLod(light, at - b, blur));
}

// The dust and the tone curve are those of kernels/canvas.cl.
void main() {
    vec4 soft = blurred();
    vec3 sum = mix(textureLod(light, at, 0.0).rgb, soft.rgb, 0.2 + 0.12 * blur);
    sum = sum * (0.15 + 0.85 * exp(-soft.a * vec3(0.62, 0.95, 1.3))) + sky;

    float brightness = max(sum.r, max(sum.g, sum.b));
    vec3 mapped = mix(sum / (1.0 + brightness), sum / (1.0 + sum), 0.35 + 0.65 * brightness / (4.0 + brightness));
    pixel = vec4(pow(mapped, vec3(0.66)), 1.0);
}
