// Segments in the world, widened on the screen.

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) color: vec4<f32>,
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    // The width in pixels is in start.w.
    @location(0) start: vec4<f32>,
    @location(1) end: vec4<f32>,
    @location(2) color: vec4<f32>,
) -> Varyings {
    var a = frame.clip_from_offset * vec4(start.xyz - frame.eye.xyz, 1.0);
    var b = frame.clip_from_offset * vec4(end.xyz - frame.eye.xyz, 1.0);
    // An end behind the camera has no place on the screen, so cut at the near plane first.
    let inside = vec2(a.w - a.z, b.w - b.z);
    if inside.x < 0.0 && inside.y < 0.0 {
        return Varyings(vec4(0.0, 0.0, -1.0, 1.0), color);
    }
    let cut = mix(a, b, inside.x / (inside.x - inside.y));
    a = select(a, cut, inside.x < 0.0);
    b = select(b, cut, inside.y < 0.0);

    let along = normalize((b.xy / b.w - a.xy / a.w) * frame.size.xy + vec2(1e-6, 0.0));
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let offset = (along * corner.x + vec2(-along.y, along.x) * corner.y) * start.w * frame.size.zw;
    let clip = select(a, b, corner.x > 0.0);
    // A line that lies on a surface shows in front of it.
    let lift = select(clip.z * 2e-3, 4e-6, frame.back.w > 0.0);
    return Varyings(vec4(clip.xy + offset * clip.w, clip.z + lift, clip.w), color);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    return saturate(in.color);
}
