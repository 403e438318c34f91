// Copies a texture over the target: the next mipmap level, or the picture in another form.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    return textureSampleLevel(source, source_sampler, in.uv, 0.0);
}

@fragment
fn resize(in: Varyings) -> @location(0) vec4<f32> {
    return textureSample(source, source_sampler, in.uv);
}

// The source's pixel under this one, wherever the viewport is in the target.
fn source_pixel(in: Varyings) -> vec4<f32> {
    return textureLoad(source, vec2<u32>(in.uv * vec2<f32>(textureDimensions(source))), 0);
}

@fragment
fn copy_opaque(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(source_pixel(in).rgb, 1.0);
}

@fragment
fn encode_srgb(in: Varyings) -> @location(0) vec4<f32> {
    let linear = source_pixel(in).rgb;
    let curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curve, linear * 12.92, linear <= vec3(0.0031308)), 1.0);
}
