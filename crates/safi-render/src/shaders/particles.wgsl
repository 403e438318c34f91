// Particles. Each is an instance, whose place is a formula of its number and its age.

// Mirrors `Emitter`. `DrawParticles` describes the fields.
struct Emitter {
    seed: u32,
    first_number: u32,
    per_wave: u32,
    // A ball, a disc, a ring or a box.
    shape: u32,
    first_age: f32,
    interval: f32,
    lifetime: f32,
    variation: f32,
    half_size: vec3<f32>,
    scale: f32,
    gravity: vec3<f32>,
    drag: f32,
    speed: f32,
    spread_cosine: f32,
    outward_speed: f32,
    turbulence: f32,
    swirl: f32,
    spin: f32,
    softness: f32,
    trail: f32,
    // Its first and its last pose.
    path: vec2<u32>,
    // Zero if it has no image.
    frames: vec2<u32>,
    // The last index of each curve.
    @size(16) curve_ends: vec2<u32>,
    sizes: array<f32, 8>,
    colors: array<vec4<f32>, 8>,
}

struct EmitterPose {
    offset: vec3<f32>,
    age: f32,
    rotation: vec4<f32>,
}

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(2) @binding(0) var<storage> emitters: array<Emitter>;
@group(2) @binding(1) var<storage> poses: array<EmitterPose>;
@group(2) @binding(2) var scene_depth: texture_depth_2d;

// As in particles.rs.
const VERTICES: u32 = 16u;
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

#if LIT_PARTICLES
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
#endif

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) uv: vec2<f32>,
    // The corner and the size of this frame of the image. With no size, it is a round spot.
    @location(2) @interpolate(flat) tile: vec4<f32>,
    @location(3) @interpolate(flat) softness: f32,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let nth = index / VERTICES;
    let own = &emitters[nth];
    let number = (*own).first_number + instance;
    let age = max((*own).first_age - f32(instance / (*own).per_wave) * (*own).interval, 0.0);
    let luck = random(number, (*own).seed, 0u);
    let kept = 1.0 - luck.xyz * (*own).variation;
    let life = (*own).lifetime * kept.x;
    var out: Varyings;
    if age >= life {
        out.clip = vec4(0.0, 0.0, -1.0, 1.0);
        return out;
    }
    let along = age / life * vec2<f32>((*own).curve_ends);
    let key = min(vec2<u32>(along), vec2(6u));
    let between = along - vec2<f32>(key);
    let size = mix((*own).sizes[key.x], (*own).sizes[key.x + 1u], between.x) * kept.z * (*own).scale;
    var color = mix((*own).colors[key.y], (*own).colors[key.y + 1u], between.y);

    let start = launch(nth, number, age, kept.y);
    let row = f32(index % VERTICES / 2u);
    out.uv = vec2(f32(index & 1u), row);
    var axes = mat2x3(frame.right.xyz, frame.up.xyz);
    var moment = age;
    if (*own).trail > 0.0 {
        // The first row rounds the head off, and the others follow its way back.
        let back = max(row - 1.0, 0.0) / f32(VERTICES / 2u - 2u);
        out.uv.y = select(0.5 + 0.5 * back, 0.0, row == 0.0);
        moment -= min((*own).trail, age) * back;
    }
    let middle = flight(nth, start, moment);
    if (*own).trail > 0.0 {
        let to_camera = select(-normalize(middle), frame.back.xyz, frame.back.w > 0.0);
        let sideways = normalize(cross(flight(nth, start, moment + 0.02) - middle, to_camera) + frame.right.xyz * 1e-7);
        axes = mat2x3(sideways, cross(to_camera, sideways));
    } else if (*own).spin != 0.0 {
        let angle = luck.w * TAU + (start.phases.x * 2.0 - 1.0) * (*own).spin * age;
        axes = axes * mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle));
    }

    let depth = -dot(middle, frame.back.xyz);
    let pixel = select(2.0 * frame.up.w * depth * frame.size.w, 2.0 * frame.half_diagonal / length(frame.size.xy), frame.back.w > 0.0);
    let width = max(max(size, SMALLEST * pixel), 1e-9);
    color.a = saturate(color.a) * pow(max(size / width, 1e-9), select(2.0, 1.0, (*own).trail > 0.0));
    let offset = middle + axes * ((out.uv - 0.5) * vec2(width, -width));
    out.clip = frame.clip_from_offset * vec4(offset, 1.0);
#if LIT_PARTICLES
    var light = color.rgb * light_at(offset, out.clip, depth, 0.5 * width);
#else
    var light = color.rgb * frame.exposure;
#endif
    let ray = select(offset, -frame.back.xyz * depth, frame.back.w > 0.0);
    light = through_fog(light, offset, ray);
#if !BLEND
    // The fog's own light is in the picture already.
    light -= through_fog(vec3(0.0), offset, ray);
#endif
    out.color = vec4(clamp(light, vec3(0.0), vec3(1000.0)), color.a);
    let frames = (*own).frames;
    if frames.x > 0u {
        let shown = min(u32(age / life * f32(frames.x * frames.y)), frames.x * frames.y - 1u);
        out.tile = vec4(f32(shown % frames.x), f32(shown / frames.x), 1.0, 1.0) / vec2<f32>(frames).xyxy;
    }
    out.softness = (*own).softness * (*own).scale;
    return out;
}

// Metres between the scene and this fragment.
fn gap_behind(clip: vec4<f32>) -> f32 {
    let stored = textureLoad(scene_depth, vec2<u32>(clip.xy), 0);
    if frame.back.w > 0.0 {
        return (clip.z - stored) / length(transpose(frame.clip_from_offset)[2].xyz);
    }
    return (clip.z / max(stored, 1e-12) - 1.0) / clip.w;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4<f32> {
    let uv = in.tile.xy + in.uv * in.tile.zw;
    let steps = mat2x2(dpdx(uv), dpdy(uv));
    var color = in.color;
    if in.tile.z > 0.0 {
        color *= textureSampleGrad(image, image_sampler, uv, steps[0], steps[1]);
    } else {
        let inside = saturate(1.0 - 4.0 * dot(in.uv - 0.5, in.uv - 0.5));
        color.a *= inside * inside;
    }
    if in.softness > 0.0 {
        color.a *= saturate(gap_behind(in.clip) / in.softness);
    }
    color.a = saturate(color.a);
#if HDR
    return vec4(color.rgb * color.a, color.a);
#else
#if BLEND
    return vec4(tone_map(color.rgb) * color.a, color.a);
#else
    return vec4(tone_map(color.rgb * color.a), color.a);
#endif
#endif
}
