// Twisted stripes, so that the marble can be seen to roll.
fn surface(input: SurfaceInput, base: Surface) -> Surface {
    let point = normalize(input.local_position);
    let swirl = sin(3.0 * atan2(point.z, point.x) + 3.5 * point.y);
    var out = base;
    out.base_color = vec4f(mix(base.base_color.rgb, vec3f(1.0), smoothstep(0.3, 0.42, swirl)), 1.0);
    return out;
}
