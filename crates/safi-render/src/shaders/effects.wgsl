// A camera's effects on the finished light: exposure, bloom, grading and tone mapping.
// In the light's picture, alpha is the share of a pixel that is lit. The rest is an exact colour.

// Mirrors `EffectsUniform`.
struct Effects {
    tint: vec3<f32>,
    saturation: f32,
    contrast: f32,
    vignette: f32,
    bloom: f32,
    bloom_threshold: f32,
    // The least and the greatest automatic gain, as powers of 2.
    stops: vec2<f32>,
    // The share of the way to the right gain that this frame goes.
    adaptation: f32,
    curve: u32,
}

@group(0) @binding(0) var<uniform> effects: Effects;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var source_sampler: sampler;
@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(4) var<storage> gain_stops: f32;
@group(0) @binding(4) var<storage, read_write> metered_stops: f32;

const LUMINANCE: vec3<f32> = vec3(0.2126, 0.7152, 0.0722);
const MIDDLE_GREY: f32 = 0.18;

fn source_at(uv: vec2<f32>, texels: vec2<f32>) -> vec4<f32> {
    let found = textureSampleLevel(source, source_sampler, uv + texels / vec2<f32>(textureDimensions(source)), 0.0);
    return min(found, vec4(65000.0, 65000.0, 65000.0, 1.0));
}

fn gain() -> f32 {
    return exp2(clamp(gain_stops, effects.stops.x, effects.stops.y));
}

var<workgroup> sums: array<vec2<f32>, 256>;

// Averages the logarithm of the lit pixels' brightness, most of all in the middle of the picture.
@compute @workgroup_size(16, 16)
fn meter(@builtin(local_invocation_id) lane: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    var sum = vec2(0.0);
    for (var nth = 0u; nth < 16u; nth++) {
        let uv = (vec2<f32>(lane.xy * 4u + vec2(nth % 4u, nth / 4u)) + 0.5) / 64.0;
        let pixel = max(source_at(uv, vec2(0.0)), vec4(0.0));
        let needed = log2(MIDDLE_GREY / max(dot(pixel.rgb, LUMINANCE), 1e-9));
        // A black corner must not count as infinitely dark.
        sum += vec2(clamp(needed, effects.stops.x - 2.0, effects.stops.y + 2.0), 1.0) * (pixel.a * (1.0 - distance(uv, vec2(0.5))));
    }
    sums[index] = sum;
    workgroupBarrier();
    if index == 0u {
        for (var other = 1u; other < 256u; other++) {
            sum += sums[other];
        }
        let wanted = clamp(sum.x / max(sum.y, 1e-6), effects.stops.x, effects.stops.y);
        metered_stops = mix(metered_stops, wanted, effects.adaptation);
    }
}

fn corner(nth: u32) -> vec2<f32> {
    return vec2(f32(nth & 1u), f32(nth >> 1u)) * 2.0 - 1.0;
}

@fragment
fn bloom_start(in: Varyings) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    for (var nth = 0u; nth < 4u; nth++) {
        let pixel = max(source_at(in.uv, corner(nth)), vec4(0.0));
        let light = pixel.rgb * (pixel.a * gain());
        let peak = max(max(light.r, light.g), max(light.b, 1e-6));
        // One very bright pixel counts for less, or it would twinkle.
        sum += vec4(light * saturate(1.0 - effects.bloom_threshold / peak), 1.0) / (1.0 + 0.05 * peak);
    }
    return vec4(min(sum.rgb / sum.w, vec3(1000.0)), 1.0);
}

fn blurred(uv: vec2<f32>) -> vec3<f32> {
    var sum = source_at(uv, vec2(0.0)).rgb * 2.0;
    for (var nth = 0u; nth < 4u; nth++) {
        sum += source_at(uv, corner(nth)).rgb;
    }
    return sum / 6.0;
}

@fragment
fn bloom_down(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(blurred(in.uv), 1.0);
}

// Alpha is the share of the glow that spreads farther than the level that it is blended into.
@fragment
fn bloom_up(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(blurred(in.uv), 0.7);
}

fn graded(light: vec3<f32>, uv: vec2<f32>) -> vec3<f32> {
    var color = light * effects.tint * (1.0 - effects.vignette * smoothstep(0.25, 0.75, distance(uv, vec2(0.5))));
    let luminance = max(dot(color, LUMINANCE), 1e-9);
    color = max(mix(vec3(luminance), color, effects.saturation), vec3(0.0));
    color = min(color * pow(luminance / MIDDLE_GREY, effects.contrast - 1.0), vec3(65000.0));
    switch effects.curve {
        // Narkowicz's fit to the ACES curve.
        case 1u: { return saturate(color * (0.9036 * color + 0.018) / (color * (0.8748 * color + 0.354) + 0.14)); }
        case 2u: { return color / (1.0 + color); }
        case 3u: { return saturate(color); }
        default: { return tone_map(color); }
    }
}

@fragment
fn map_tones(in: Varyings) -> @location(0) vec4<f32> {
    let found = textureLoad(source, vec2<u32>(in.clip.xy), 0);
    let pixel = clamp(found, vec4(0.0), vec4(65000.0, 65000.0, 65000.0, 1.0));
    // A partly unlit pixel holds some light too, which must not escape the automatic exposure.
    var exact = saturate(pixel.rgb * pow(gain(), saturate(4.0 * pixel.a)));
    var light = pixel.rgb * gain();
    // A plain background has an alpha just below 0, and takes the glow. Unlit surfaces do not.
    if effects.bloom > 0.0 && found.a != 0.0 {
        let bloom = textureSampleLevel(glow, source_sampler, in.uv, 0.0).rgb * effects.bloom;
        light += bloom;
        exact += (1.0 - exact) * dither_srgb(graded(bloom, in.uv), in.clip.xy);
    }
    return vec4(mix(exact, dither_srgb(graded(light, in.uv), in.clip.xy), pixel.a), 1.0);
}

fn perceived(color: vec4<f32>) -> f32 {
    return sqrt(dot(color.rgb, LUMINANCE));
}

// FXAA, after Lottes: blurs each pixel along the edge that it lies on.
@fragment
fn smooth_edges(in: Varyings) -> @location(0) vec4<f32> {
    let own = textureLoad(source, vec2<u32>(in.clip.xy), 0);
    var corners: vec4<f32>;
    for (var nth = 0u; nth < 4u; nth++) {
        corners[nth] = perceived(source_at(in.uv, corner(nth) * 0.5));
    }
    let least = min(min(min(corners.x, corners.y), min(corners.z, corners.w)), perceived(own));
    let most = max(max(max(corners.x, corners.y), max(corners.z, corners.w)), perceived(own));
    if most - least < max(0.04, 0.125 * most) {
        return own;
    }
    let edge = vec2(corners.z + corners.w - corners.x - corners.y, corners.x + corners.z - corners.y - corners.w);
    let along = clamp(edge / (min(abs(edge.x), abs(edge.y)) + 0.03 * most + 0.008), vec2(-8.0), vec2(8.0));
    let near = 0.5 * (source_at(in.uv, along / 6.0) + source_at(in.uv, -along / 6.0));
    let far = 0.5 * near + 0.25 * (source_at(in.uv, along / 2.0) + source_at(in.uv, -along / 2.0));
    return select(far, near, perceived(far) < least || perceived(far) > most);
}
