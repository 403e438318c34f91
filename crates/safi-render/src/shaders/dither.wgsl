// Just under one step of 8-bit sRGB of noise, which hides the bands of a slow gradient.
fn dither_srgb(color: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let noise = fract(dot(pixel, vec2(0.75487767, 0.56984029))) - 0.5;
    return color + sqrt(max(color, vec3(0.0))) * (noise * 0.007);
}
