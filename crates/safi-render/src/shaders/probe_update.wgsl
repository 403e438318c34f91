// Works out one probe in each workgroup. Its rays are the same every time, so its light depends on
// the scene alone, and cannot flicker.

const RAYS: u32 = 256u;

// For each workgroup: a grid and a cell, a byte each.
@group(1) @binding(0) var<storage> probe_jobs: array<u32>;
// For each workgroup and lane: a texel of light, a texel of depth, and the tile. The atlases cannot
// be written while they are read.
@group(1) @binding(1) var<storage, read_write> probe_results: array<vec4<u32>>;

// With the distance to the hit in cells, negative for the inside of a solid.
var<workgroup> probe_rays: array<vec4<f32>, RAYS>;
// With 1 in w if the ray has reached the sky.
var<workgroup> ray_lights: array<vec4<f32>, RAYS>;
var<workgroup> ray_skies: array<vec4<f32>, RAYS>;

fn texel_direction(lane: u32, side: u32) -> vec3<f32> {
    let place = vec2(f32(lane % side), f32(lane / side)) / f32(side - 1u) * 2.0 - 1.0;
    let y = 1.0 - abs(place.x) - abs(place.y);
    let flat = select(place, fold_octahedron(place), y < 0.0);
    return normalize(vec3(flat.x, y, flat.y));
}

// A Fibonacci spiral, turned for each probe so that neighbours make different errors.
fn ray_direction(lane: u32, tile: vec2<u32>) -> vec3<f32> {
    let shift = fract(vec2<f32>(tile) * mat2x2(0.7548777, 0.5698403, 0.4142136, 0.7320508));
    let y = 1.0 - 2.0 * (f32(lane) + shift.x) / f32(RAYS);
    let angle = 6.2831853 * fract(f32(lane) * 0.618034 + shift.y);
    let ring = sqrt(saturate(1.0 - y * y));
    return vec3(cos(angle) * ring, y, sin(angle) * ring);
}

fn light_texel(direction: vec3<f32>) -> vec4<f32> {
    var light = vec4(0.0);
    var sky = vec4(0.0);
    var open_sky = vec4(0.0);
    for (var nth = 0u; nth < RAYS; nth++) {
        let weight = saturate(dot(direction, probe_rays[nth].xyz));
        light += vec4(ray_lights[nth].rgb, f32(probe_rays[nth].w >= 0.0)) * weight;
        sky += ray_skies[nth] * weight;
        open_sky += ray_skies[nth] * (weight * ray_lights[nth].w);
    }
    // The sky is read in full detail as a surface is drawn. Here is only how much of it is open, and
    // how the open part's colour differs from the whole.
    let open = open_sky.w / sky.w;
    return vec4((light.rgb + open_sky.rgb - sky.rgb * open) / max(light.w, 16.0), open);
}

fn depth_texel(direction: vec3<f32>) -> vec3<f32> {
    var sum = vec3(0.0);
    var inside = 0.0;
    for (var nth = 0u; nth < RAYS; nth++) {
        let ray = probe_rays[nth];
        let nearness = saturate(dot(direction, ray.xyz) * 20.0 - 19.0);
        sum += vec3(abs(ray.w), ray.w * ray.w, 1.0) * (nearness * nearness);
        inside += f32(ray.w < 0.0);
    }
    return vec3(sum.xy / sum.z, 1.0 - smoothstep(0.15, 0.35, inside / f32(RAYS)));
}

@compute @workgroup_size(RAYS)
fn update_probes(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = (vec4(probe_jobs[group.x]) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
    let grid = bounce.grids[job.w];
    let tile = probe_tile(job.w, job.xyz);
    let start = frame.eye.xyz + (grid.first + vec3<f32>(job.xyz) * grid.spacing);
    let ray = ray_direction(lane, tile);

    let hit = trace(start, ray, FAR, false);
    var distance = min(hit.distance / grid.spacing, 2.0);
    var light = vec4(0.0, 0.0, 0.0, 1.0);
    if hit.placement != NO_NODE {
        light = vec4(0.0);
        if is_inside(hit, ray) {
            distance *= -1.0;
        } else {
            light = vec4(min(hit_light(hit, start, ray), vec3(60000.0)), 0.0);
        }
    }
    let sky = sky_light(ray, 0.45);
    probe_rays[lane] = vec4(ray, distance);
    ray_lights[lane] = light;
    ray_skies[lane] = vec4(sky, sky.r + sky.g + sky.b + 1e-9);
    workgroupBarrier();

    var texel = vec4(0.0);
    if lane < u32(LIGHT_TILE * LIGHT_TILE) {
        texel = clamp(light_texel(texel_direction(lane, u32(LIGHT_TILE))), vec4(-60000.0), vec4(60000.0));
    }
    let depth = depth_texel(texel_direction(lane, u32(DEPTH_TILE)));
    let place = tile.x | (tile.y << 8u) | (u32(depth.z * 255.0) << 16u);
    probe_results[group.x * RAYS + lane] = vec4(pack2x16float(texel.xy), pack2x16float(texel.zw), pack2x16float(depth.xy), place);
}
