// Finds the farthest depth in each square of 8, 32 and 128 pixels. Depth is reversed, so that is the
// least. A workgroup does one square of 128.

// The pyramid comes after the cascades' grids.
const FIRST_CELL: u32 = 4096u;

@group(0) @binding(0) var depth: texture_depth_multisampled_2d;
@group(0) @binding(1) var<storage, read_write> cells: array<f32>;

// The bits of a depth, which sort as it does, inverted so that they can start at zero.
var<workgroup> farthest: array<atomic<u32>, 17>;

@compute @workgroup_size(16, 16)
fn reduce(
    @builtin(global_invocation_id) cell: vec3<u32>,
    @builtin(local_invocation_id) lane: vec3<u32>,
    @builtin(num_workgroups) tiles: vec3<u32>,
) {
    let last = textureDimensions(depth) - 1u;
    var least = 1.0;
    for (var nth = 0u; nth < 64u; nth++) {
        let pixel = min(cell.xy * 8u + vec2(nth % 8u, nth / 8u), last);
        for (var sample = 0; sample < SAMPLES; sample++) {
            least = min(least, textureLoad(depth, pixel, sample));
        }
    }
    cells[FIRST_CELL + cell.y * tiles.x * 16u + cell.x] = least;
    let quarter = lane.y / 4u * 4u + lane.x / 4u;
    atomicMax(&farthest[quarter], ~bitcast<u32>(abs(least)));
    atomicMax(&farthest[16], ~bitcast<u32>(abs(least)));
    workgroupBarrier();

    let count = tiles.x * tiles.y;
    if lane.x % 4u == 0u && lane.y % 4u == 0u {
        let at = FIRST_CELL + count * 256u + cell.y / 4u * tiles.x * 4u + cell.x / 4u;
        cells[at] = bitcast<f32>(~atomicLoad(&farthest[quarter]));
    }
    if lane.x == 0u && lane.y == 0u {
        let at = FIRST_CELL + count * 272u + cell.y / 16u * tiles.x + cell.x / 16u;
        cells[at] = bitcast<f32>(~atomicLoad(&farthest[16]));
    }
}
