// Lights a surface with the sky, the sun and the other lights.

#if LIT
struct PunctualLight {
    position: vec3<f32>,
    // 1 / range², or negative for a directional light.
    inverse_range_squared: f32,
    color: vec3<f32>,
    cone_scale: f32,
    to_light: vec3<f32>,
    cone_offset: f32,
}

@group(0) @binding(2) var<storage> punctual_lights: array<PunctualLight>;
// One bit a light, for 32 columns, then 32 rows, then 32 depth slices of the view.
@group(0) @binding(3) var<storage> light_masks: array<u32>;
@group(0) @binding(4) var sky_cube: texture_cube<f32>;
@group(0) @binding(5) var sky_sampler: sampler;
@group(0) @binding(6) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(7) var shadow_sampler: sampler_comparison;

// What does not change from light to light.
struct Reflectance {
    normal: vec3<f32>,
    to_camera: vec3<f32>,
    n_dot_v: f32,
    alpha: f32,
    diffuse: vec3<f32>,
    f0: vec3<f32>,
}

// GGX with an approximate height-correlated Smith term, times π and the cosine.
fn reflected_share(r: Reflectance, to_light: vec3<f32>) -> vec3<f32> {
    let n_dot_l = saturate(dot(r.normal, to_light));
    let half = normalize(to_light + r.to_camera);
    let n_dot_h = saturate(dot(r.normal, half));
    let alpha2 = r.alpha * r.alpha;
    let spread = (1.0 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * alpha2;
    let masking = mix(2.0 * n_dot_l * r.n_dot_v, n_dot_l + r.n_dot_v, r.alpha);
    let grazing = 1.0 - saturate(dot(to_light, half));
    let grazing2 = grazing * grazing;
    let fresnel = mix(r.f0, vec3(1.0), grazing2 * grazing2 * grazing);
    return (r.diffuse + fresnel * (0.5 * alpha2 / (spread * spread * masking))) * n_dot_l;
}

#if SHADOWS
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

#if LIGHTS
fn punctual_light(r: Reflectance, light: PunctualLight, offset: vec3<f32>) -> vec3<f32> {
    var to_light = light.to_light;
    var strength = 1.0;
    if light.inverse_range_squared >= 0.0 {
        let apart = (light.position - frame.eye.xyz) - offset;
        let distance2 = max(dot(apart, apart), 1e-4);
        let reach = distance2 * light.inverse_range_squared;
        to_light = apart * inverseSqrt(distance2);
        let cone = saturate(dot(to_light, light.to_light) * light.cone_scale + light.cone_offset);
        strength = saturate(1.0 - reach * reach) * cone * cone / distance2;
    }
    if strength * dot(to_light, r.normal) <= 0.0 {
        return vec3(0.0);
    }
    return reflected_share(r, to_light) * light.color * strength;
}
#endif

fn shade_surface(
    point: Surface,
    offset: vec3<f32>,
    face_normal: vec3<f32>,
    to_camera: vec3<f32>,
    pixel: vec2<f32>,
) -> vec3<f32> {
    let base = saturate(point.base_color.rgb);
    let metallic = saturate(point.metallic);
    let roughness = clamp(point.roughness, 0.045, 1.0);
    let facing = dot(point.normal, to_camera);
    let n_dot_v = clamp(facing, 1e-3, 1.0);

    // Karis's fit of the split-sum integral: a scale and a bias for F0.
    let fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    let split = vec2(-1.04, 1.04) * edge + fit.zw;
    let f0 = mix(vec3(0.04), base, metallic);
    // Light that bounces more than once is given back, and diffuse takes what a dielectric's
    // coat lets through, so that a white surface neither loses nor makes energy.
    let regained = 1.0 / (split.x + split.y) - 1.0;
    let specular = max(f0 * split.x + split.y, vec3(0.0)) * (1.0 + f0 * regained);
    let coat = (0.04 * split.x + split.y) * (1.0 + 0.04 * regained);
    let diffuse = base * ((1.0 - metallic) * (1.0 - coat));

    let alpha = roughness * roughness;
    let mirror = mix(2.0 * facing * point.normal - to_camera, point.normal, alpha * alpha);
    let level = frame.sky_last_level * roughness * (2.0 - roughness);
    let sky = specular * textureSampleLevel(sky_cube, sky_sampler, mirror, level).rgb
        + diffuse * textureSampleLevel(sky_cube, sky_sampler, point.normal, frame.sky_last_level).rgb;
    var light = sky * (frame.sky_intensity * point.occlusion) + point.emissive * frame.exposure;

    let r = Reflectance(point.normal, to_camera, n_dot_v, alpha, diffuse, f0);
    let depth = -dot(offset, frame.back.xyz);
    if dot(point.normal, frame.to_sun) > 0.0 {
        var sun = frame.sun_color;
#if SHADOWS
        sun *= sun_visibility(offset, face_normal, depth);
#endif
        light += reflected_share(r, frame.to_sun) * sun;
    }

#if LIGHTS
    let slice = log2(max(depth, 0.25)) * 3.0 + 6.0;
    let cell = min(vec3<u32>(vec3(pixel * frame.size.zw * 32.0, slice)), vec3(31u));
    let masks = (cell + vec3(0u, 32u, 64u)) * frame.light_words;
    for (var word = 0u; word < frame.light_words; word++) {
        var bits = light_masks[masks.x + word] & light_masks[masks.y + word] & light_masks[masks.z + word];
        while bits != 0u {
            light += punctual_light(r, punctual_lights[word * 32u + firstTrailingBit(bits)], offset);
            bits &= bits - 1u;
        }
    }
#endif
    return light;
}
#endif
