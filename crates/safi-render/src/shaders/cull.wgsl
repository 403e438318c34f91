// Sorts the instances of large batches into one list for each view, by a counting sort.
// The camera's lists come out roughly front to back, so that hidden pixels are not shaded.
// No order depends on thread timing, so coplanar instances never flicker.

const GROUP: u32 = 256u;
const WORDS: u32 = 8u;
const DEPTH_BINS: u32 = 32u;
// The camera's depth bins, the same again for mirrored instances, and one for each cascade.
const BINS: u32 = 68u;
const CASCADE_BINS: u32 = 64u;
// A batch has four levels of detail or one. They share the depth bins, and each has its own lists.
const LEVELS: u32 = 4u;
// A batch's draws are each winding's levels, the cascades, each winding's occluders, and one that only
// counts what is hidden.
const CASCADE_DRAWS: u32 = 8u;
const OCCLUDER_DRAWS: u32 = 12u;
const HIDDEN: u32 = 14u;
const DRAWS: u32 = 15u;
const UNSEEN: u32 = 255u;

struct Views {
    // Six planes for the camera, then six for each cascade.
    planes: array<vec4<f32>, 30>,
    // These give a point's distance ahead of the camera, to its right, and above it.
    depth: vec4<f32>,
    right: vec4<f32>,
    up: vec4<f32>,
    // For each cascade: the least and the greatest depth at which it is read, and how far around a point.
    slices: array<vec4<f32>, 4>,
    // The corners of a box that holds every instance.
    scene: array<vec4<f32>, 2>,
    // Half the picture's extent: in metres if orthographic, else at a depth of 1.
    half: vec2<f32>,
    near: f32,
    // Beyond `near` only if the camera is orthographic.
    far: f32,
    size: vec2<f32>,
    // The depth pyramid's squares of 128 pixels, or zero if nothing counts as hidden.
    tiles: vec2<u32>,
}

struct Batch {
    first_instance: u32,
    len: u32,
    first_group: u32,
    group_count: u32,
    first_visible: u32,
    // One bit for each cascade that is to be drawn, then one for each whose shadows are to be kept.
    cascades: u32,
    near: f32,
    inverse_depth_range: f32,
    // The least share of half the picture's height that an occluder has as its radius. 0 for none.
    occluder_size: f32,
    levels: u32,
    // The shares below which each of the simpler levels is drawn.
    level_sizes: array<f32, 3>,
}

@group(0) @binding(0) var<uniform> views: Views;
@group(0) @binding(1) var<storage> spheres: array<vec4<f32>>;
@group(0) @binding(2) var<storage> batches: array<Batch>;
@group(0) @binding(3) var<storage> batch_of_group: array<u32>;
// For each instance: its camera bin in the low byte, and above that a bit for each cascade.
@group(0) @binding(4) var<storage, read_write> keys: array<u32>;
// For each batch, bin and group: a count, which `scan` turns into a place in the list.
@group(0) @binding(5) var<storage, read_write> counts: array<u32>;
@group(0) @binding(6) var<storage, read_write> visible: array<u32>;
@group(0) @binding(7) var<storage, read_write> draws: array<atomic<u32>>;

var<workgroup> tally: array<atomic<u32>, BINS>;
var<workgroup> members: array<atomic<u32>, BINS * WORDS>;
var<workgroup> totals: array<u32, GROUP>;

fn sees(view: u32, sphere: vec4<f32>) -> bool {
    var nearest = 0.0;
    for (var plane = 0u; plane < 6u; plane++) {
        nearest = min(nearest, dot(views.planes[view * 6u + plane], vec4(sphere.xyz, 1.0)));
    }
    return nearest > -abs(sphere.w);
}

fn level_of(batch: Batch, sphere: vec4<f32>) -> u32 {
    let size = abs(sphere.w) / half_at(max(depth_of(sphere) - abs(sphere.w), views.near)).y;
    return u32(size < batch.level_sizes[0]) + u32(size < batch.level_sizes[1])
        + u32(size < batch.level_sizes[2]);
}

// Whether the sphere's shadow passes the depths at which a cascade is read, before it leaves the scene.
fn shades_slice(cascade: u32, sphere: vec4<f32>) -> bool {
    let slice = views.slices[cascade];
    let radius = abs(sphere.w) + slice.z;
    let light = -views.planes[(cascade + 1u) * 6u + 4u].xyz;
    let room = select(sphere.xyz - views.scene[0].xyz, views.scene[1].xyz - sphere.xyz, light > vec3(0.0));
    let exits = (room + radius) / max(abs(light), vec3(1e-6));
    let start = depth_of(sphere);
    let end = start + min(exits.x, min(exits.y, exits.z)) * dot(views.depth.xyz, light);
    return max(start, end) + radius >= slice.x && min(start, end) - radius <= slice.y;
}

// Where a draw's count of instances is in `draws`.
fn instance_count(batch: u32, draw: u32) -> u32 {
    return (batch * DRAWS + draw) * 5u + 1u;
}

fn count_index(batch: Batch, bin: u32, group: u32) -> u32 {
    return batch.first_group * BINS + bin * batch.group_count + (group - batch.first_group);
}

@compute @workgroup_size(GROUP)
fn classify(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let batch = batches[batch_of_group[group.x]];
    let index = (group.x - batch.first_group) * GROUP + lane;
    var key = UNSEEN;
    if index < batch.len {
        let sphere = spheres[batch.first_instance + index];
        let occludes = views.tiles.x > 0u;
        if select(sees(0u, sphere), keys[group.x * GROUP + lane] == 1u, occludes) {
            let depth = (dot(views.depth, vec4(sphere.xyz, 1.0)) - batch.near) * batch.inverse_depth_range;
            let bins = DEPTH_BINS / batch.levels;
            key = min(u32(sqrt(saturate(depth)) * f32(bins)), bins - 1u)
                + level_of(batch, sphere) * bins + select(0u, DEPTH_BINS, sphere.w < 0.0);
            atomicAdd(&tally[key], 1u);
        }
        for (var cascade = 0u; cascade < 4u; cascade++) {
            // Shadows that are kept must serve other places of the camera too.
            let is_kept = (batch.cascades & (16u << cascade)) != 0u;
            if (batch.cascades & (1u << cascade)) != 0u && sees(cascade + 1u, sphere)
                && (is_kept || (shades_slice(cascade, sphere) && (!occludes || shades_something(cascade, sphere)))) {
                key |= 256u << cascade;
                atomicAdd(&tally[CASCADE_BINS + cascade], 1u);
            }
        }
    }
    keys[group.x * GROUP + lane] = key;
    workgroupBarrier();
    if lane < BINS {
        counts[count_index(batch, lane, group.x)] = atomicLoad(&tally[lane]);
    }
}

@compute @workgroup_size(GROUP)
fn scan(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let batch = batches[id.x];
    let list = id.y;
    let cameras = 2u * batch.levels;
    if list >= cameras + 4u {
        return;
    }
    let bins = DEPTH_BINS / batch.levels;
    let first_bin = select(CASCADE_BINS + list - cameras, list * bins, list < cameras);
    let draw = select(CASCADE_DRAWS + list - cameras, list * LEVELS / batch.levels, list < cameras);
    let len = select(1u, bins, list < cameras) * batch.group_count;
    let base = count_index(batch, first_bin, batch.first_group);
    let share = (len + GROUP - 1u) / GROUP;
    let start = base + min(lane * share, len);
    let end = base + min((lane + 1u) * share, len);

    var total = 0u;
    for (var at = start; at < end; at++) {
        total += counts[at];
    }
    totals[lane] = total;
    workgroupBarrier();
    var place = 0u;
    for (var before = 0u; before < lane; before++) {
        place += totals[before];
    }
    if lane == GROUP - 1u {
        atomicStore(&draws[instance_count(id.x, draw)], place + total);
    }
    place += batch.first_visible + list * batch.len;
    for (var at = start; at < end; at++) {
        let count = counts[at];
        counts[at] = place;
        place += count;
    }
}

fn join(bin: u32, lane: u32) {
    atomicOr(&members[bin * WORDS + lane / 32u], 1u << (lane % 32u));
}

fn place_in(bin: u32, batch: Batch, group: u32, lane: u32) {
    var rank = countOneBits(atomicLoad(&members[bin * WORDS + lane / 32u]) & ((1u << (lane % 32u)) - 1u));
    for (var word = 0u; word < lane / 32u; word++) {
        rank += countOneBits(atomicLoad(&members[bin * WORDS + word]));
    }
    let instance = batch.first_instance + (group - batch.first_group) * GROUP + lane;
    visible[counts[count_index(batch, bin, group)] + rank] = instance;
}

@compute @workgroup_size(GROUP)
fn scatter(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let batch = batches[batch_of_group[group.x]];
    let key = keys[group.x * GROUP + lane];
    let bin = key & 255u;
    if bin != UNSEEN {
        join(bin, lane);
    }
    for (var bits = key >> 8u; bits != 0u; bits &= bits - 1u) {
        join(CASCADE_BINS + firstTrailingBit(bits), lane);
    }
    workgroupBarrier();
    if bin != UNSEEN {
        place_in(bin, batch, group.x, lane);
    }
    for (var bits = key >> 8u; bits != 0u; bits &= bits - 1u) {
        place_in(CASCADE_BINS + firstTrailingBit(bits), batch, group.x, lane);
    }
}
