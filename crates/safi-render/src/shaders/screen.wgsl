// Rectangles and glyphs.

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) pixels: vec4<f32>,
    @location(1) texels: vec4<f32>,
    @location(2) color: vec4<f32>,
    @location(3) depth: f32,
) -> Varyings {
    let corner = vec2((index & 1u) == 1u, index > 1u);
    let at = select(pixels.xy, pixels.zw, corner) * frame.size.zw * 2.0 - 1.0;
    let uv = select(texels.xy, texels.zw, corner) / vec2<f32>(textureDimensions(atlas));
    return Varyings(vec4(at.x, -at.y, depth, 1.0), uv, color);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    // A negative place in the atlas marks a plain rectangle.
    let coverage = select(textureSample(atlas, atlas_sampler, in.uv).r, 1.0, in.uv.x < -1.0);
    return vec4(in.color.rgb, in.color.a * coverage);
}
