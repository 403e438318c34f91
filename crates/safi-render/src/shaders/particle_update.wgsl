// Works out every particle in view, as a formula of its number and its age. A particle is a strip of
// rows: two for a square, and eight for a ribbon. Each thread makes one row.

struct EmitterPose {
    offset: vec3<f32>,
    age: f32,
    rotation: vec4<f32>,
}

@group(1) @binding(0) var<storage> emitters: array<Emitter>;
@group(1) @binding(1) var<storage> poses: array<EmitterPose>;
@group(1) @binding(2) var<storage, read_write> rows: array<Row>;

// As in particles.rs.
const RIBBON_ROWS: u32 = 8u;
const TAU: f32 = 6.2831853;
// A smaller particle is drawn this many pixels wide, and fainter, or it would twinkle.
const SMALLEST: f32 = 2.0;

// Four numbers from 0 to 1, by Jarzynski and Olano's pcg4d.
fn random(number: u32, seed: u32, stream: u32) -> vec4<f32> {
    var v = vec4(number, seed, stream, 0u) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> vec4(16u);
    }
    return vec4<f32>(v >> vec4(8u)) / 16777216.0;
}

fn direction(y: f32, turn: f32) -> vec3<f32> {
    let ring = sqrt(saturate(1.0 - y * y));
    return vec3(cos(turn * TAU) * ring, y, sin(turn * TAU) * ring);
}

// Where the emitter was so long ago.
fn pose_at(path: vec2<u32>, age: f32) -> EmitterPose {
    var ends = path;
    while ends.y - ends.x > 1u {
        let middle = (ends.x + ends.y) / 2u;
        ends = select(vec2(ends.x, middle), vec2(middle, ends.y), poses[middle].age > age);
    }
    let older = poses[ends.x];
    let newer = poses[ends.y];
    let along = saturate((older.age - age) / max(older.age - newer.age, 1e-9));
    let nearer = select(newer.rotation, -newer.rotation, dot(older.rotation, newer.rotation) < 0.0);
    return EmitterPose(mix(older.offset, newer.offset, along), age, normalize(mix(older.rotation, nearer, along)));
}

// How one particle sets out, in its emitter's space.
struct Launch {
    pose: EmitterPose,
    start: vec3<f32>,
    velocity: vec3<f32>,
    phases: vec3<f32>,
}

fn launch(nth: u32, number: u32, age: f32, pace: f32) -> Launch {
    let own = &emitters[nth];
    let a = random(number, (*own).seed, 1u);
    let b = random(number, (*own).seed, 2u);
    var outward = direction(select(0.0, a.x * 2.0 - 1.0, (*own).shape == 0u), a.y);
    var start = outward;
    switch (*own).shape {
        case 0u: { start *= pow(a.z + 1e-9, 1.0 / 3.0); }
        case 1u: { start *= sqrt(a.z); }
        case 2u: {}
        default: {
            start = a.xyz * 2.0 - 1.0;
            outward = normalize(start * (*own).half_size + 1e-9);
        }
    }
    let heading = direction(mix(1.0, (*own).spread_cosine, a.w), b.w);
    let velocity = (heading * (*own).speed + outward * (*own).outward_speed) * pace;
    return Launch(pose_at((*own).path, age), start * (*own).half_size, velocity, b.xyz);
}

// Its offset from the camera at an age.
fn flight(nth: u32, from_here: Launch, age: f32) -> vec3<f32> {
    let own = &emitters[nth];
    // How far a unit of speed has taken it against the drag, and a unit of acceleration.
    let k = (*own).drag * age;
    var gone = vec2(1.0 - k / 2.0 + k * k / 6.0, 0.5 - k / 6.0 + k * k / 24.0);
    if k > 0.05 {
        gone.x = (1.0 - exp(-k)) / k;
        gone.y = (1.0 - gone.x) / k;
    }
    var local = from_here.start + from_here.velocity * (gone.x * age);
    if (*own).swirl != 0.0 {
        let turn = vec2(cos((*own).swirl * age), sin((*own).swirl * age));
        local = vec3(local.x * turn.x + local.z * turn.y, local.y, local.z * turn.x - local.x * turn.y);
    }
    let q = from_here.pose.rotation;
    var away = local + 2.0 * cross(q.xyz, cross(q.xyz, local) + q.w * local) + (*own).gravity * (gone.y * age * age);
    if (*own).turbulence != 0.0 {
        let phases = from_here.phases;
        let wander = sin(phases * TAU + age * (1.0 + 2.0 * phases.yzx)) * 0.7 + sin(phases.zxy * 40.0 + age * (4.0 + 3.0 * phases)) * 0.3;
        away += wander * ((*own).turbulence * smoothstep(0.0, 0.5, age));
    }
    return from_here.pose.offset + away * (*own).scale;
}

// Light falls on a puff from every side, and about half of each light's reaches the side that is seen.
fn light_at(offset: vec3<f32>, clip: vec4<f32>, depth: f32, radius: f32) -> vec3<f32> {
    let up = vec3(0.0, 1.0, 0.0);
    let around = probe_light(offset, up, frame.back.xyz, up, frame.back.xyz);
    var light = 0.5 * (ambient_light(up, 1.0, around[0]) + ambient_light(frame.back.xyz, 1.0, around[1]));
    light += frame.sun_color * (0.5 * sun_visibility(offset, vec3(0.0), depth));
    let pixel = saturate(clip.xy / max(clip.w, 1e-6) * vec2(0.5, -0.5) + 0.5) * frame.size.xy;
    let masks = view_cell(pixel, depth) * frame.light_words;
    for (var word = 0u; word < frame.light_words; word++) {
        var bits = lamp_masks[masks.x + word] & lamp_masks[masks.y + word] & lamp_masks[masks.z + word];
        for (; bits != 0u; bits &= bits - 1u) {
            let lamp = lamps[word * 32u + firstTrailingBit(bits)];
            let apart = (lamp.position - frame.eye.xyz) - offset;
            // A lamp inside the puff is no nearer to most of it than its radius.
            var share = 0.5 * min(incoming(lamp, apart).w, select(1.0 / (radius * radius), 1.0, lamp.inverse_range_squared < 0.0));
            if lamp.shadow_strength > 0.0 {
                share *= lamp_visibility(lamp, apart, vec3(0.0));
            }
            light += lamp.color * share;
        }
    }
    return light;
}

fn make_row(nth: u32, index: u32) -> Row {
    let own = &emitters[nth];
    let is_ribbon = (*own).trail > 0.0;
    let count = select(2u, RIBBON_ROWS, is_ribbon);
    let number = (*own).first_number + index / count;
    let age = max((*own).first_age - f32(index / count / (*own).per_wave) * (*own).interval, 0.0);
    let luck = random(number, (*own).seed, 0u);
    let kept = 1.0 - luck.xyz * (*own).variation;
    let life = (*own).lifetime * kept.x;
    if age >= life {
        return Row(vec4(0.0, 0.0, -1.0, 1.0), 0u, 0u, vec2(0u));
    }
    let along = age / life * vec2<f32>((*own).curve_ends);
    let key = min(vec2<u32>(along), vec2(6u));
    let between = along - vec2<f32>(key);
    let size = mix((*own).sizes[key.x], (*own).sizes[key.x + 1u], between.x) * kept.z * (*own).scale;
    var color = mix((*own).colors[key.y], (*own).colors[key.y + 1u], between.y);

    let start = launch(nth, number, age, kept.y);
    let row = f32(index % count);
    var uv = vec2(0.0, row);
    var moment = age;
    if is_ribbon {
        // The first row rounds the head off, and the others follow its way back.
        let back = max(row - 1.0, 0.0) / f32(RIBBON_ROWS - 2u);
        uv.y = select(0.5 + 0.5 * back, 0.0, row == 0.0);
        moment -= min((*own).trail, age) * back;
    }
    let middle = flight(nth, start, moment);
    let is_orthographic = frame.back.w > 0.0;
    var axes = mat2x3(frame.right.xyz, frame.up.xyz);
    if is_ribbon {
        let to_camera = select(-normalize(middle), frame.back.xyz, is_orthographic);
        let sideways = normalize(cross(flight(nth, start, moment + 0.02) - middle, to_camera) + frame.right.xyz * 1e-7);
        axes = mat2x3(sideways, cross(to_camera, sideways));
    } else if (*own).spin != 0.0 {
        let angle = luck.w * TAU + (start.phases.x * 2.0 - 1.0) * (*own).spin * age;
        axes = axes * mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle));
    }

    let depth = -dot(middle, frame.back.xyz);
    let pixel = 2.0 * select(frame.up.w * depth * frame.size.w, frame.half_diagonal / length(frame.size.xy), is_orthographic);
    let width = max(max(size, SMALLEST * pixel), 1e-9);
    color.a = saturate(color.a) * pow(max(size / width, 1e-9), select(2.0, 1.0, is_ribbon));
    let offset = middle + axes[1] * ((0.5 - uv.y) * width);
    let clip = frame.clip_from_offset * vec4(offset, 1.0);
    let side = frame.clip_from_offset * vec4(axes[0] * (0.5 * width), 0.0);
    // Both vertices take the row's own depth.
    let flat = side.xy - clamp(clip.xy / max(clip.w, 1e-6), vec2(-2.0), vec2(2.0)) * side.w;

    var light = color.rgb * frame.exposure;
    if (*own).blend == 2u {
        light = color.rgb * light_at(offset, clip, depth, 0.5 * width);
    }
    let ray = select(offset, -frame.back.xyz * depth, is_orthographic);
    light = through_fog(light, offset, ray);
    if (*own).blend == 0u {
        // The fog's own light is in the picture already.
        light -= through_fog(vec3(0.0), offset, ray);
    }
    light = clamp(light, vec3(0.0), vec3(1000.0));

    let frames = (*own).frames;
    let shown = min(u32(age / life * f32(frames.x * frames.y)), frames.x * frames.y - 1u);
    uv = (uv + vec2(f32(shown % frames.x), f32(shown / frames.x))) / vec2<f32>(frames);
    let packed = vec2(pack2x16float(light.rg), pack2x16float(vec2(light.b, color.a)));
    return Row(clip, pack2x16float(clamp(flat, vec2(-6e4), vec2(6e4))), pack2x16unorm(uv), packed);
}

@compute @workgroup_size(64)
fn update_particles(@builtin(global_invocation_id) thread: vec3<u32>) {
    var first = 0u;
    var last = arrayLength(&emitters) - 1u;
    if thread.x >= emitters[last].end_row {
        return;
    }
    while first < last {
        let middle = (first + last) / 2u;
        if emitters[middle].end_row > thread.x {
            last = middle;
        } else {
            first = middle + 1u;
        }
    }
    let start = select(emitters[max(first, 1u) - 1u].end_row, 0u, first == 0u);
    rows[thread.x] = make_row(first, thread.x - start);
}
