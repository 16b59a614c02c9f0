in vec2 texel;
flat in vec4 colour;

uniform sampler2D font;

out vec4 pixel;

void main() {
    pixel = colour * texelFetch(font, ivec2(texel), 0).g;
}
