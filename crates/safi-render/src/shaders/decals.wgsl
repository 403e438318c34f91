// Paints decals onto a surface, before it is lit.

#if DECALS & !TRANSMISSION
// Mirrors `Decal`.
struct Decal {
    // Into a unit cube round the origin.
    box_from_offset: mat3x4<f32>,
    color: vec4<f32>,
    emissive: vec3<f32>,
    roughness: f32,
    // Its image's corner and width in the atlas. With a width of 0 it is a round spot.
    tile: vec2<f32>,
    tile_size: f32,
    layer: u32,
}

// As in decals.rs.
const DECAL_TILE: f32 = 512.0;
const DECAL_LAST_LEVEL: f32 = 7.0;

@group(0) @binding(10) var decal_atlas: texture_2d<f32>;
@group(0) @binding(16) var<storage> decals: array<Decal>;
@group(0) @binding(17) var<storage> decal_masks: array<u32>;

// `steps` are those from this pixel's point to its two neighbours'.
fn decal_texel(decal: Decal, place: vec2<f32>, steps: mat2x4<f32>) -> vec4<f32> {
    if decal.tile_size == 0.0 {
        return vec4(1.0, 1.0, 1.0, 1.0 - smoothstep(0.25, 0.5, length(place)));
    }
    let spans = vec2(length((steps[0] * decal.box_from_offset).xy), length((steps[1] * decal.box_from_offset).xy));
    // Between the two, which keeps a floor sharp without anisotropic filtering.
    let level = clamp(0.5 * log2(max(spans.x * spans.y, 1e-12) * DECAL_TILE * DECAL_TILE), 0.0, DECAL_LAST_LEVEL);
    let edge = 0.5 - 0.5 * exp2(ceil(level)) / DECAL_TILE;
    let uv = clamp(place * vec2(1.0, -1.0), vec2(-edge), vec2(edge)) + 0.5;
    return textureSampleLevel(decal_atlas, sky_sampler, decal.tile + uv * decal.tile_size, level);
}

fn with_decals(base: Surface, offset: vec3<f32>, face_normal: vec3<f32>, pixel: vec2<f32>) -> Surface {
    let steps = mat2x4(vec4(dpdx(offset), 0.0), vec4(dpdy(offset), 0.0));
    let masks = view_cell(pixel, -dot(offset, frame.back.xyz)) * frame.decal_words;
    var point = base;
    for (var word = 0u; word < frame.decal_words; word++) {
        var bits = decal_masks[masks.x + word] & decal_masks[masks.y + word] & decal_masks[masks.z + word];
        for (; bits != 0u; bits &= bits - 1u) {
            let decal = decals[word * 32u + firstTrailingBit(bits)];
            let place = vec4(offset, 1.0) * decal.box_from_offset;
            if any(abs(place) > vec3(0.5)) || decal.layer != material.render_layer {
                continue;
            }
            // It fades where it would be stretched, and towards the ends of its box.
            let facing = smoothstep(0.1, 0.4, dot(face_normal, normalize(decal.box_from_offset[2].xyz)));
            let texel = decal_texel(decal, place.xy, steps);
            let cover = texel.a * decal.color.a * facing * saturate(5.0 - 10.0 * abs(place.z));
            point.base_color = vec4(mix(point.base_color.rgb, texel.rgb * decal.color.rgb, cover), point.base_color.a);
            point.emissive = mix(point.emissive, texel.rgb * decal.emissive, cover);
            point.roughness = mix(point.roughness, decal.roughness, cover);
            point.metallic *= 1.0 - cover;
        }
    }
    return point;
}
#endif
