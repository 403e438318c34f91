// Moves what probe_update.wgsl has found into the atlases.

@group(0) @binding(0) var<storage> results: array<vec4<u32>>;
@group(0) @binding(1) var lights: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var depths: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(256)
fn store_probes(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let result = results[id.x];
    let tile = vec2(result.w & 255u, (result.w >> 8u) & 255u);
    if lane < 64u {
        textureStore(lights, tile * 8u + vec2(lane % 8u, lane / 8u), vec4(unpack2x16float(result.x), unpack2x16float(result.y)));
    }
    textureStore(depths, tile * 16u + vec2(lane % 16u, lane / 16u), vec4(unpack2x16float(result.z), f32(result.w >> 16u) / 255.0, 0.0));
}
