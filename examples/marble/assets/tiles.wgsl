// A chequered floor with darker sides. uniforms[0] is the solid's size, so that the squares are a
// metre wide and move with it; its w is 1 for a disc.
fn surface(input: SurfaceInput, base: Surface) -> Surface {
    let size = input.uniforms[0].xyz;
    let point = input.local_position * size;
    let corner = abs(point.xz) - size.xz / 2.0;
    let to_rim = select(-max(corner.x, corner.y), size.x / 2.0 - length(point.xz), input.uniforms[0].w > 0.5);

    // Squares fade to their mean where they are smaller than a pixel.
    let wave = sin(point.xz * 3.14159);
    let blur = max(fwidth(point.xz) * 3.14159, vec2f(0.001));
    let square = clamp(wave / blur, vec2f(-1.0), vec2f(1.0)) * (1.0 - smoothstep(vec2f(1.0), vec2f(3.0), blur));
    let chequer = base.base_color.rgb * (0.86 + 0.14 * square.x * square.y);
    let rim = 1.0 - smoothstep(0.0, max(fwidth(to_rim), 0.001), to_rim - 0.14);

    let top = mix(chequer, vec3f(0.95, 0.92, 0.86), rim);
    let side = select(base.base_color.rgb * 0.6, vec3f(0.95, 0.92, 0.86), point.y > size.y / 2.0 - 0.12);
    var out = base;
    out.base_color = vec4f(select(side, top, input.local_position.y > 0.499), 1.0);
    return out;
}
