// Reduces the samples of each pixel to one value, for passes to read.

@group(0) @binding(0) var color_samples: texture_multisampled_2d<f32>;
@group(0) @binding(0) var depth_samples: texture_depth_multisampled_2d;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// A sample above 1 counts for less. In a plain mean it would turn the whole pixel white, and
// bright edges would be jagged.
@fragment
fn resolve_light(@builtin(position) clip: vec4<f32>) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    var weights = 0.0;
    for (var index = 0; index < SAMPLES; index++) {
        let light = textureLoad(color_samples, vec2<u32>(clip.xy), index);
        let weight = 1.0 / max(max(light.r, light.g), max(light.b, 1.0));
        sum += light * weight;
        weights += weight;
    }
    return sum / weights;
}

// The nearest sample: a mean would be a depth at which nothing is.
@fragment
fn resolve_depth(@builtin(position) clip: vec4<f32>) -> @builtin(frag_depth) f32 {
    var nearest = 0.0;
    for (var index = 0; index < SAMPLES; index++) {
        nearest = max(nearest, textureLoad(depth_samples, vec2<u32>(clip.xy), index));
    }
    return nearest;
}
