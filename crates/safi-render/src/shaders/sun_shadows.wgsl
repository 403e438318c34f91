// Reads the sun's shadow maps.

#if SHADOWS
@group(0) @binding(6) var shadow_maps: texture_depth_2d_array;

fn shadow_tap(uv: vec2<f32>, cascade: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, cascade, depth);
}

// A tent filter built from bilinear comparisons: 5×5 texels nearby, 3×3 farther off.
fn cascade_light(cascade: u32, offset: vec3<f32>, normal: vec3<f32>) -> f32 {
    let lifted = offset + normal * (1.5 * frame.cascade_texels[cascade]);
    let at = vec4(lifted, 1.0) * frame.shadow_from_offset[cascade];
    let texel = at.xy * frame.shadow_resolution + 0.5;
    let f = fract(texel);
    let origin = texel - f - 0.5;
    if cascade == 0u {
        let w0 = 4.0 - 3.0 * f;
        let w2 = 1.0 + 3.0 * f;
        let p0 = (origin + (3.0 - 2.0 * f) / w0 - 2.0) * frame.shadow_texel;
        let p1 = (origin + (3.0 + f) / 7.0) * frame.shadow_texel;
        let p2 = (origin + f / w2 + 2.0) * frame.shadow_texel;
        let xs = vec3(p0.x, p1.x, p2.x);
        let taps = mat3x3(shadow_row(xs, p0.y, at.z), shadow_row(xs, p1.y, at.z), shadow_row(xs, p2.y, at.z));
        return dot(vec3(w0.x, 7.0, w2.x), taps * vec3(w0.y, 7.0, w2.y)) / 144.0;
    }
    let w0 = 3.0 - 2.0 * f;
    let w1 = 1.0 + 2.0 * f;
    let p0 = (origin + (2.0 - f) / w0 - 1.0) * frame.shadow_texel;
    let p1 = (origin + f / w1 + 1.0) * frame.shadow_texel;
    let top = w0.x * shadow_tap(p0, cascade, at.z) + w1.x * shadow_tap(vec2(p1.x, p0.y), cascade, at.z);
    let bottom = w0.x * shadow_tap(vec2(p0.x, p1.y), cascade, at.z) + w1.x * shadow_tap(p1, cascade, at.z);
    return (w0.y * top + w1.y * bottom) / 16.0;
}

fn shadow_row(xs: vec3<f32>, y: f32, depth: f32) -> vec3<f32> {
    return vec3(
        shadow_tap(vec2(xs.x, y), 0u, depth),
        shadow_tap(vec2(xs.y, y), 0u, depth),
        shadow_tap(vec2(xs.z, y), 0u, depth),
    );
}

fn sun_visibility(offset: vec3<f32>, normal: vec3<f32>, depth: f32) -> f32 {
    if depth >= frame.shadow_distance {
        return 1.0;
    }
    let cascade = u32(dot(step(frame.cascade_ends, vec4(depth)), vec4(1.0)));
    let visibility = cascade_light(cascade, offset, normal);
#if ORTHOGRAPHIC
    // These cascades are equally sharp, so there is no seam to hide.
    return visibility;
#else
    // The last tenth of a cascade fades into the next, or into no shadow.
    let fade = depth / frame.cascade_ends[cascade] * 10.0 - 9.0;
    if fade <= 0.0 {
        return visibility;
    }
    var next = 1.0;
    if cascade < frame.last_cascade {
        next = cascade_light(cascade + 1u, offset, normal);
    }
    return mix(visibility, next, fade);
#endif
}
#endif
