// Each uniform is one guard: its position, and how far it sees.
fn effect(input: EffectInput) -> vec4f {
    if input.is_background {
        return input.color;
    }
    var glow: f32 = 0.0;
    for (var guard: u32 = 0u; guard < 4u; guard++) {
        let sight: vec4f = input.uniforms[guard];
        let reach: f32 = distance(input.world_position.xz, sight.xz);
        if reach < sight.w {
            glow += 0.15 + 0.85 * smoothstep(sight.w - 0.3, sight.w, reach);
        }
    }
    return vec4f(input.color.rgb + vec3f(2.0, 0.25, 0.05) * glow, input.color.a);
}
