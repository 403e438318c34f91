// Lights a surface with its surroundings, the sun and the lamps.

#if LIT | BOUNCE
@group(0) @binding(4) var sky_cube: texture_cube<f32>;
@group(0) @binding(5) var sky_sampler: sampler;
@group(0) @binding(7) var shadow_sampler: sampler_comparison;

fn sky_light(direction: vec3<f32>, roughness: f32) -> vec3<f32> {
    let level = frame.sky_last_level * roughness * (2.0 - roughness);
    return textureSampleLevel(sky_cube, sky_sampler, direction, level).rgb * frame.sky_intensity;
}

// `around` has the bounced light, and in w the share of the sky that is open.
fn ambient_light(direction: vec3<f32>, roughness: f32, around: vec4<f32>) -> vec3<f32> {
    return max(sky_light(direction, roughness) * around.w + around.rgb, vec3(0.0));
}
#endif

#if AMBIENT_OCCLUSION
// At half the size: how open each pixel is, and its depth.
@group(0) @binding(9) var openness_picture: texture_2d<f32>;

// A blend of the four nearest pixels, without those that show another surface.
fn openness_at(pixel: vec2<f32>, depth: f32) -> f32 {
    let size = vec2<f32>(textureDimensions(openness_picture));
    let place = pixel * frame.size.zw * size - 0.5;
    let tolerance = 0.03 * select(depth, frame.half_diagonal, frame.back.w > 0.0);
    var sum = vec2(1e-3);
    for (var corner = 0u; corner < 4u; corner++) {
        let at = floor(place) + vec2(f32(corner & 1u), f32(corner >> 1u));
        let found = textureLoad(openness_picture, vec2<u32>(clamp(at, vec2(0.0), size - 1.0)), 0);
        let nearness = 1.05 - abs(at - place);
        sum += vec2(found.x, 1.0) * (nearness.x * nearness.y / (1.0 + pow2(pow2((found.y - depth) / tolerance))));
    }
    return sum.x / sum.y;
}
#endif

#if LIT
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
    let n_dot_v = clamp(dot(point.normal, to_camera), 1e-3, 1.0);
    let depth = -dot(offset, frame.back.xyz);

#if LAYERS
    let tint = min(pow2((layers.ior - 1.0) / (layers.ior + 1.0)) * layers.specular_color, vec3(1.0));
    var skin = vec4(tint, 1.0) * layers.specular;
#else
    var skin = vec4(0.04, 0.04, 0.04, 1.0);
#endif
    var f0 = mix(skin.rgb, base, metallic);
    let f90 = mix(skin.w, 1.0, metallic);
#if IRIDESCENCE
    f0 = filmed(f0, n_dot_v);
    skin = vec4(filmed(skin.rgb, n_dot_v), skin.w);
#endif
    // Light that bounces more than once is given back, and diffuse takes what a dielectric's
    // skin lets through, so that a white surface neither loses nor makes energy.
    let split = split_sum(roughness, n_dot_v);
    let regained = 1.0 / (split.x + split.y) - 1.0;
    let skin_f0 = max(skin.r, max(skin.g, skin.b));
    let kept_out = (skin_f0 * split.x + skin.w * split.y) * (1.0 + skin_f0 * regained);

    // What the outer layers let through to the base.
    var cover = 1.0;
    var glow = point.emissive * frame.exposure;
#if CLEARCOAT
    cover = 1.0 - coat_reflectance(to_camera);
    glow *= cover;
    layers.sheen_color *= cover;
#endif
#if SHEEN
    let sheen = layers.sheen_color * sheen_albedo(n_dot_v);
    cover -= max(sheen.r, max(sheen.g, sheen.b));
#endif
    let gain = (1.0 + f0 * regained) * cover;
    let specular = max(f0 * split.x + f90 * split.y, vec3(0.0)) * gain;
    var diffuse = base * ((1.0 - metallic) * (1.0 - kept_out) * cover);
#if TRANSMISSION
    glow += diffuse * layers.transmission * transmitted(offset, point.normal, to_camera, roughness);
    diffuse *= 1.0 - layers.transmission;
#endif

    let alpha = roughness * roughness;
    var bent = point.normal;
#if ANISOTROPY
    // A stretched lobe is read from the sky as if the surface were a cylinder along the grooves.
    let grooves = cross(point.normal, grain);
    let round = normalize(to_camera - grooves * dot(to_camera, grooves));
    bent = normalize(mix(round, bent, pow2(pow2(1.0 - layers.anisotropy * (1.0 - roughness)))));
#endif
    let mirror = mix(reflect(-to_camera, bent), point.normal, alpha * alpha);
#if BOUNCE
    let around = probe_light(offset, face_normal, to_camera, point.normal, mirror);
#else
    let around = array(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 0.0, 1.0));
#endif
    var open = point.occlusion;
    var open_to_diffuse = vec3(open);
#if AMBIENT_OCCLUSION
    // What blocks the light is taken to be of the same colour, and to give some of it back.
    let seen = openness_at(pixel, depth);
    open = min(open, seen);
    open_to_diffuse = min(open_to_diffuse, seen / (1.0 - 0.4 * base * (1.0 - seen)));
#endif
    var matte = diffuse;
#if SHEEN
    matte += sheen;
#endif
    var light = glow + matte * open_to_diffuse * ambient_light(point.normal, 1.0, around[0]);

    // The outermost smooth layer mirrors the scene.
    var outer = vec4(mirror, roughness);
    var outer_share = specular;
#if CLEARCOAT
    light += specular * open * ambient_light(mirror, roughness, around[1]);
    outer = vec4(reflect(-to_camera, coat_normal), layers.clearcoat_roughness);
    let coat_split = split_sum(outer.w, clamp(dot(coat_normal, to_camera), 1e-3, 1.0));
    outer_share = vec3(layers.clearcoat * (0.04 * coat_split.x + coat_split.y));
#endif
    var mirrored = ambient_light(outer.xyz, outer.w, around[1]) * open;
#if REFLECTIONS
    let sharpness = 1.0 - smoothstep(0.1, 0.35, outer.w);
    if sharpness > 0.0 {
        mirrored = mix(mirrored, reflection(offset, face_normal, normalize(outer.xyz), outer.w, mirrored), sharpness);
    }
#endif
    light += outer_share * mirrored;

    let r = Reflectance(point.normal, to_camera, n_dot_v, alpha, diffuse, f0, f90, gain);
    if dot(point.normal, frame.to_sun) > 0.0 {
        var sun = frame.sun_color;
#if SHADOWS
        sun *= sun_visibility(offset, face_normal, depth);
#endif
        light += reflected_share(r, frame.to_sun) * sun;
    }
#if LIGHTS
    light += all_lamps(r, offset, face_normal, pixel, depth);
#endif
#if ORTHOGRAPHIC
    return through_fog(light, offset, -to_camera * depth);
#else
    return through_fog(light, offset, offset);
#endif
}
#endif
