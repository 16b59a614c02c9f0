centroid in vec3 from_eye;
centroid in float openness;
flat in vec3 albedo;
flat in vec3 normal;

out vec4 pixel;

// A slight change of brightness for each voxel, from its position alone.
float jitter(vec3 inside) {
    uvec3 voxel = uvec3(ivec3(inside));
    uint hash = voxel.x * 0x9e3779b1u + voxel.y * 0x85ebca6bu + voxel.z * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    return 0.89 + float(int(hash >> 24)) * (0.22 / 255.0);
}

void main() {
    vec3 position = eye + from_eye;
    float sun = max(dot(normal, key_direction), 0.0) *
                sunlit((to_shadow * vec4(position + normal * shadow_lift, 1.0)).xyz);
    vec3 light = ambient(normal) * (0.25 + 0.75 * openness) +
                 key_colour * (sun * (0.7 + 0.3 * openness));
    vec3 colour = albedo * light * jitter(position - 0.5 * normal);
    pixel = vec4(encode(through_water_or_air(colour, from_eye)), 1.0);
}
