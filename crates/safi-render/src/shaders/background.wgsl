// The panorama behind everything.

@group(0) @binding(5) var sky_sampler: sampler;
@group(1) @binding(0) var panorama: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = covering_corner(index);
    let sideways = frame.right.xyz * frame.right.w * corner.x + frame.up.xyz * frame.up.w * corner.y;
    return Varyings(vec4(corner, 0.0, 1.0), sideways - frame.back.xyz);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    let ray = normalize(in.ray);
    let uv = vec2(atan2(ray.x, -ray.z) * 0.15915494 + 0.5, acos(clamp(ray.y, -1.0, 1.0)) * 0.31830989);
    let color = tone_map(textureSampleLevel(panorama, sky_sampler, uv, 0.0).rgb * frame.sky_intensity);
    // Just under one step of 8-bit sRGB of noise hides the bands of a slow gradient.
    let noise = fract(dot(in.clip.xy, vec2(0.75487767, 0.56984029))) - 0.5;
    return vec4(color + sqrt(max(color, vec3(0.0))) * (noise * 0.007), 1.0);
}
