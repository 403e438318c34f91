// From light to what a screen can show.

// The Khronos PBR Neutral curve.
fn tone_map(light: vec3<f32>) -> vec3<f32> {
    let darkest = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (darkest - 6.25 * darkest * darkest);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= 0.76 {
        return color;
    }
    let new_peak = 1.0 - 0.0576 / (peak - 0.52);
    let saturation = 1.0 / (0.15 * (peak - new_peak) + 1.0);
    return mix(vec3(new_peak), color * (new_peak / peak), saturation);
}
