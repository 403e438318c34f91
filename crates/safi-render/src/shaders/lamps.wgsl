// Every light but the sun.

#if LIGHTS | BOUNCE
// Mirrors `Lamp`.
struct Lamp {
    position: vec3<f32>,
    // 1 / range², or negative for a directional light.
    inverse_range_squared: f32,
    color: vec3<f32>,
    cone_scale: f32,
    to_light: vec3<f32>,
    cone_offset: f32,
    // From the middle of an area light to two of its edges, and zero for other lights.
    right: vec3<f32>,
    // The first of its six shadow maps.
    shadow_layer: u32,
    up: vec3<f32>,
    shadow_strength: f32,
}

// The direction to a lamp, and the share of its colour that falls on a surface which faces it.
fn incoming(lamp: Lamp, apart: vec3<f32>) -> vec4<f32> {
    if lamp.inverse_range_squared < 0.0 {
        return vec4(lamp.to_light, 1.0);
    }
    let distance2 = max(dot(apart, apart), 1e-4);
    let reach = distance2 * lamp.inverse_range_squared;
    let to_light = apart * inverseSqrt(distance2);
    let cone = saturate(dot(to_light, lamp.to_light) * lamp.cone_scale + lamp.cone_offset);
    let window = saturate(1.0 - reach * reach);
#if AREA_LIGHTS | BOUNCE
    if any(lamp.right != vec3(0.0)) {
        // As a disc of the same area.
        return vec4(to_light, window * cone / (distance2 + 1.2732 * length(cross(lamp.right, lamp.up))));
    }
#endif
    return vec4(to_light, window * cone * cone / distance2);
}
#endif

#if LAMP_SHADOWS
@group(0) @binding(8) var lamp_shadow_maps: texture_depth_2d_array;

// As in lamp_shadows.rs.
const LAMP_MAP_SIZE: f32 = 512.0;
const LAMP_MAP_ZOOM: f32 = 1.0 - 8.0 / LAMP_MAP_SIZE;
const LAMP_NEAR: f32 = 0.01;

fn lamp_visibility(lamp: Lamp, apart: vec3<f32>, normal: vec3<f32>) -> f32 {
    let size = abs(apart);
    let ray = normal * (max(size.x, max(size.y, size.z)) * (4.0 / LAMP_MAP_SIZE)) - apart;
    // The face's two sideways axes, and the one that it looks along.
    var turned = ray.yzx;
    var face = 0u;
    if abs(ray.y) > abs(turned.z) {
        turned = ray.zxy;
        face = 2u;
    }
    if abs(ray.z) > abs(turned.z) {
        turned = ray;
        face = 4u;
    }
    let layer = lamp.shadow_layer + face + u32(turned.z < 0.0);
    let uv = turned.xy / vec2(abs(turned.z), turned.z) * (0.5 * LAMP_MAP_ZOOM) + 0.5;
    var sum = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let at = uv + (vec2(f32(corner & 1u), f32(corner >> 1u)) - 0.5) / LAMP_MAP_SIZE;
        sum += textureSampleCompareLevel(lamp_shadow_maps, shadow_sampler, at, layer, LAMP_NEAR / abs(turned.z));
    }
    return mix(1.0, 0.25 * sum, lamp.shadow_strength);
}
#endif

#if AREA_LIGHTS
// One edge's part in Lambert's formula for the light from a polygon.
fn edge_flux(a: vec3<f32>, b: vec3<f32>) -> vec3<f32> {
    let across = cross(a, b);
    let sine = max(length(across), 1e-9);
    return across * (atan2(sine, dot(a, b)) / sine);
}

fn area_light(r: Reflectance, lamp: Lamp, apart: vec3<f32>) -> vec3<f32> {
    let a = normalize(apart - lamp.right - lamp.up);
    let b = normalize(apart + lamp.right - lamp.up);
    let c = normalize(apart + lamp.right + lamp.up);
    let d = normalize(apart - lamp.right + lamp.up);
    let flux = (edge_flux(a, b) + edge_flux(b, c) + edge_flux(c, d) + edge_flux(d, a)) * 0.15915494;
    let form_factor = length(flux);
    // The horizon cuts it off as it would a sphere that gives the same light.
    let above = max((form_factor * form_factor + dot(flux, r.normal)) / (form_factor + 1.0), 0.0);
    let diffuse = r.diffuse * max(above, dot(flux, r.normal));

    // The highlight comes from the point of the rectangle that is nearest to the mirrored ray.
    let mirror = reflect(-r.to_camera, r.normal);
    let aside = mirror * (dot(apart, lamp.to_light) / max(dot(mirror, lamp.to_light), 1e-3)) - apart;
    let place = vec2(dot(aside, lamp.right) / dot(lamp.right, lamp.right), dot(aside, lamp.up) / dot(lamp.up, lamp.up));
    let nearest = apart + mat2x3(lamp.right, lamp.up) * clamp(place, vec2(-1.0), vec2(1.0));
    let dimming = r.alpha * r.alpha / (r.alpha * r.alpha + 0.25 * form_factor);
    let glossy = glossy_share(r, normalize(nearest)) * (form_factor * dimming);

    let window = saturate(1.0 - pow2(dot(apart, apart) * lamp.inverse_range_squared));
    return (diffuse + glossy) * (window * 0.7853982 / length(cross(lamp.right, lamp.up)));
}
#endif

#if LIGHTS
@group(0) @binding(2) var<storage> lamps: array<Lamp>;
// One bit a light, for 32 columns, then 32 rows, then 32 depth slices of the view.
@group(0) @binding(3) var<storage> lamp_masks: array<u32>;
#endif

#if LIGHTS & LIT
fn lamp_light(r: Reflectance, lamp: Lamp, offset: vec3<f32>, face_normal: vec3<f32>) -> vec3<f32> {
    let apart = (lamp.position - frame.eye.xyz) - offset;
    let arriving = incoming(lamp, apart);
    var share = vec3(0.0);
#if AREA_LIGHTS
    if arriving.w > 0.0 && any(lamp.right != vec3(0.0)) {
        share = area_light(r, lamp, apart);
    } else
#endif
    if arriving.w * dot(arriving.xyz, r.normal) > 0.0 {
        share = reflected_share(r, arriving.xyz) * arriving.w;
    } else {
        return share;
    }
#if LAMP_SHADOWS
    if lamp.shadow_strength > 0.0 {
        share *= lamp_visibility(lamp, apart, face_normal);
    }
#endif
    return share * lamp.color;
}

fn all_lamps(r: Reflectance, offset: vec3<f32>, face_normal: vec3<f32>, pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    let masks = view_cell(pixel, depth) * frame.light_words;
    var light = vec3(0.0);
    for (var word = 0u; word < frame.light_words; word++) {
        var bits = lamp_masks[masks.x + word] & lamp_masks[masks.y + word] & lamp_masks[masks.z + word];
        while bits != 0u {
            light += lamp_light(r, lamps[word * 32u + firstTrailingBit(bits)], offset, face_normal);
            bits &= bits - 1u;
        }
    }
    return light;
}
#endif
