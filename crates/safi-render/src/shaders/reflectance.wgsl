// How a surface reflects the light from one direction. Each result is times π.

#if LIT
// What does not change from light to light.
struct Reflectance {
    normal: vec3<f32>,
    to_camera: vec3<f32>,
    n_dot_v: f32,
    alpha: f32,
    diffuse: vec3<f32>,
    f0: vec3<f32>,
    f90: f32,
    // Multiplies the base's highlights.
    gain: vec3<f32>,
}

fn pow2(x: f32) -> f32 {
    return x * x;
}

fn pow5(x: f32) -> f32 {
    return pow2(x * x) * x;
}

fn schlick(f0: vec3<f32>, f90: f32, cosine: f32) -> vec3<f32> {
    return mix(f0, vec3(f90), pow5(1.0 - saturate(cosine)));
}

// Karis's fit of the split-sum integral: the factors of F0 and of F90.
fn split_sum(roughness: f32, n_dot_v: f32) -> vec2<f32> {
    let fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    return vec2(-1.04, 1.04) * edge + fit.zw;
}

// GGX with an approximate height-correlated Smith term, times the cosine.
fn ggx(normal: vec3<f32>, alpha: f32, n_dot_v: f32, to_light: vec3<f32>, half: vec3<f32>) -> f32 {
    let n_dot_l = saturate(dot(normal, to_light));
    let n_dot_h2 = pow2(saturate(dot(normal, half)));
    let spread = (1.0 - n_dot_h2) + n_dot_h2 * alpha * alpha;
    let masking = mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
    return 0.5 * alpha * alpha / (spread * spread * masking) * n_dot_l;
}

#if ANISOTROPY
fn stretched_ggx(r: Reflectance, to_light: vec3<f32>, half: vec3<f32>) -> f32 {
    let axes = mat3x3(grain, cross(r.normal, grain), r.normal);
    let widths = vec3(mix(r.alpha, 1.0, pow2(layers.anisotropy)), r.alpha, 1.0);
    let slope = (half * axes) / widths;
    let n_dot_l = saturate(dot(r.normal, to_light));
    let masking = n_dot_l * length((r.to_camera * axes) * widths) + r.n_dot_v * length((to_light * axes) * widths);
    return 0.5 * n_dot_l / (widths.x * widths.y * pow2(dot(slope, slope)) * masking);
}
#endif

// All but the diffuse part, times the cosine.
fn glossy_share(r: Reflectance, to_light: vec3<f32>) -> vec3<f32> {
    let half = normalize(to_light + r.to_camera);
#if ANISOTROPY
    let lobe = stretched_ggx(r, to_light, half);
#else
    let lobe = ggx(r.normal, r.alpha, r.n_dot_v, to_light, half);
#endif
    var share = schlick(r.f0, r.f90, dot(to_light, half)) * r.gain * lobe;
#if SHEEN
    // The Charlie distribution, with Ashikhmin's visibility term.
    let n_dot_l = saturate(dot(r.normal, to_light));
    let sharpness = 1.0 / pow2(layers.sheen_roughness);
    let fibres = (1.0 + 0.5 * sharpness) * pow(max(1.0 - pow2(dot(r.normal, half)), 1e-4), 0.5 * sharpness);
    share += layers.sheen_color * (fibres * n_dot_l / (4.0 * mix(n_dot_l, 1.0, r.n_dot_v)));
#endif
#if CLEARCOAT
    let facing = clamp(dot(coat_normal, r.to_camera), 1e-3, 1.0);
    share += coat_reflectance(r.to_camera) * ggx(coat_normal, pow2(layers.clearcoat_roughness), facing, to_light, half);
#endif
    return share;
}

#if CLEARCOAT
fn coat_reflectance(to_camera: vec3<f32>) -> f32 {
    return layers.clearcoat * mix(0.04, 1.0, pow5(1.0 - saturate(dot(coat_normal, to_camera))));
}
#endif

fn reflected_share(r: Reflectance, to_light: vec3<f32>) -> vec3<f32> {
    return r.diffuse * saturate(dot(r.normal, to_light)) + glossy_share(r, to_light);
}
#endif
