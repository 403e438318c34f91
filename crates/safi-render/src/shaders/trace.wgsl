// Follows rays through the scene's triangles. The formats are described in bvh.rs, trace_mesh.rs
// and trace_scene.rs.

#if PROBE_PASS | REFLECTIONS
@group(0) @binding(14) var<storage> traced_meshes: array<vec4<u32>>;
@group(0) @binding(15) var<storage> traced_scene: array<vec4<u32>>;

const NO_NODE: u32 = 0xffffffffu;
const LEAF: u32 = 0x80000000u;
const FAR: f32 = 1e30;

struct Hit {
    distance: f32,
    placement: u32,
    triangle: u32,
}

fn as_point(words: vec4<u32>) -> vec3<f32> {
    return bitcast<vec3<f32>>(words.xyz);
}

fn safe_inverse(ray: vec3<f32>) -> vec3<f32> {
    return 1.0 / select(ray, vec3(1e-12), abs(ray) < vec3(1e-12));
}

// How far along a ray a box begins, or `FAR` if the ray misses it.
fn box_entry(low: vec4<u32>, high: vec4<u32>, origin: vec3<f32>, inverse: vec3<f32>, limit: f32) -> f32 {
    let a = (as_point(low) - origin) * inverse;
    let b = (as_point(high) - origin) * inverse;
    let near = min(a, b);
    let far = max(a, b);
    let entry = max(max(near.x, near.y), max(near.z, 0.0));
    return select(FAR, entry, entry <= min(min(far.x, far.y), far.z) * 1.00001 && entry < limit);
}

// The children that a ray meets, nearest first.
fn children(node: array<vec4<u32>, 4>, origin: vec3<f32>, inverse: vec3<f32>, limit: f32) -> vec2<u32> {
    let entries = vec2(box_entry(node[0], node[1], origin, inverse, limit), box_entry(node[2], node[3], origin, inverse, limit));
    let met = select(vec2(NO_NODE), vec2(node[0].w, node[1].w), entries < vec2(FAR));
    return select(met, met.yx, entries.y < entries.x);
}

fn triangle_distance(at: u32, origin: vec3<f32>, ray: vec3<f32>) -> f32 {
    let u_edge = as_point(traced_meshes[at + 1u]);
    let v_edge = as_point(traced_meshes[at + 2u]);
    let from_corner = origin - as_point(traced_meshes[at]);
    let p = cross(ray, v_edge);
    let q = cross(from_corner, u_edge);
    let determinant = dot(u_edge, p);
    let found = vec3(dot(from_corner, p), dot(ray, q), dot(v_edge, q)) / determinant;
    // A little over the edges, so that no ray slips between two triangles.
    let is_hit = determinant != 0.0 && min(found.x, found.y) > -1e-5 && found.x + found.y < 1.00001 && found.z > 0.0;
    return select(FAR, found.z, is_hit);
}

fn local_from_world(placement: u32) -> mat3x4<f32> {
    return mat3x4(
        bitcast<vec4<f32>>(traced_scene[placement]),
        bitcast<vec4<f32>>(traced_scene[placement + 1u]),
        bitcast<vec4<f32>>(traced_scene[placement + 2u]),
    );
}

// The nearest hit within `limit`, or with `any_will_do` the first that is found.
fn trace(start: vec3<f32>, direction: vec3<f32>, limit: f32, any_will_do: bool) -> Hit {
    var hit = Hit(limit, NO_NODE, 0u);
    // It holds the scene's nodes, and from `floor` up those of the mesh that the ray is in.
    var stack: array<u32, 64>;
    stack[0] = bounce.roots.y;
    var height = 1u;
    var floor = 0u;
    var next = bounce.roots.x;
    var placement = NO_NODE;
    var mesh = 0u;
    var origin = start;
    var ray = direction;
    var inverse = safe_inverse(ray);
    loop {
        if next == NO_NODE {
            if height == 0u {
                break;
            }
            if height == floor && placement != NO_NODE {
                placement = NO_NODE;
                origin = start;
                ray = direction;
                inverse = safe_inverse(ray);
            }
            height--;
            next = stack[height];
        }
        if next < LEAF {
            var node: array<vec4<u32>, 4>;
            if placement == NO_NODE {
                node = array(traced_scene[next], traced_scene[next + 1u], traced_scene[next + 2u], traced_scene[next + 3u]);
            } else {
                let at = mesh + next;
                node = array(traced_meshes[at], traced_meshes[at + 1u], traced_meshes[at + 2u], traced_meshes[at + 3u]);
            }
            let met = children(node, origin, inverse, hit.distance);
            next = met.x;
            if met.y != NO_NODE {
                stack[height] = met.y;
                height++;
            }
        } else if next != NO_NODE {
            let first = next & 0x0fffffffu;
            if placement == NO_NODE {
                let own = traced_scene[first + 5u];
                let rows = local_from_world(first);
                placement = first;
                floor = height;
                next = own.x;
                mesh = own.y;
                origin = vec4(start, 1.0) * rows;
                ray = vec4(direction, 0.0) * rows;
                inverse = safe_inverse(ray);
            } else {
                for (var nth = 0u; nth <= ((next >> 28u) & 3u); nth++) {
                    let at = mesh + first + 3u * nth;
                    let distance = triangle_distance(at, origin, ray);
                    if distance < hit.distance {
                        hit = Hit(distance, placement, at);
                        height = select(height, 0u, any_will_do);
                    }
                }
                next = NO_NODE;
            }
        }
    }
    return hit;
}

// The normal of a hit triangle's front.
fn hit_normal(hit: Hit) -> vec3<f32> {
    let local = cross(as_point(traced_meshes[hit.triangle + 1u]), as_point(traced_meshes[hit.triangle + 2u]));
    return normalize((local_from_world(hit.placement) * normalize(local)).xyz);
}

// Whether the ray has met the back of a one-sided surface.
fn is_inside(hit: Hit, ray: vec3<f32>) -> bool {
    return traced_scene[hit.placement + 5u].z == 0u && dot(hit_normal(hit), ray) > 0.0;
}

// How far from a surface a ray must start, so as not to meet that surface.
fn clearance(point: vec3<f32>, distance: f32) -> f32 {
    return 5e-4 * distance + 4e-6 * length(point);
}

// The sun's and the lamps' light at a point. Only the two strongest lamps are tested for shadow,
// and the others are taken to be as hidden as the second.
fn direct_light(point: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    var lights = array(frame.sun_color * saturate(dot(normal, frame.to_sun)), vec3(0.0), vec3(0.0));
    var rays = array(vec4(frame.to_sun, FAR), vec4(0.0), vec4(0.0));
    var strengths = vec2(0.0);
    for (var nth = 0u; nth < bounce.lamp_count; nth++) {
        let lamp = bounce.lamps[nth];
        let arriving = incoming(lamp, lamp.position - point);
        var light = lamp.color * (arriving.w * saturate(dot(normal, arriving.xyz)));
        var strength = light.r + light.g + light.b;
        if strength > strengths.y {
            // It stops short, so that a bulb round the lamp does not count.
            let length = select(0.93 * distance(lamp.position, point), FAR, lamp.inverse_range_squared < 0.0);
            rays[2] = vec4(arriving.xyz, length);
            strengths.y = strength;
            if strength > strengths.x {
                let former = lights[1];
                lights[1] = light;
                light = former;
                rays = array(rays[0], rays[2], rays[1]);
                strengths = strengths.yx;
            }
        }
        lights[2] += light;
    }
    var sum = vec3(0.0);
    for (var nth = 0u; nth < 3u; nth++) {
        if any(lights[nth] > vec3(0.0)) && trace(point, rays[nth].xyz, rays[nth].w, true).placement == NO_NODE {
            sum += lights[nth];
        }
    }
    return sum;
}

// The light that leaves a hit, which is taken to be matte.
fn hit_light(hit: Hit, start: vec3<f32>, ray: vec3<f32>) -> vec3<f32> {
    var normal = hit_normal(hit);
    normal *= -sign(dot(normal, ray));
    let point = start + ray * hit.distance + normal * clearance(start, hit.distance);
    // These hold square roots, which keeps dark colours precise.
    let paint = unpack4x8unorm(traced_meshes[hit.triangle].w).rgb;
    let glow = unpack4x8unorm(traced_meshes[hit.triangle + 1u].w).rgb;
    let albedo = paint * paint * as_point(traced_scene[hit.placement + 3u]);
    let emitted = bitcast<vec4<f32>>(traced_scene[hit.placement + 4u]);
    if emitted.w > 0.0 {
        // An unlit surface has its own colour at any exposure.
        return albedo;
    }
    let around = probe_light(point - frame.eye.xyz, normal, -ray, normal, normal)[0];
    let light = direct_light(point, normal) + ambient_light(normal, 1.0, around);
    // The skin of a dielectric reflects some light of any colour.
    return mix(vec3(0.06), vec3(0.98), albedo) * light + glow * glow * emitted.rgb * frame.exposure;
}
#endif

#if REFLECTIONS
// `blurred` is for a ray that starts under its own mesh, as a smooth normal can make it.
fn reflection(offset: vec3<f32>, face_normal: vec3<f32>, ray: vec3<f32>, roughness: f32, blurred: vec3<f32>) -> vec3<f32> {
    let point = frame.eye.xyz + offset;
    let start = point + face_normal * (2.0 * clearance(point, length(offset)));
    let hit = trace(start, ray, FAR, false);
    if hit.placement == NO_NODE {
        return sky_light(ray, roughness);
    } else if is_inside(hit, ray) {
        return blurred;
    }
    return hit_light(hit, start, ray);
}
#endif
