// One triangle that covers the viewport, with texture coordinates.

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Varyings(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
