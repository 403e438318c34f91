// What every pass knows about the frame. Mirrors `FrameUniform`.

struct Frame {
    clip_from_world: mat4x4<f32>,
    // An offset is a point less the camera's position. It stays precise far from the origin.
    clip_from_offset: mat4x4<f32>,
    // The camera's position, and the time in w.
    eye: vec4<f32>,
    // The camera's +Z, and 1 in w if it is orthographic.
    back: vec4<f32>,
    // The camera's +X and +Y, with the tangent of half the view's angle in w.
    right: vec4<f32>,
    up: vec4<f32>,
    // The picture's size in pixels, and its reciprocal.
    size: vec4<f32>,
    to_sun: vec3<f32>,
    // Half the diagonal of what an orthographic camera sees.
    half_diagonal: f32,
    sun_color: vec3<f32>,
    exposure: f32,
    sky_intensity: f32,
    sky_last_level: f32,
    pixels_per_point: f32,
    light_words: u32,
    // The view depth at which each cascade ends, and the width of its texels in metres.
    cascade_ends: vec4<f32>,
    cascade_texels: vec4<f32>,
    shadow_resolution: f32,
    shadow_texel: f32,
    shadow_distance: f32,
    last_cascade: u32,
    shadow_from_offset: array<mat3x4<f32>, 4>,
    fog_color: vec3<f32>,
    fog_density: f32,
    // How far the camera is above the fog's height.
    fog_rise: f32,
    fog_falloff: f32,
    decal_words: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A corner of one triangle that covers the picture.
fn covering_corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

// Where a point's three masks start among those of `Cells`, in masks.
fn view_cell(pixel: vec2<f32>, depth: f32) -> vec3<u32> {
    let slice = log2(max(depth, 0.25)) * 3.0 + 6.0;
    return min(vec3<u32>(vec3(pixel * frame.size.zw * 32.0, slice)), vec3(31u)) + vec3(0u, 32u, 64u);
}

// The light from a point as it reaches the camera. `ray` is the way from the camera's plane to it.
fn through_fog(light: vec3<f32>, offset: vec3<f32>, ray: vec3<f32>) -> vec3<f32> {
    if frame.fog_density == 0.0 {
        return light;
    }
    let thinning = max((frame.fog_rise + offset.y - vec2(ray.y, 0.0)) * frame.fog_falloff, vec2(-30.0));
    let ends = exp(-thinning);
    let apart = thinning.y - thinning.x;
    let mean = select((ends.x - ends.y) / apart, ends.x, abs(apart) < 1e-3);
    return mix(frame.fog_color, light, exp(-frame.fog_density * mean * length(ray)));
}
