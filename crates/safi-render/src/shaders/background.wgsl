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

fn sky_light(in: Varyings) -> vec3<f32> {
    let ray = normalize(in.ray);
    let uv = vec2(atan2(ray.x, -ray.z) * 0.15915494 + 0.5, acos(clamp(ray.y, -1.0, 1.0)) * 0.31830989);
    let light = textureSampleLevel(panorama, sky_sampler, uv, 0.0).rgb * frame.sky_intensity;
    return through_fog(light, ray * 1e5, ray * 1e5);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(dither_srgb(tone_map(sky_light(in)), in.clip.xy), 1.0);
}

@fragment
fn fragment_hdr(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(min(sky_light(in), vec3(65000.0)), 1.0);
}
