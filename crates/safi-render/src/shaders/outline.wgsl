// A band around the silhouette of the selection.

@group(1) @binding(0) var silhouette: texture_2d<f32>;
@group(1) @binding(1) var silhouette_sampler: sampler;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(covering_corner(index), 1.0, 1.0);
}

fn covered(pixel: vec2<f32>) -> f32 {
    return textureSampleLevel(silhouette, silhouette_sampler, pixel * frame.size.zw, 0.0).r;
}

@fragment
fn fragment_main(@builtin(position) clip: vec4<f32>) -> @location(0) vec4<f32> {
    let radius = 2.0 * frame.pixels_per_point;
    var near = 0.0;
    for (var tap = 0; tap < 8; tap++) {
        let angle = f32(tap) * 0.78539816;
        near = max(near, covered(clip.xy + radius * vec2(cos(angle), sin(angle))));
    }
    return vec4(1.0, 0.35, 0.02, saturate(near - covered(clip.xy)));
}
