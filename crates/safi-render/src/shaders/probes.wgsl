// Reads the grids of light probes. A probe holds, for each direction, the light that bounces to it
// and how far it sees. By the second, a point passes over the probes that are behind a wall.

#if BOUNCE
// As in probes.rs.
const GRIDS: u32 = 3u;
const GRID_SIDE: u32 = 16u;
const LIGHT_TILE: f32 = 8.0;
const DEPTH_TILE: f32 = 16.0;

// Mirrors `GridUniform`. Places count from the camera.
struct ProbeGrid {
    first: vec3<f32>,
    // 0 for a grid that is not in use.
    spacing: f32,
    // In cells, from the first probe to the last.
    span: vec3<f32>,
    // 1 if the grid holds the whole scene, and so does not fade out.
    is_whole: f32,
    centre: vec3<f32>,
    // The first probe's place in the atlas, which the grid wraps around as it moves.
    first_slot: vec3<u32>,
}

// Mirrors `BounceUniform`.
struct Bounce {
    // This frame's grids, finest first, and then those of the frame before.
    grids: array<ProbeGrid, 6>,
    roots: vec2<u32>,
    lamp_count: u32,
    lamps: array<Lamp, 64>,
}

@group(0) @binding(11) var probe_lights: texture_2d<f32>;
@group(0) @binding(12) var probe_depths: texture_2d<f32>;
@group(0) @binding(13) var<uniform> bounce: Bounce;

fn probe_tile(grid: u32, cell: vec3<u32>) -> vec2<u32> {
    let slot = (bounce.grids[grid].first_slot + cell) % GRID_SIDE;
    return slot.xy + GRID_SIDE * vec2(slot.z % 8u, slot.z / 8u + 2u * (grid % GRIDS));
}

fn fold_octahedron(at: vec2<f32>) -> vec2<f32> {
    return (1.0 - abs(at.yx)) * select(vec2(-1.0), vec2(1.0), at >= vec2(0.0));
}

// The outermost texels lie on the tile's edges, so filtering needs no border.
fn read_tile(atlas: texture_2d<f32>, tile: vec2<u32>, side: f32, direction: vec3<f32>) -> vec4<f32> {
    let flat = direction.xz / max(dot(abs(direction), vec3(1.0)), 1e-9);
    let place = select(flat, fold_octahedron(flat), direction.y < 0.0) * 0.5 + 0.5;
    let texel = vec2<f32>(tile) * side + 0.5 + place * (side - 1.0);
    return textureSampleLevel(atlas, sky_sampler, texel / (vec2(128.0, 96.0) * side), 0.0);
}

// For two directions: the bounced light, and in w the share of the sky that is open.
fn probe_light(
    offset: vec3<f32>,
    face_normal: vec3<f32>,
    to_viewer: vec3<f32>,
    normal: vec3<f32>,
    mirror: vec3<f32>,
) -> array<vec4<f32>, 2> {
#if PROBE_PASS
    // This frame's new probes hold nothing yet.
    let finest = GRIDS;
#else
    let finest = 0u;
#endif
    var found = mat2x4<f32>();
    var left = 1.0;
    var sum = mat2x4<f32>();
    var weights = 1e-20;
    for (var nth = finest; nth < finest + GRIDS && left > 0.0; nth++) {
        let grid = bounce.grids[nth];
        if grid.spacing == 0.0 {
            continue;
        }
        // Mostly towards the viewer, since that way is known to be free.
        let lift = face_normal * 0.05 + to_viewer * 0.28;
        let from_centre = abs((offset - grid.centre) / grid.spacing + lift);
        let inside = saturate((7.0 - max(from_centre.x, max(from_centre.y, from_centre.z))) / 1.5);
        let share = left * max(inside, grid.is_whole);
        if share == 0.0 {
            continue;
        }
        let place = clamp((offset - grid.first) / grid.spacing + lift, vec3(0.0), grid.span - 1e-3);
        for (var corner = 0u; corner < 8u; corner++) {
            let cell = vec3<u32>(place) + ((vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u));
            let apart = place - vec3<f32>(cell);
            let tile = probe_tile(nth, cell);
            // The mean distance, the mean of its square, and 0 for a probe inside a solid.
            let sees = read_tile(probe_depths, tile, DEPTH_TILE, apart).xyz;
            let variance = abs(sees.y - sees.x * sees.x) + 1e-3;
            let beyond = max(length(apart) - sees.x, 0.0);
            let chance = variance / (variance + beyond * beyond);
            let ahead = 0.5 + 0.5 * dot(normalize(lift - apart + vec3(1e-5)), face_normal);
            var weight = (ahead * ahead + 0.05) * max(chance * chance * chance, 1e-4) * max(sees.z, 1e-4);
            // A bright probe that is nearly hidden would otherwise still show in a dark room.
            weight *= min(weight * 10.0, 1.0);
            let nearness = max(1.0 - abs(apart), vec3(1e-3));
            weight *= nearness.x * nearness.y * nearness.z;
            sum[0] += read_tile(probe_lights, tile, LIGHT_TILE, normal) * weight;
#if !PROBE_PASS
            sum[1] += read_tile(probe_lights, tile, LIGHT_TILE, mirror) * weight;
#endif
            weights += weight;
        }
        // Where every probe is hidden, as under a ball, those of the next grid are asked too.
        let has_next = nth + 1u < finest + GRIDS && bounce.grids[min(nth + 1u, 2u * GRIDS - 1u)].spacing > 0.0;
        let trust = select(1.0, saturate(weights * 1e4), has_next);
        found += sum * (share * trust / weights);
        left -= share * trust;
        sum *= 1.0 - trust;
        weights = weights * (1.0 - trust) + 1e-20;
    }
#if PROBE_PASS
    // Bounces start from darkness, so that no sky is left in a closed room.
    left = 0.0;
#endif
    let open = vec4(0.0, 0.0, 0.0, left);
    return array(found[0] + open, found[1] + open);
}
#endif
