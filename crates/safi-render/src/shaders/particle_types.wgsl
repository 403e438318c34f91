// What the shader that works particles out shares with the one that draws them.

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
    frames: vec2<u32>,
    // The last index of each curve.
    curve_ends: vec2<u32>,
    // Where its rows end, among those of all emitters.
    end_row: u32,
    // Additive, alpha or lit.
    blend: u32,
    sizes: array<f32, 8>,
    colors: array<vec4<f32>, 8>,
}

// Two vertices, on either side of a point.
struct Row {
    clip: vec4<f32>,
    // The rest are pairs of 16-bit numbers. This is the way to the right one, in clip space.
    side: u32,
    // The left one's place in the image.
    uv: u32,
    color: vec2<u32>,
}
