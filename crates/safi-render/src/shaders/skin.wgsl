// Skins the vertices of the instances that culling has left, once for all passes.

struct Job {
    // Where the batch's instances start in `keys`.
    first_key: u32,
    joint_count: u32,
    // The vectors written for each vertex: its position, then its normal, then its tangent.
    stride: u32,
    vertex_count: u32,
}

// The key of an instance that is in no list, as in cull.wgsl.
const UNSEEN: u32 = 255u;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> joints: array<mat3x4<f32>>;
// Four joints and four weights, of 16 bits each.
@group(0) @binding(3) var<storage> influences: array<vec4<u32>>;
@group(0) @binding(4) var<storage> positions: array<array<f32, 3>>;
@group(0) @binding(5) var<storage> normals: array<array<f32, 3>>;
@group(0) @binding(6) var<storage> tangents: array<vec4<f32>>;
@group(0) @binding(7) var<storage, read_write> skinned: array<vec4<f32>>;

@compute @workgroup_size(64)
fn skin(@builtin(global_invocation_id) id: vec3<u32>) {
    let vertex = id.x;
    if vertex >= job.vertex_count || keys[job.first_key + id.y] == UNSEEN {
        return;
    }
    let packed = influences[vertex];
    let own = vec4(packed.x & 0xffffu, packed.x >> 16u, packed.y & 0xffffu, packed.y >> 16u)
        + id.y * job.joint_count;
    let weights = vec4(unpack2x16unorm(packed.z), unpack2x16unorm(packed.w));
    var rows = joints[own.x] * weights.x + joints[own.y] * weights.y;
    if weights.z + weights.w > 0.0 {
        rows += joints[own.z] * weights.z + joints[own.w] * weights.w;
    }

    let at = (id.y * job.vertex_count + vertex) * job.stride;
    let position = positions[vertex];
    skinned[at] = vec4(vec4(position[0], position[1], position[2], 1.0) * rows, 1.0);
    if job.stride > 1u {
        let cofactors = mat3x3(
            cross(rows[1].xyz, rows[2].xyz),
            cross(rows[2].xyz, rows[0].xyz),
            cross(rows[0].xyz, rows[1].xyz),
        );
        let normal = normals[vertex];
        skinned[at + 1u] = vec4(vec3(normal[0], normal[1], normal[2]) * cofactors, 0.0);
    }
    if job.stride > 2u {
        skinned[at + 2u] = vec4(vec4(tangents[vertex].xyz, 0.0) * rows, 0.0);
    }
}
