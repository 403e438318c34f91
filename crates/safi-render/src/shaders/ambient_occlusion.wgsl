// How much of the light from all around reaches each pixel, by the horizons that the depth buffer
// shows (Jimenez and others, 2016). It keeps nothing from frame to frame.

// Mirrors `Lens`.
struct Lens {
    // Half the picture's extent: in metres if orthographic, else at a depth of 1.
    half: vec2<f32>,
    near: f32,
    // Beyond `near` only if the camera is orthographic.
    far: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var result: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var noisy: texture_2d<f32>;

const HALF_PI: f32 = 1.5707963;
// How far away, in metres, something can block light.
const RADIUS: f32 = 1.0;
const SLICES: u32 = 2u;
const STEPS: u32 = 5u;

fn is_orthographic() -> bool {
    return lens.far > lens.near;
}

fn within_picture(pixel: vec2<f32>) -> vec2<u32> {
    return vec2<u32>(clamp(pixel, vec2(0.0), vec2<f32>(textureDimensions(depths)) - 1.0));
}

// With x to the right, y down and z ahead.
fn point_at(pixel: vec2<f32>) -> vec3<f32> {
    let stored = textureLoad(depths, within_picture(pixel), 0);
    let across = ((floor(pixel) + 0.5) / vec2<f32>(textureDimensions(depths)) * 2.0 - 1.0) * lens.half;
    if is_orthographic() {
        return vec3(across, mix(lens.far, lens.near, stored));
    }
    return vec3(across, 1.0) * min(lens.near / max(stored, 1e-20), 60000.0);
}

// Of the steps to the two neighbours, the shorter is the likelier to stay on the surface.
fn along_surface(pixel: vec2<f32>, point: vec3<f32>, step: vec2<f32>) -> vec3<f32> {
    let ahead = point_at(pixel + step) - point;
    let behind = point - point_at(pixel - step);
    let is_ahead_inside = all(pixel + step < vec2<f32>(textureDimensions(depths)));
    return select(behind, ahead, (abs(ahead.z) < abs(behind.z) && is_ahead_inside) || any(pixel < step));
}

fn normal_at(pixel: vec2<f32>, point: vec3<f32>) -> vec3<f32> {
    return normalize(cross(along_surface(pixel, point, vec2(0.0, 1.0)), along_surface(pixel, point, vec2(1.0, 0.0))));
}

// The cosine-weighted angle from the view direction to a horizon.
fn arc(horizon: f32, tilt: f32) -> f32 {
    return cos(tilt) + 2.0 * horizon * sin(tilt) - cos(2.0 * horizon - tilt);
}

fn openness(centre: vec2<f32>) -> vec4<f32> {
    let point = point_at(centre);
    if textureLoad(depths, vec2<u32>(centre), 0) == 0.0 {
        return vec4(1.0);
    }
    let size = vec2<f32>(textureDimensions(depths));
    let normal = normal_at(centre, point);
    let to_camera = select(-normalize(point), vec3(0.0, 0.0, -1.0), is_orthographic());
    let height = 2.0 * lens.half.y * select(point.z, 1.0, is_orthographic());
    let radius = min(RADIUS, 0.15 * height);
    let reach = radius / height * size.y;

    // Each of 4×4 pixels looks in other directions, and the blur joins them.
    let cell = vec2<u32>(centre) & vec2(3u);
    let turn = f32(((cell.x + cell.y) & 3u) * 4u + cell.x) / 16.0;
    let jitter = (f32((cell.y - cell.x) & 3u) + 0.5) / 4.0;
    var open = vec2(1e-6);
    for (var slice = 0u; slice < SLICES; slice++) {
        let angle = (f32(slice) + turn) * (2.0 * HALF_PI / f32(SLICES));
        let way = vec3(cos(angle), sin(angle), 0.0);
        let sideways = normalize(way - to_camera * dot(way, to_camera));
        let in_slice = vec2(dot(normal, sideways), max(dot(normal, to_camera), 1e-4));
        let tilt = atan2(in_slice.x, in_slice.y);
        for (var side = -1.0; side <= 1.0; side += 2.0) {
            let level = tilt + side * HALF_PI;
            var highest = cos(level);
            for (var step = 0u; step < STEPS; step++) {
                let share = (f32(step) + jitter) / f32(STEPS);
                let pixel = centre + way.xy * (side * (1.0 + share * share * reach));
                let apart = point_at(pixel) - point;
                let distance = max(length(apart), 1e-9);
                // What barely rises above the surface is more likely the surface itself.
                let rise = saturate(dot(apart, normal) / distance * 8.0 - 0.5);
                let counts = saturate(2.0 - 2.0 * distance / radius) * rise * f32(all(pixel > vec2(0.0)) && all(pixel < size));
                highest = max(highest, mix(cos(level), dot(apart, to_camera) / distance, counts));
            }
            open += vec2(arc(side * acos(min(highest, 1.0)), tilt), arc(level, tilt)) * length(in_slice);
        }
    }
    return vec4(saturate(open.x / open.y));
}

fn blurred(centre: vec2<f32>) -> vec4<f32> {
    let point = point_at(centre);
    let normal = normal_at(centre, point);
    let pixel_size = 2.0 * lens.half.y * select(point.z, 1.0, is_orthographic()) / f32(textureDimensions(depths).y);
    var sum = vec2(1e-6);
    for (var y = -2.0; y <= 2.0; y += 1.0) {
        for (var x = -2.0; x <= 2.0; x += 1.0) {
            let pixel = centre + vec2(x, y);
            // The outer rows repeat each other's directions, so they count half.
            let tent = min(vec2(2.5) - abs(vec2(x, y)), vec2(1.0));
            let off_surface = abs(dot(point_at(pixel) - point, normal)) / pixel_size;
            sum += vec2(textureLoad(noisy, within_picture(pixel), 0).x, 1.0) * (tent.x * tent.y * saturate(1.5 - 0.5 * off_surface));
        }
    }
    return vec4(sum.x / sum.y, point.z, 0.0, 0.0);
}

@compute @workgroup_size(8, 8)
fn find_horizons(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < textureDimensions(depths)) {
        textureStore(result, id.xy, openness(vec2<f32>(id.xy) + 0.5));
    }
}

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < textureDimensions(depths)) {
        textureStore(result, id.xy, blurred(vec2<f32>(id.xy) + 0.5));
    }
}
