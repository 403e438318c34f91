// What glTF's material extensions add to a surface.

#if SURFACE
// Mirrors `LayerFactors`.
struct LayerFactors {
    specular_color: vec3<f32>,
    specular: f32,
    // The share of each colour that is lost in a metre, as a power of 2.
    absorption: vec3<f32>,
    thickness: f32,
    sheen_color: vec3<f32>,
    sheen_roughness: f32,
    ior: f32,
    transmission: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    anisotropy_direction: vec2<f32>,
    anisotropy: f32,
    clearcoat_normal_scale: f32,
    iridescence_thickness: vec2<f32>,
    iridescence: f32,
    iridescence_ior: f32,
    // For each `LayerMap`, the spare map that holds it, or `NO_MAP`.
    slots: array<vec4<u32>, 3>,
}
#endif

#if LAYERS
const NO_MAP: u32 = 4u;

// The factors times their maps, at this pixel.
var<private> layers: LayerFactors;
var<private> coat_normal: vec3<f32>;
// The direction in which an anisotropic highlight is stretched.
var<private> grain: vec3<f32>;

fn read_layers(in: MeshVaryings, front: bool, normal: vec3<f32>, face_normal: vec3<f32>) {
    layers = material.layers;
    var bump = vec3(0.0, 0.0, 1.0);
#if SPARE_MAPS
    var texels = array(
        textureSample(texture_0, sampler_0, map_uv(in, 5u)),
        textureSample(texture_1, sampler_1, map_uv(in, 6u)),
        textureSample(texture_2, sampler_2, map_uv(in, 7u)),
        textureSample(texture_3, sampler_3, map_uv(in, 8u)),
        vec4(1.0),
    );
    let slots = material.layers.slots;
    layers.specular *= texels[slots[0].x].a;
    layers.specular_color *= texels[slots[0].y].rgb;
    layers.transmission *= texels[slots[0].z].r;
    layers.thickness *= texels[slots[0].w].g;
    layers.clearcoat *= texels[slots[1].x].r;
    layers.clearcoat_roughness *= texels[slots[1].y].g;
    if slots[1].z != NO_MAP {
        bump = (texels[slots[1].z].xyz * 2.0 - 1.0) * vec3(vec2(layers.clearcoat_normal_scale), 1.0);
    }
    layers.sheen_color *= texels[slots[1].w].rgb;
    layers.sheen_roughness *= texels[slots[2].x].a;
    if slots[2].y != NO_MAP {
        let turn = layers.anisotropy_direction;
        let own = texels[slots[2].y].xy * 2.0 - 1.0;
        layers.anisotropy_direction = vec2(turn.x * own.x - turn.y * own.y, turn.y * own.x + turn.x * own.y);
        layers.anisotropy *= texels[slots[2].y].b;
    }
    layers.iridescence *= texels[slots[2].z].r;
    let film = layers.iridescence_thickness;
    layers.iridescence_thickness.y = mix(film.x, film.y, texels[slots[2].w].g);
#endif
    layers.clearcoat_roughness = clamp(layers.clearcoat_roughness, 0.045, 1.0);
    layers.sheen_roughness = clamp(layers.sheen_roughness, 0.1, 1.0);
#if TRANSMISSION
    layers.thickness *= in.scale;
#endif

#if TANGENTS
    let tangent = in.tangent.xyz * select(-1.0, 1.0, front);
    let bitangent = cross(face_normal, in.tangent.xyz) * in.tangent.w;
#else
    let tangent = normalize(cross(vec3(1e-4, 1.0, 0.0), face_normal));
    let bitangent = cross(face_normal, tangent);
#endif
    coat_normal = normalize(bump.x * tangent + bump.y * bitangent + bump.z * face_normal);
    let along = layers.anisotropy_direction.x * tangent + layers.anisotropy_direction.y * bitangent;
    grain = normalize(along - normal * dot(along, normal) + vec3(1e-6));
}
#endif

#if IRIDESCENCE
// The reflectance of a thin film on a base, as the F0 that gives it at this angle.
fn filmed(f0: vec3<f32>, n_dot_v: f32) -> vec3<f32> {
    let thickness = layers.iridescence_thickness.y;
    let film = mix(1.0, layers.iridescence_ior, smoothstep(0.0, 1.0, thickness));
    let cos_inside = sqrt(saturate(1.0 - (1.0 - n_dot_v * n_dot_v) / (film * film)));
    let root = sqrt(min(f0, vec3(0.999)));
    let base = (1.0 + root) / (1.0 - root);
    let top = schlick(vec3(pow2((film - 1.0) / (film + 1.0))), 1.0, n_dot_v);
    let contrast = (base - film) / (base + film);
    let bottom = schlick(contrast * contrast, 1.0, cos_inside);
    let round_trip = min(top * bottom, vec3(0.999));
    let inner = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);

    // Waves that have made one and two more round trips, at each primary's wavelength.
    let path = 2.0 * film * thickness * cos_inside;
    let phase = 6.2831853 * path / vec3(610.0, 545.0, 450.0) + select(vec3(3.1415927), vec3(0.0), base < vec3(film));
    // A primary is a band of wavelengths, whose fringes cancel in a thick film.
    let blur = pow2(path * 6e-4);
    let fringes = sqrt(round_trip) * cos(phase) * exp(-0.5 * blur) + round_trip * cos(2.0 * phase) * exp(-2.0 * blur);
    let seen = top + inner + 2.0 * (inner - (1.0 - top)) * fringes;
    let grazing = min(pow5(1.0 - n_dot_v), 0.99);
    return mix(f0, saturate((seen - grazing) / (1.0 - grazing)), layers.iridescence);
}
#endif

#if SHEEN
// The share of light that white sheen reflects: a fit to the integral of its lobe.
fn sheen_albedo(n_dot_v: f32) -> f32 {
    let r = layers.sheen_roughness;
    return saturate(exp2(1.0 - 1.92 * r + n_dot_v * (1.09 * n_dot_v - 1.57 - 1.51 / r)));
}
#endif

#if TRANSMISSION
// The opaque scene, blurrier in each level.
@group(0) @binding(10) var backdrop: texture_2d<f32>;

// The light that comes through the surface from behind it.
fn transmitted(offset: vec3<f32>, normal: vec3<f32>, to_camera: vec3<f32>, roughness: f32) -> vec3<f32> {
    let exit = offset + refract(-to_camera, normal, 1.0 / layers.ior) * layers.thickness;
    let clip = frame.clip_from_offset * vec4(exit, 1.0);
    let uv = clip.xy / max(clip.w, 1e-6) * vec2(0.5, -0.5) + 0.5;
    let blur = roughness * saturate(2.0 * layers.ior - 2.0);
    let level = log2(1.0 + 0.12 * frame.size.y * blur * blur);
    let texel = frame.size.zw * exp2(level);
    var light = vec3(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        // Four taps hide the corners of the large texels.
        let at = uv + (vec2(f32(corner & 1u), f32(corner >> 1u)) - 0.5) * (texel - frame.size.zw);
        light += textureSampleLevel(backdrop, sky_sampler, clamp(at, texel, 1.0 - texel), level).rgb;
    }
    return 0.25 * light * exp2(-layers.absorption * layers.thickness);
}
#endif
