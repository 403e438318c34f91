// Sorts the instances of large batches into one list for each view, by a counting sort.
// The camera's lists come out roughly front to back, so that hidden pixels are not shaded.
// No order depends on thread timing, so coplanar instances never flicker.

const GROUP: u32 = 256u;
const WORDS: u32 = 8u;
const DEPTH_BINS: u32 = 32u;
// The camera's depth bins, the same again for mirrored instances, and one for each cascade.
const BINS: u32 = 68u;
const CASCADE_BINS: u32 = 64u;
const LISTS: u32 = 6u;
const UNSEEN: u32 = 255u;

struct Views {
    // Six planes for the camera, then six for each cascade.
    planes: array<vec4<f32>, 30>,
    depth: vec4<f32>,
}

struct Batch {
    first_instance: u32,
    len: u32,
    first_group: u32,
    group_count: u32,
    first_visible: u32,
    // One bit for each cascade that is to be drawn.
    cascades: u32,
    near: f32,
    inverse_depth_range: f32,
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
@group(0) @binding(7) var<storage, read_write> draws: array<array<u32, 5>>;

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
        if sees(0u, sphere) {
            let depth = (dot(views.depth, vec4(sphere.xyz, 1.0)) - batch.near) * batch.inverse_depth_range;
            key = min(u32(sqrt(saturate(depth)) * f32(DEPTH_BINS)), DEPTH_BINS - 1u)
                + select(0u, DEPTH_BINS, sphere.w < 0.0);
            atomicAdd(&tally[key], 1u);
        }
        for (var cascade = 0u; cascade < 4u; cascade++) {
            if (batch.cascades & (1u << cascade)) != 0u && sees(cascade + 1u, sphere) {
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
    let first_bin = select(CASCADE_BINS + list - 2u, list * DEPTH_BINS, list < 2u);
    let len = select(1u, DEPTH_BINS, list < 2u) * batch.group_count;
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
        draws[id.x * LISTS + list][1] = place + total;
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
