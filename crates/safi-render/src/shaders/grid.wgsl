// The editor's grid: a square on y = 0 that follows the camera.

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) ground: vec2<f32>,
    // From -1 to 1 across the square.
    @location(1) across: vec2<f32>,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let across = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    var centre = frame.eye.xz;
    var reach = 30.0 * abs(frame.eye.y) + 20.0;
    if frame.back.w > 0.0 && abs(frame.back.y) > 1e-3 {
        centre -= frame.back.xz * (frame.eye.y / frame.back.y);
        reach = 8.0 * frame.half_diagonal;
    }
    let ground = centre + across * reach;
    var clip = frame.clip_from_offset * vec4(vec3(ground.x, 0.0, ground.y) - frame.eye.xyz, 1.0);
    // Pulled towards the camera, so that it shows steadily on a floor at y = 0.
    clip.z += select(clip.z * 1e-3, 2e-6, frame.back.w > 0.0);
    return Varyings(clip, ground, across);
}

// How much of this pixel lines `spacing` apart cover, fading out before they would shimmer.
fn lines(ground: vec2<f32>, pixel: vec2<f32>, spacing: f32) -> f32 {
    let distance = abs(fract(ground / spacing + 0.5) - 0.5) * spacing / pixel;
    let coverage = saturate(0.5 + 0.5 * frame.pixels_per_point - distance);
    let sparse = smoothstep(4.0, 40.0, spacing / (max(pixel.x, pixel.y) * frame.pixels_per_point));
    return max(coverage.x, coverage.y) * sparse;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    let dx = dpdx(in.ground);
    let dy = dpdy(in.ground);
    let pixel = max(sqrt(dx * dx + dy * dy), vec2(1e-9));
    // Metre lines, then every tenth of those, and so on as the finer ones fade.
    let decade = max(floor(log2(max(pixel.x, pixel.y) * frame.pixels_per_point * 40.0) * 0.30103), 0.0);
    let spacing = exp2(decade * 3.321928);
    let alpha = max(lines(in.ground, pixel, spacing), lines(in.ground, pixel, spacing * 10.0));
    // Dark enough to show on a grey floor, and light enough to show against black.
    var color = vec4(0.035, 0.035, 0.035, 0.6 * alpha);
    let axes = saturate(0.5 + 0.7 * frame.pixels_per_point - abs(in.ground) / pixel);
    color = mix(color, vec4(0.08, 0.25, 0.9, 0.8), axes.x);
    color = mix(color, vec4(0.85, 0.08, 0.1, 0.8), axes.y);
    let fade = saturate(1.0 - length(in.across));
    return vec4(color.rgb, color.a * fade * fade * fade);
}
