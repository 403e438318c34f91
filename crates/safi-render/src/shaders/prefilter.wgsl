// Blurs a panorama into one level of the sky cube, as GGX does at that level's roughness.
// At a roughness of 1 that is the cosine lobe, so the last level is the diffuse light too.

struct Level {
    alpha: f32,
    samples: f32,
    // The solid angle of one texel of the panorama.
    texel_angle: f32,
    size: f32,
}

@group(0) @binding(0) var<uniform> level: Level;
@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var panorama_sampler: sampler;
@group(0) @binding(3) var faces: texture_storage_2d_array<rgba16float, write>;

const PI: f32 = 3.14159265;

fn face_direction(face: u32, at: vec2<f32>) -> vec3<f32> {
    switch face {
        case 0u: { return vec3(1.0, -at.y, -at.x); }
        case 1u: { return vec3(-1.0, -at.y, at.x); }
        case 2u: { return vec3(at.x, 1.0, at.y); }
        case 3u: { return vec3(at.x, -1.0, -at.y); }
        case 4u: { return vec3(at.x, -at.y, 1.0); }
        default: { return vec3(-at.x, -at.y, -1.0); }
    }
}

// The panorama's average over `angle` steradians around `ray`.
fn light_from(ray: vec3<f32>, angle: f32) -> vec3<f32> {
    let uv = vec2(atan2(ray.x, -ray.z) / (2.0 * PI) + 0.5, acos(clamp(ray.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(panorama, panorama_sampler, uv, 0.5 * log2(angle / level.texel_angle)).rgb;
}

@compute @workgroup_size(8, 8)
fn prefilter(@builtin(global_invocation_id) id: vec3<u32>) {
    let normal = normalize(face_direction(id.z, (vec2<f32>(id.xy) + 0.5) / level.size * 2.0 - 1.0));
    let own_angle = 4.0 * PI / (6.0 * level.size * level.size);
    if level.alpha == 0.0 {
        textureStore(faces, id.xy, id.z, vec4(light_from(normal, own_angle), 1.0));
        return;
    }
    let tangent = normalize(cross(vec3(0.0, 1.0, 0.0), normal));
    let basis = mat3x3(tangent, cross(normal, tangent), normal);
    let alpha2 = level.alpha * level.alpha;
    var sum = vec4(0.0);
    for (var index = 0.5; index < level.samples; index += 1.0) {
        let share = index / level.samples;
        let cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let n_dot_l = 2.0 * cos2 - 1.0;
        if n_dot_l <= 0.0 {
            break;
        }
        let turn = 2.0 * PI * fract(index * 0.61803399);
        let ray = vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - n_dot_l * n_dot_l), n_dot_l);
        let spread = cos2 * (alpha2 - 1.0) + 1.0;
        let density = alpha2 / (4.0 * PI * spread * spread);
        // Each sample stands for its share of the lobe, which keeps a small sun from speckling.
        let angle = max(2.0 / (level.samples * density), own_angle * 0.5);
        sum += vec4(light_from(basis * ray, angle), 1.0) * n_dot_l;
    }
    textureStore(faces, id.xy, id.z, sum / sum.w);
}
