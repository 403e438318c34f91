// The part of culling that knows what is hidden. It follows cull.wgsl, and uses its bindings.

// Cells along each side of a cascade's grid.
const GRID: u32 = 32u;
const FIRST_DEPTH_CELL: u32 = 4096u;

// For each cascade a grid over its slice, as the sun sees it. A cell holds how low the lowest thing
// in it that the camera sees is, or 0 if there is none. The depth pyramid follows the grids.
@group(0) @binding(8) var<storage, read_write> occlusion: array<atomic<u32>>;

// Half the picture's extent in metres, at a depth.
fn half_at(depth: f32) -> vec2<f32> {
    return views.half * select(depth, 1.0, views.far > views.near);
}

fn depth_of(sphere: vec4<f32>) -> f32 {
    return dot(views.depth, vec4(sphere.xyz, 1.0));
}

fn is_hidden(sphere: vec4<f32>) -> bool {
    let radius = abs(sphere.w);
    let nearest = depth_of(sphere) - radius;
    if nearest <= views.near {
        return false;
    }
    let centre = vec4(sphere.xyz, 1.0);
    let middle = vec2(dot(views.right, centre), -dot(views.up, centre));
    let near = half_at(nearest);
    let far = half_at(nearest + 2.0 * radius);
    let low = min((middle - radius) / near, (middle - radius) / far);
    let high = max((middle + radius) / near, (middle + radius) / far);
    // Lines and points reach a little past their vertices.
    let first = vec2<u32>(clamp((low * 0.5 + 0.5) * views.size - 1.0, vec2(0.0), views.size - 1.0));
    let last = vec2<u32>(clamp((high * 0.5 + 0.5) * views.size + 1.0, vec2(0.0), views.size - 1.0));

    let side = max(last.x - first.x, last.y - first.y);
    let level = u32(side > 48u) + u32(side > 192u);
    let shift = vec2(3u + 2u * level);
    let width = views.tiles.x * (16u >> (2u * level));
    var before = array(0u, 256u, 272u);
    let start = FIRST_DEPTH_CELL + views.tiles.x * views.tiles.y * before[level];
    var own = views.near / nearest;
    if views.far > views.near {
        own = (views.far - nearest) / (views.far - views.near);
    }
    own += abs(own) * 1e-4;
    for (var y = (first >> shift).y; y <= (last >> shift).y; y++) {
        for (var x = (first >> shift).x; x <= (last >> shift).x; x++) {
            if own >= bitcast<f32>(atomicLoad(&occlusion[start + y * width + x])) {
                return false;
            }
        }
    }
    return true;
}

// A sphere in a cascade's grid.
struct Footprint {
    first: vec2<u32>,
    last: vec2<u32>,
    // How low its bottom and its top are, along the sun's light. Larger is lower.
    bottom: u32,
    top: u32,
}

fn footprint(cascade: u32, sphere: vec4<f32>, margin: f32) -> Footprint {
    let planes = (cascade + 1u) * 6u;
    let centre = vec4(sphere.xyz, 1.0);
    let at = vec2(dot(views.planes[planes], centre), dot(views.planes[planes + 2u], centre));
    let height = dot(views.planes[planes + 4u], centre);
    let extent = vec2(
        views.planes[planes].w + views.planes[planes + 1u].w,
        views.planes[planes + 2u].w + views.planes[planes + 3u].w,
    );
    let radius = abs(sphere.w) + margin;
    let edge = vec2(f32(GRID - 1u));
    return Footprint(
        vec2<u32>(clamp((at - radius) / extent * f32(GRID), vec2(0.0), edge)),
        vec2<u32>(clamp((at + radius) / extent * f32(GRID), vec2(0.0), edge)),
        ~bitcast<u32>(abs(max(height - radius, 0.0))),
        ~bitcast<u32>(abs(max(height + radius, 0.0))),
    );
}

// Notes that shadows on this sphere are seen.
fn receive(sphere: vec4<f32>) {
    let depth = depth_of(sphere);
    for (var cascade = 0u; cascade < 4u; cascade++) {
        let slice = views.slices[cascade];
        if depth + abs(sphere.w) < slice.x || depth - abs(sphere.w) > slice.y {
            continue;
        }
        let own = footprint(cascade, sphere, slice.z);
        for (var y = own.first.y; y <= own.last.y; y++) {
            for (var x = own.first.x; x <= own.last.x; x++) {
                atomicMax(&occlusion[(cascade * GRID + y) * GRID + x], own.bottom);
            }
        }
    }
}

// Whether the sphere is above anything that is seen.
fn shades_something(cascade: u32, sphere: vec4<f32>) -> bool {
    let own = footprint(cascade, sphere, 0.0);
    for (var y = own.first.y; y <= own.last.y; y++) {
        for (var x = own.first.x; x <= own.last.x; x++) {
            if atomicLoad(&occlusion[(cascade * GRID + y) * GRID + x]) >= own.top {
                return true;
            }
        }
    }
    return false;
}

// Lists the instances that are large in the picture. Depth comes out the same in any order.
@compute @workgroup_size(GROUP)
fn pick_occluders(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = batch_of_group[group.x];
    let batch = batches[job];
    let index = (group.x - batch.first_group) * GROUP + lane;
    if index >= batch.len || batch.occluder_size == 0.0 {
        return;
    }
    let sphere = spheres[batch.first_instance + index];
    let least = batch.occluder_size * half_at(max(depth_of(sphere), views.near)).y;
    if abs(sphere.w) >= least && sees(0u, sphere) {
        // These take the place of the camera's lists, which are made once they have been drawn.
        let winding = u32(sphere.w < 0.0);
        let place = atomicAdd(&draws[instance_count(job, OCCLUDER_DRAWS + winding)], 1u);
        visible[batch.first_visible + winding * batch.levels * batch.len + place] = batch.first_instance + index;
    }
}

// Leaves in `keys` whether each instance is seen, for `classify`.
@compute @workgroup_size(GROUP)
fn find_seen(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let batch = batches[batch_of_group[group.x]];
    let index = (group.x - batch.first_group) * GROUP + lane;
    if index < batch.len {
        let sphere = spheres[batch.first_instance + index];
        let in_view = sees(0u, sphere);
        let is_seen = in_view && !is_hidden(sphere);
        keys[group.x * GROUP + lane] = u32(is_seen);
        if is_seen {
            receive(sphere);
        } else if in_view {
            atomicAdd(&draws[instance_count(batch_of_group[group.x], HIDDEN)], 1u);
        }
    }
}
