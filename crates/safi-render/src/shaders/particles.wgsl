// Draws the rows that particle_update.wgsl has made. An instance's index is its emitter's.

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(2) @binding(0) var<storage> emitters: array<Emitter>;
@group(2) @binding(1) var<storage> rows: array<Row>;
@group(2) @binding(2) var scene_depth: texture_depth_2d;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) uv: vec2<f32>,
#if SOFT
    @location(2) @interpolate(flat) softness: f32,
#endif
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) nth: u32) -> Varyings {
    let row = rows[index / 2u];
    var across = f32(index & 1u);
    var out: Varyings;
    out.clip = row.clip + vec4(unpack2x16float(row.side) * (2.0 * across - 1.0), 0.0, 0.0);
    out.color = vec4(unpack2x16float(row.color.x), unpack2x16float(row.color.y));
#if BASE_COLOR_MAP
    across /= f32(emitters[nth].frames.x);
#endif
    out.uv = unpack2x16unorm(row.uv) + vec2(across, 0.0);
#if SOFT
    out.softness = max(emitters[nth].softness * emitters[nth].scale, 1e-9);
#endif
    return out;
}

// Metres between the scene and this fragment.
fn gap_behind(clip: vec4<f32>) -> f32 {
    let stored = textureLoad(scene_depth, vec2<u32>(clip.xy), 0);
    if frame.back.w > 0.0 {
        return (clip.z - stored) / length(transpose(frame.clip_from_offset)[2].xyz);
    }
    return (clip.z / max(stored, 1e-12) - 1.0) / clip.w;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    var color = in.color;
#if BASE_COLOR_MAP
    color *= textureSample(image, image_sampler, in.uv);
#else
    let inside = saturate(1.0 - 4.0 * dot(in.uv - 0.5, in.uv - 0.5));
    color.a *= inside * inside;
#endif
#if SOFT
    color.a *= saturate(gap_behind(in.clip) / in.softness);
#endif
    color.a = saturate(color.a);
#if HDR
    return vec4(color.rgb * color.a, color.a);
#else
#if BLEND
    return vec4(tone_map(color.rgb) * color.a, color.a);
#else
    return vec4(tone_map(color.rgb * color.a), color.a);
#endif
#endif
}
