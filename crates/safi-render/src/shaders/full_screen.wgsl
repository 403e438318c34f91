// Calls a plugin's `effect` for each pixel.

struct EffectInput {
    color: vec4<f32>,
    pixel: vec2<f32>,
    uv: vec2<f32>,
    size: vec2<f32>,
    is_background: bool,
    view_depth: f32,
    world_position: vec3<f32>,
    time: f32,
    uniforms: array<vec4<f32>, 4>,
}

// Mirrors `Settings`.
struct SafiSettings {
    view_from_clip: mat4x4<f32>,
    world_from_view: mat4x4<f32>,
    size_and_time: vec4<f32>,
    uniforms: array<vec4<f32>, 4>,
}

@group(0) @binding(0) var<uniform> safi_settings: SafiSettings;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var picture_sampler: sampler;
@group(0) @binding(3) var depth_buffer: texture_depth_2d;

@vertex
fn safi_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn safi_fragment(@builtin(position) clip: vec4<f32>) -> @location(0) vec4<f32> {
    let size = safi_settings.size_and_time.xy;
    let uv = clip.xy / size;
    let depth = textureLoad(depth_buffer, vec2<u32>(clip.xy), 0);
    // In perspective a depth of 0 is infinitely far, so it is brought just inside.
    let seen = safi_settings.view_from_clip * vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, max(depth, 1e-9), 1.0);
    let in_view = seen.xyz / seen.w;
    return effect(EffectInput(
        textureLoad(picture, vec2<u32>(clip.xy), 0),
        clip.xy,
        uv,
        size,
        depth == 0.0,
        -in_view.z,
        (safi_settings.world_from_view * vec4(in_view, 1.0)).xyz,
        safi_settings.size_and_time.z,
        safi_settings.uniforms,
    ));
}
