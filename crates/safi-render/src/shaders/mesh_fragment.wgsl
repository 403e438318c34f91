// Works out a mesh's surface at one pixel.

#if SURFACE
struct Surface {
    base_color: vec4<f32>,
    metallic: f32,
    roughness: f32,
    normal: vec3<f32>,
    emissive: vec3<f32>,
    occlusion: f32,
}

struct SurfaceInput {
    world_position: vec3<f32>,
    local_position: vec3<f32>,
    to_camera: vec3<f32>,
    uv: vec2<f32>,
    pixel: vec2<f32>,
    time: f32,
    uniforms: array<vec4<f32>, 4>,
}

struct MaterialFactors {
    base_color: vec4<f32>,
    emissive: vec3<f32>,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // For each map, the two rows of its UV transform, with the UV set in the first one's w.
    uv_rows: array<mat2x4<f32>, 9>,
    uniforms: array<vec4<f32>, 4>,
    render_layer: u32,
    layers: LayerFactors,
}

@group(1) @binding(0) var<uniform> material: MaterialFactors;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
#if SPARE_MAPS | CUSTOM
@group(1) @binding(11) var texture_0: texture_2d<f32>;
@group(1) @binding(12) var sampler_0: sampler;
@group(1) @binding(13) var texture_1: texture_2d<f32>;
@group(1) @binding(14) var sampler_1: sampler;
@group(1) @binding(15) var texture_2: texture_2d<f32>;
@group(1) @binding(16) var sampler_2: sampler;
@group(1) @binding(17) var texture_3: texture_2d<f32>;
@group(1) @binding(18) var sampler_3: sampler;
#endif

fn first_uv(in: MeshVaryings) -> vec2<f32> {
#if UV0
    return in.uv0;
#else
    return vec2(0.0);
#endif
}

fn map_uv(in: MeshVaryings, map: u32) -> vec2<f32> {
    var uv = first_uv(in);
#if UV1
    uv = select(uv, in.uv1, material.uv_rows[map][0].w > 0.0);
#endif
#if UV_TRANSFORM
    uv = vec4(uv, 1.0, 0.0) * material.uv_rows[map];
#endif
    return uv;
}

#if COVERAGE
// The share of the pixel that a cut-out covers. Its smaller mipmaps hold that share as alpha.
fn coverage(in: MeshVaryings, alpha: f32, texels_across: f32) -> f32 {
    let factor = material.base_color.a * in.color.a;
    let near = step(material.alpha_cutoff, alpha * factor);
    let far = alpha * step(material.alpha_cutoff, factor);
    return mix(near, select(far, 1.0, material.alpha_cutoff <= 0.0), saturate(texels_across - 1.0));
}

// From 0 to 1, and spread evenly over any few neighbours.
fn threshold(cell: vec2<f32>) -> f32 {
    return fract(dot(cell, vec2(0.7548777, 0.5698403)));
}
#endif

#if COVERAGE & !SHADOW_PASS
struct Covered {
    @location(0) color: vec4<f32>,
    @builtin(sample_mask) samples: u32,
}

var<private> covered_samples: u32;

@fragment
fn fragment_main(in: MeshVaryings, @builtin(front_facing) front: bool) -> Covered {
    let color = shade_pixel(in, front);
    return Covered(color, covered_samples);
}

fn shade_pixel(in: MeshVaryings, front: bool) -> vec4<f32>
#else
@fragment
fn fragment_main(in: MeshVaryings, @builtin(front_facing) front: bool)
#if !SHADOW_PASS
    -> @location(0) vec4<f32>
#endif
#endif
{
#if BACK_THEN_FRONT
    if front == (in.is_back == 1u) {
        discard;
    }
#endif
#if ORTHOGRAPHIC
    let to_camera = frame.back.xyz;
#else
    let to_camera = -normalize(in.offset);
#endif
    var point = Surface(
        material.base_color * in.color,
        material.metallic,
        material.roughness,
        to_camera,
        material.emissive,
        1.0,
    );
#if BASE_COLOR_MAP
    let texel = textureSample(base_color_map, base_color_sampler, map_uv(in, 0u));
    point.base_color *= texel;
#endif
#if METALLIC_ROUGHNESS_MAP
    let packed = textureSample(metallic_roughness_map, metallic_roughness_sampler, map_uv(in, 1u));
    point.roughness *= packed.g;
    point.metallic *= packed.b;
#endif
#if OCCLUSION_MAP
    let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(in, 3u)).r;
    point.occlusion = mix(1.0, occlusion, material.occlusion_strength);
#endif
#if EMISSIVE_MAP
    point.emissive *= textureSample(emissive_map, emissive_sampler, map_uv(in, 4u)).rgb;
#endif

#if NORMALS
    var face_normal = normalize(in.normal);
    point.normal = face_normal;
#if NORMAL_MAP
    let bump = textureSample(normal_map, normal_sampler, map_uv(in, 2u)).xyz * 2.0 - 1.0;
    let bitangent = cross(face_normal, in.tangent.xyz) * in.tangent.w;
    let sideways = (bump.x * in.tangent.xyz + bump.y * bitangent) * material.normal_scale;
    point.normal = normalize(sideways + bump.z * face_normal);
#endif
#if DOUBLE_SIDED
    let side = select(-1.0, 1.0, front);
    face_normal *= side;
    point.normal *= side;
#endif
#else
#if !LINES & !POINTS
    let face_normal = normalize(cross(dpdy(in.offset), dpdx(in.offset)));
    point.normal = face_normal;
#endif
#endif

#if CUSTOM
    let input = SurfaceInput(
        frame.eye.xyz + in.offset, in.local, to_camera, first_uv(in), in.clip.xy, frame.eye.w,
        material.uniforms,
    );
    point = surface(input, point);
    point.normal = normalize(point.normal);
#endif
#if DECALS & !TRANSMISSION
    point = with_decals(point, in.offset, face_normal, in.clip.xy);
#endif
#if COVERAGE
    let place = map_uv(in, 0u) * vec2<f32>(textureDimensions(base_color_map));
    let texels_across = max(max(length(dpdx(place)), length(dpdy(place))), 1.0);
    let share = coverage(in, texel.a, texels_across);
#if SHADOW_PASS
    // The pattern lies on the texture, so that it stands still while the shadow map moves.
    if share <= threshold(floor(place / exp2(floor(log2(texels_across))))) * 0.99 {
        discard;
    }
#else
    let count = u32(share * 4.0 + threshold(in.clip.xy) * 0.99);
    if count == 0u {
        discard;
    }
    // Layers at different depths take different samples, so that they add up.
    let turn = ((bitcast<u32>(in.clip.z) >> 14u) * 2654435769u) >> 30u;
    covered_samples = ((((1u << count) - 1u) * 17u) >> turn) & 15u;
#endif
#endif
#if MASK & !COVERAGE
    if point.base_color.a < material.alpha_cutoff {
        discard;
    }
#endif

#if LAYERS
    read_layers(in, front, point.normal, face_normal);
#endif
#if LIT
    let light = shade_surface(point, in.offset, face_normal, to_camera, in.clip.xy);
#if HDR
    // The limit keeps light finite in a 16-bit float.
    let color = clamp(light, vec3(0.0), vec3(65000.0));
    let lit = 1.0;
#else
    return vec4(tone_map(light), point.base_color.a);
#endif
#endif
#if HDR & !LIT
    let color = saturate(point.base_color.rgb);
    let lit = 0.0;
#endif
#if HDR & BLEND
    // Here the pipeline's blending marks the pixel as lit or unlit.
    return vec4(color, saturate(point.base_color.a));
#endif
#if HDR & !BLEND
    return vec4(color, lit);
#endif
#if !HDR & !LIT
#if OUTLINE_PASS
    return vec4(1.0);
#else
#if !SHADOW_PASS
    return point.base_color;
#endif
#endif
#endif
}
#else
#if OUTLINE_PASS
@fragment
fn fragment_main() -> @location(0) vec4<f32> {
    return vec4(1.0);
}
#endif
#endif
