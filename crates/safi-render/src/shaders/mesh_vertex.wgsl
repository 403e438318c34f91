// Places a mesh's vertices, in every pass.

struct MeshInstance {
    world_from_local: mat3x4<f32>,
    tint: vec4<f32>,
}

@group(0) @binding(1) var<storage> mesh_instances: array<MeshInstance>;

#if SKIN | MORPH
struct PoseLayout {
    first_instance: u32,
    joint_count: u32,
    morph_count: u32,
    vertex_count: u32,
}

@group(2) @binding(0) var<uniform> pose_layout: PoseLayout;
@group(2) @binding(1) var<storage> pose_joints: array<mat3x4<f32>>;
@group(2) @binding(2) var<storage> pose_weights: array<f32>;
// For each target and vertex: the offsets of position, normal and tangent.
@group(2) @binding(3) var<storage> morph_offsets: array<array<f32, 9>>;
#endif

#if SKINNED
struct SkinnedLayout {
    first_instance: u32,
    joint_count: u32,
    stride: u32,
    vertex_count: u32,
}

@group(2) @binding(0) var<uniform> skinned_layout: SkinnedLayout;
// What skin.wgsl has written.
@group(2) @binding(1) var<storage> skinned_vertices: array<vec4<f32>>;
#endif

#if CUSTOM
struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
}

struct VertexInput {
    world_position: vec3<f32>,
    uv: vec2<f32>,
    time: f32,
    uniforms: array<vec4<f32>, 4>,
}
#endif

struct MeshVertex {
    @location(0) instance: u32,
    @location(1) position: vec3<f32>,
#if NORMALS
    @location(2) normal: vec3<f32>,
#endif
#if TANGENTS
    @location(3) tangent: vec4<f32>,
#endif
#if UV0
    @location(4) uv0: vec2<f32>,
#endif
#if UV1
    @location(5) uv1: vec2<f32>,
#endif
#if COLORS
    @location(6) color: vec4<f32>,
#endif
#if SKIN
    @location(7) joints: vec4<u32>,
    @location(8) weights: vec4<f32>,
#endif
#if MORPH | SKINNED
    @builtin(vertex_index) index: u32,
#endif
}

struct MeshVaryings {
    // An occluder is drawn by two shaders, which must agree on its depth to the last bit.
    @builtin(position) @invariant clip: vec4<f32>,
#if SURFACE
    @location(0) offset: vec3<f32>,
#if COLORS
    @location(1) color: vec4<f32>,
#else
    @location(1) @interpolate(flat) color: vec4<f32>,
#endif
#endif
#if NORMALS
    @location(2) normal: vec3<f32>,
#endif
#if TANGENTS
    @location(3) tangent: vec4<f32>,
#endif
#if UV0
    @location(4) uv0: vec2<f32>,
#endif
#if UV1
    @location(5) uv1: vec2<f32>,
#endif
#if CUSTOM
    @location(6) local: vec3<f32>,
#endif
#if BACK_THEN_FRONT
    @location(7) @interpolate(flat) is_back: u32,
#endif
#if TRANSMISSION
    @location(8) @interpolate(flat) scale: f32,
#endif
}

@vertex
fn vertex_main(vertex: MeshVertex) -> MeshVaryings {
#if BACK_THEN_FRONT
    // Each instance is listed twice, first with the top bit set.
    let instance = vertex.instance & 0x7fffffffu;
#else
    let instance = vertex.instance;
#endif
    var position = vertex.position;
#if NORMALS
    var normal = vertex.normal;
#endif
#if TANGENTS
    var tangent = vertex.tangent.xyz;
#endif
#if SKIN | MORPH
    let pose = instance - pose_layout.first_instance;
#endif
#if SKINNED
    let pose = instance - skinned_layout.first_instance;
    let skinned = (pose * skinned_layout.vertex_count + vertex.index) * skinned_layout.stride;
    position = skinned_vertices[skinned].xyz;
#if NORMALS
    normal = skinned_vertices[skinned + 1u].xyz;
#endif
#if TANGENTS
    tangent = skinned_vertices[skinned + 2u].xyz;
#endif
#endif

#if MORPH
    for (var morph = 0u; morph < pose_layout.morph_count; morph++) {
        let weight = pose_weights[pose * pose_layout.morph_count + morph];
        if weight != 0.0 {
            let offsets = morph_offsets[morph * pose_layout.vertex_count + vertex.index];
            position += weight * vec3(offsets[0], offsets[1], offsets[2]);
#if NORMALS
            normal += weight * vec3(offsets[3], offsets[4], offsets[5]);
#endif
#if TANGENTS
            tangent += weight * vec3(offsets[6], offsets[7], offsets[8]);
#endif
        }
    }
#endif

    // The columns of these matrices are the transform's rows, so vectors multiply from the left.
    var rows = mesh_instances[instance].world_from_local;
#if BILLBOARD
#if UPRIGHT
    let across = normalize(vec3(frame.right.x + 1e-6, 0.0, frame.right.z));
    let turn = transpose(mat3x3(across, vec3(0.0, 1.0, 0.0), vec3(-across.z, 0.0, across.x)));
#else
    let turn = transpose(mat3x3(frame.right.xyz, frame.up.xyz, frame.back.xyz));
#endif
    let lengths = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]).xyz;
    rows = mat3x4(vec4(turn[0] * lengths, rows[0].w), vec4(turn[1] * lengths, rows[1].w), vec4(turn[2] * lengths, rows[2].w));
#endif
#if MOVED
    var input = VertexInput(vec4(position, 1.0) * rows, vec2(0.0), frame.eye.w, material.uniforms);
#if UV0
    input.uv = vertex.uv0;
#endif
#if NORMALS
    let moved = move_vertex(input, Vertex(position, normal));
    normal = moved.normal;
#else
    let moved = move_vertex(input, Vertex(position, vec3(0.0)));
#endif
    position = moved.position;
#endif
    rows[0].w -= frame.eye.x;
    rows[1].w -= frame.eye.y;
    rows[2].w -= frame.eye.z;
#if SKIN
    let joints = min(vertex.joints, vec4(pose_layout.joint_count - 1u))
        + pose * pose_layout.joint_count;
    var skin = pose_joints[joints.x] * vertex.weights.x + pose_joints[joints.y] * vertex.weights.y;
    if vertex.weights.z + vertex.weights.w > 0.0 {
        skin += pose_joints[joints.z] * vertex.weights.z + pose_joints[joints.w] * vertex.weights.w;
    }
#if NORMALS
    rows = mat4x4(skin[0], skin[1], skin[2], vec4(0.0, 0.0, 0.0, 1.0)) * rows;
#else
    position = vec4(position, 1.0) * skin;
#endif
#endif

    let offset = vec4(position, 1.0) * rows;
    var out: MeshVaryings;
    out.clip = frame.clip_from_offset * vec4(offset, 1.0);
#if BACK_THEN_FRONT
    out.is_back = vertex.instance >> 31u;
#endif
#if SURFACE
    out.offset = offset;
    out.color = mesh_instances[instance].tint;
#endif
#if TRANSMISSION
    out.scale = sqrt((dot(rows[0].xyz, rows[0].xyz) + dot(rows[1].xyz, rows[1].xyz) + dot(rows[2].xyz, rows[2].xyz)) / 3.0);
#endif
#if COLORS
    out.color *= vertex.color;
#endif
#if NORMALS
    // The cofactor matrix keeps normals true under uneven scale, but a mirror turns them inward.
    let cofactors = mat3x3(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );
#if MIRRORED
    let handedness = -1.0;
#else
    let handedness = 1.0;
#endif
    out.normal = normalize(normal * cofactors) * handedness;
#endif
#if TANGENTS
    out.tangent = vec4(normalize(vec4(tangent, 0.0) * rows), vertex.tangent.w * handedness);
#endif
#if UV0
    out.uv0 = vertex.uv0;
#endif
#if UV1
    out.uv1 = vertex.uv1;
#endif
#if CUSTOM
    out.local = vertex.position;
#endif
    return out;
}
