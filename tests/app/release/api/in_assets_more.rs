//! What the release had in `safi::assets`.

use super::*;

#[rustfmt::skip]
fn released() {
    let _ = |assets::DrawLight { kind, position, direction, color, intensity, range, shadows, .. }: &assets::DrawLight| {
        let _: &assets::LightKind = kind; let _: &glam::Vec3 = position; let _: &glam::Vec3 = direction;
        let _: &glam::Vec3 = color; let _: &f32 = intensity; let _: &Option<f32> = range; let _: &bool = shadows;
    };
    { fn call() -> assets::DrawLight { assets::DrawLight::sun() } }
    { fn call(a: glam::Vec3, b: glam::Vec3, c: f32) -> assets::DrawLight { assets::DrawLight::point(a, b, c) } }
    implements!(assets::DrawLight: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::DrawList { camera, exposure, environment, shadows, grid, time, pixels_per_point, lights, lines, outlines, screen, .. }: &assets::DrawList| {
        let _: &assets::DrawCamera = camera; let _: &f32 = exposure; let _: &assets::Environment = environment;
        let _: &assets::ShadowSettings = shadows; let _: &bool = grid; let _: &f32 = time;
        let _: &f32 = pixels_per_point; let _: &Vec<assets::DrawLight> = lights; let _: &Vec<assets::Line> = lines;
        let _: &Vec<(assets::BatchId, u32)> = outlines; let _: &assets::Screen = screen;
    };
    { fn call() -> assets::DrawList { assets::DrawList::new() } }
    { fn call(a: &mut assets::DrawList) { assets::DrawList::begin_frame(a) } }
    { fn call(a: &mut assets::DrawList, b: &std::sync::Arc<assets::Mesh>, c: &std::sync::Arc<assets::MaterialData>) -> assets::BatchId { assets::DrawList::batch_id(a, b, c) } }
    { fn call(a: &mut assets::DrawList, b: &std::sync::Arc<assets::Mesh>, c: &std::sync::Arc<assets::MaterialData>, d: usize) -> assets::BatchId { assets::DrawList::skinned_batch_id(a, b, c, d) } }
    { fn call<'x>(a: &'x assets::DrawList, b: assets::BatchId) -> Option<&'x assets::Batch> { assets::DrawList::get(a, b) } }
    { fn call<'x>(a: &'x mut assets::DrawList, b: assets::BatchId) -> Option<&'x mut assets::Batch> { assets::DrawList::get_mut(a, b) } }
    { fn call<'x>(a: &'x assets::DrawList) -> impl Iterator<Item = &'x assets::Batch> { assets::DrawList::batches(a) } }
    { fn call(a: &mut assets::DrawList, b: &std::sync::Arc<assets::Mesh>, c: &std::sync::Arc<assets::MaterialData>, d: assets::Instance) -> (assets::BatchId, u32) { assets::DrawList::draw(a, b, c, d) } }
    { fn call(a: &mut assets::DrawList, b: glam::Vec3, c: glam::Vec3, d: glam::Vec4) { assets::DrawList::line(a, b, c, d) } }
    implements!(assets::DrawList: Send + Sync + ecs::Component + std::fmt::Debug + Default);

    let _ = |assets::Environment { image, intensity, background, .. }: &assets::Environment| {
        let _: &Option<std::sync::Arc<assets::Image>> = image; let _: &f32 = intensity;
        let _: &assets::Background = background;
    };
    implements!(assets::Environment: Send + Sync + Clone + std::fmt::Debug + Default);

    let _ = |assets::Instance { world_from_local, tint }: &assets::Instance| {
        let _: &assets::PackedAffine = world_from_local; let _: &glam::Vec4 = tint;
    };
    let _: assets::Instance = assets::Instance::IDENTITY;
    { fn call(a: impl Into<assets::PackedAffine>, b: glam::Vec4) -> assets::Instance { assets::Instance::new(a, b) } }
    implements!(assets::Instance: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Line { from, to, color, width, on_top, .. }: &assets::Line| {
        let _: &glam::Vec3 = from; let _: &glam::Vec3 = to; let _: &glam::Vec4 = color; let _: &f32 = width;
        let _: &bool = on_top;
    };
    { fn call(a: glam::Vec3, b: glam::Vec3, c: glam::Vec4) -> assets::Line { assets::Line::new(a, b, c) } }
    implements!(assets::Line: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::PackedAffine { rows }: &assets::PackedAffine| {
        let _: &[glam::Vec4; 3] = rows;
    };
    let _: assets::PackedAffine = assets::PackedAffine::IDENTITY;
    implements!(assets::PackedAffine: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + From<glam::Mat4> + From<glam::Affine3A>);

    { fn call(a: &mut assets::Screen, b: glam::Vec2, c: glam::Vec2, d: glam::Vec2, e: glam::Vec4) { assets::Screen::rect(a, b, c, d, e) } }
    { fn call(a: &mut assets::Screen, b: glam::Vec2, c: glam::Vec2, d: f32, e: glam::Vec4, f: impl std::fmt::Display) { assets::Screen::text(a, b, c, d, e, f) } }
    { fn call<'x>(a: &'x assets::Screen) -> impl Iterator<Item = assets::ScreenItem<'x>> { assets::Screen::items(a) } }
    { fn call(a: &mut assets::Screen) { assets::Screen::clear(a) } }
    implements!(assets::Screen: Send + Sync + Clone + std::fmt::Debug + Default);

    implements!(assets::ScreenItem<'static>: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Shader { name, source }: &assets::Shader| {
        let _: &String = name; let _: &String = source;
    };
    implements!(assets::Shader: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq);

    let _ = |assets::ShadowSettings { cascades, resolution, first_distance, distance, .. }: &assets::ShadowSettings| {
        let _: &u32 = cascades; let _: &u32 = resolution; let _: &f32 = first_distance; let _: &f32 = distance;
    };
    implements!(assets::ShadowSettings: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    { fn call<'x>(a: &'x assets::LoadError) -> &'x std::path::Path { assets::LoadError::path(a) } }
    { fn call(a: &assets::LoadError) -> assets::LoadErrorKind { assets::LoadError::kind(a) } }
    implements!(assets::LoadError: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::error::Error);

    let _ = |value: &assets::LoadErrorKind| match value {
        assets::LoadErrorKind::Unreadable | assets::LoadErrorKind::Malformed | assets::LoadErrorKind::Unsupported |
        assets::LoadErrorKind::TooLarge | assets::LoadErrorKind::Cancelled => {}
        _ => {}
    };
    implements!(assets::LoadErrorKind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq);

    let _ = |assets::CameraView { entity, node, camera, .. }: &assets::CameraView| {
        let _: &ecs::Entity = entity; let _: &Option<String> = node; let _: &assets::DrawCamera = camera;
    };
    implements!(assets::CameraView: Send + Sync + Clone + std::fmt::Debug + PartialEq);
    { fn call(a: &ecs::World) -> Vec<assets::CameraView> { assets::cameras(a) } }
    { fn call(a: &mut ecs::World) { assets::redraw(a) } }
    { fn call(a: &mut engine::Engine) -> engine::Result<()> { assets::install(a) } }
    { fn call(a: &ecs::World, b: &mut Vec<engine::Edit>) { assets::poll_loads(a, b) } }

    { fn call(a: assets::LoadOptions, b: usize) -> assets::LoadOptions { assets::LoadOptions::scene(a, b) } }
    { fn call(a: assets::LoadOptions, b: &assets::LoadProgress) -> assets::LoadOptions { assets::LoadOptions::progress(a, b) } }
    { fn call(a: assets::LoadOptions, b: u64) -> assets::LoadOptions { assets::LoadOptions::memory_limit(a, b) } }
    implements!(assets::LoadOptions: Send + Sync + Clone + std::fmt::Debug + Default);

    { fn call(a: &assets::LoadProgress) -> f32 { assets::LoadProgress::fraction(a) } }
    { fn call(a: &assets::LoadProgress) { assets::LoadProgress::cancel(a) } }
    implements!(assets::LoadProgress: Send + Sync + Clone + std::fmt::Debug + Default);

    let _ = |assets::SourceFile { path, hash, .. }: &assets::SourceFile| {
        let _: &std::path::PathBuf = path; let _: &u64 = hash;
    };
    { fn call(a: impl Into<std::path::PathBuf>) -> Result<assets::SourceFile, assets::LoadError> { assets::SourceFile::read(a) } }
    implements!(assets::SourceFile: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq);

    let _ = |value: &assets::AlphaMode| match value {
        assets::AlphaMode::Mask { 0: f0 } => { let _: &f32 = f0; }
        assets::AlphaMode::Opaque | assets::AlphaMode::Blend => {}
        _ => {}
    };
    implements!(assets::AlphaMode: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::MaterialData { base_color, base_color_map, metallic, roughness, metallic_roughness_map, normal_map, normal_scale, occlusion_map, occlusion_strength, emissive, emissive_map, alpha, double_sided, unlit, custom, .. }: &assets::MaterialData| {
        let _: &glam::Vec4 = base_color; let _: &Option<assets::Texture> = base_color_map; let _: &f32 = metallic;
        let _: &f32 = roughness; let _: &Option<assets::Texture> = metallic_roughness_map;
        let _: &Option<assets::Texture> = normal_map; let _: &f32 = normal_scale;
        let _: &Option<assets::Texture> = occlusion_map; let _: &f32 = occlusion_strength;
        let _: &glam::Vec3 = emissive; let _: &Option<assets::Texture> = emissive_map;
        let _: &assets::AlphaMode = alpha; let _: &bool = double_sided; let _: &bool = unlit;
        let _: &Option<assets::CustomShader> = custom;
    };
    implements!(assets::MaterialData: Send + Sync + Clone + std::fmt::Debug + Default);

    let _ = |assets::Bounds { min, max }: &assets::Bounds| {
        let _: &glam::Vec3 = min; let _: &glam::Vec3 = max;
    };
    { fn call(a: impl IntoIterator<Item = glam::Vec3>) -> Option<assets::Bounds> { assets::Bounds::around(a) } }
    { fn call(a: assets::Bounds, b: assets::Bounds) -> assets::Bounds { assets::Bounds::union(a, b) } }
    { fn call(a: assets::Bounds) -> glam::Vec3 { assets::Bounds::center(a) } }
    { fn call(a: assets::Bounds) -> glam::Vec3 { assets::Bounds::size(a) } }
    { fn call(a: assets::Bounds, b: glam::Affine3A) -> assets::Bounds { assets::Bounds::transformed(a, b) } }
    implements!(assets::Bounds: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize);

    let _ = |assets::Mesh { topology, positions, normals, tangents, uvs, colors, joints, weights, morph_targets, indices }: &assets::Mesh| {
        let _: &assets::Topology = topology; let _: &Vec<[f32; 3]> = positions; let _: &Vec<[f32; 3]> = normals;
        let _: &Vec<[f32; 4]> = tangents; let _: &[Vec<[f32; 2]>; 2] = uvs; let _: &Vec<[f32; 4]> = colors;
        let _: &Vec<[u16; 4]> = joints; let _: &Vec<[f32; 4]> = weights;
        let _: &Vec<assets::MorphTarget> = morph_targets; let _: &Vec<u32> = indices;
    };
    { fn call(a: &mut assets::Mesh) -> Result<(), assets::MeshError> { assets::Mesh::generate_flat_normals(a) } }
    { fn call(a: &mut assets::Mesh) -> Result<(), assets::MeshError> { assets::Mesh::generate_smooth_normals(a) } }
    { fn call(a: &mut assets::Mesh) -> Result<(), assets::MeshError> { assets::Mesh::generate_tangents(a) } }
    { fn call(a: glam::Vec3) -> assets::Mesh { assets::Mesh::cuboid(a) } }
    { fn call(a: glam::Vec3, b: f32) -> assets::Mesh { assets::Mesh::rounded_cuboid(a, b) } }
    { fn call(a: glam::Vec2) -> assets::Mesh { assets::Mesh::plane(a) } }
    { fn call(a: f32) -> assets::Mesh { assets::Mesh::sphere(a) } }
    { fn call(a: f32, b: f32) -> assets::Mesh { assets::Mesh::capsule(a, b) } }
    { fn call(a: f32, b: f32) -> assets::Mesh { assets::Mesh::cylinder(a, b) } }
    { fn call(a: f32, b: f32) -> assets::Mesh { assets::Mesh::cone(a, b) } }
    { fn call(a: f32, b: f32) -> assets::Mesh { assets::Mesh::torus(a, b) } }
    { fn call(a: &[glam::Vec2], b: u32) -> assets::Mesh { assets::Mesh::lathe(a, b) } }
    { fn call(a: &assets::Mesh) -> Result<(), assets::MeshError> { assets::Mesh::validate(a) } }
    { fn call(a: &assets::Mesh) -> Option<assets::Bounds> { assets::Mesh::bounds(a) } }
    { fn call(a: &assets::Mesh) -> usize { assets::Mesh::triangles(a) } }
    implements!(assets::Mesh: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned + engine::GeometrySource);

    let _ = |value: &assets::MeshError| match value {
        assets::MeshError::Length { attribute, found, vertices } => { let _: &&'static str = attribute; let _: &usize = found; let _: &usize = vertices; }
        assets::MeshError::NotFinite { attribute, vertex } => { let _: &&'static str = attribute; let _: &usize = vertex; }
        assets::MeshError::IndexOutOfRange { at, index, vertices } => { let _: &usize = at; let _: &u32 = index; let _: &usize = vertices; }
        assets::MeshError::IndexCount { found, corners } => { let _: &usize = found; let _: &usize = corners; }
        _ => {}
    };
    implements!(assets::MeshError: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display);

    let _ = |assets::MorphTarget { positions, normals, tangents }: &assets::MorphTarget| {
        let _: &Vec<[f32; 3]> = positions; let _: &Vec<[f32; 3]> = normals; let _: &Vec<[f32; 3]> = tangents;
    };
    implements!(assets::MorphTarget: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |value: &assets::Topology| match value {
        assets::Topology::Triangles | assets::Topology::Lines | assets::Topology::Points => {}
    };
    { fn call(a: assets::Topology) -> usize { assets::Topology::corners(a) } }
    implements!(assets::Topology: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |assets::ClipSummary { name, seconds, .. }: &assets::ClipSummary| {
        let _: &String = name; let _: &f32 = seconds;
    };
    implements!(assets::ClipSummary: Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize);

    let _ = |value: &assets::LightKind| match value {
        assets::LightKind::Spot { inner, outer } => { let _: &f32 = inner; let _: &f32 = outer; }
        assets::LightKind::Directional | assets::LightKind::Point => {}
        _ => {}
    };
    implements!(assets::LightKind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::ModelData { nodes, skins, clips, scenes, scene, extensions, warnings, files, missing_files, .. }: &assets::ModelData| {
        let _: &Vec<assets::ModelNode> = nodes; let _: &Vec<assets::Skin> = skins;
        let _: &Vec<assets::AnimationClip> = clips; let _: &Vec<String> = scenes; let _: &usize = scene;
        let _: &Vec<String> = extensions; let _: &Vec<String> = warnings; let _: &Vec<assets::SourceFile> = files;
        let _: &Vec<std::path::PathBuf> = missing_files;
    };
    { fn call() -> assets::ModelData { assets::ModelData::demo() } }
    { fn call(a: impl AsRef<std::path::Path>) -> Result<assets::ModelData, assets::LoadError> { assets::ModelData::load(a) } }
    { fn call(a: impl AsRef<std::path::Path>, b: &assets::LoadOptions) -> Result<assets::ModelData, assets::LoadError> { assets::ModelData::load_with(a, b) } }
    { fn call(a: &str, b: &[u8], c: &assets::LoadOptions) -> Result<assets::ModelData, assets::LoadError> { assets::ModelData::from_bytes(a, b, c) } }
    { fn call(a: &assets::ModelData) -> Option<assets::Bounds> { assets::ModelData::bounds(a) } }
    { fn call(a: &assets::ModelData, b: &assets::Pose) -> Option<assets::Bounds> { assets::ModelData::posed_bounds(a, b) } }
    { fn call(a: &assets::ModelData) -> assets::ModelSummary { assets::ModelData::summary(a) } }
    { fn call(a: &assets::ModelData) -> u64 { assets::ModelData::triangles(a) } }
    { fn call(a: &assets::ModelData, b: &str) -> Option<usize> { assets::ModelData::find_node(a, b) } }
    { fn call(a: &assets::ModelData, b: &str) -> Option<usize> { assets::ModelData::find_clip(a, b) } }
    { fn call(a: &assets::ModelData) -> assets::Pose { assets::ModelData::rest_pose(a) } }
    { fn call(a: &assets::ModelData, b: &assets::Pose, c: &mut Vec<glam::Affine3A>) { assets::ModelData::model_from_nodes(a, b, c) } }
    implements!(assets::ModelData: Send + Sync + engine::GeometrySource + Clone + std::fmt::Debug + Default);

    let _ = |assets::ModelLight { kind, color, intensity, range, .. }: &assets::ModelLight| {
        let _: &assets::LightKind = kind; let _: &glam::Vec3 = color; let _: &f32 = intensity;
        let _: &Option<f32> = range;
    };
    { fn call(a: assets::LightKind, b: f32) -> assets::ModelLight { assets::ModelLight::new(a, b) } }
    implements!(assets::ModelLight: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::ModelNode { name, parent, position, rotation, scale, parts, skin, morph_weights, instances, camera, light, .. }: &assets::ModelNode| {
        let _: &String = name; let _: &Option<usize> = parent; let _: &glam::Vec3 = position;
        let _: &glam::Quat = rotation; let _: &glam::Vec3 = scale; let _: &Vec<assets::ModelPart> = parts;
        let _: &Option<usize> = skin; let _: &Vec<f32> = morph_weights; let _: &Vec<glam::Affine3A> = instances;
        let _: &Option<assets::Projection> = camera; let _: &Option<assets::ModelLight> = light;
    };
    { fn call(a: impl Into<String>, b: Option<usize>, c: assets::NodePose) -> assets::ModelNode { assets::ModelNode::new(a, b, c) } }
    { fn call(a: &assets::ModelNode) -> assets::NodePose { assets::ModelNode::rest_pose(a) } }
    implements!(assets::ModelNode: Send + Sync + Clone + std::fmt::Debug);

    let _ = |assets::ModelPart { mesh, material }: &assets::ModelPart| {
        let _: &std::sync::Arc<assets::Mesh> = mesh; let _: &std::sync::Arc<assets::MaterialData> = material;
    };
    implements!(assets::ModelPart: Send + Sync + Clone + std::fmt::Debug);

    let _ = |assets::ModelSummary { triangles, bounds, animations, skins, nodes, meshes, materials, images, cameras, lights, scene, scenes, clips, extensions, warnings, .. }: &assets::ModelSummary| {
        let _: &u64 = triangles; let _: &Option<assets::Bounds> = bounds; let _: &usize = animations;
        let _: &usize = skins; let _: &usize = nodes; let _: &usize = meshes; let _: &usize = materials;
        let _: &usize = images; let _: &usize = cameras; let _: &usize = lights; let _: &usize = scene;
        let _: &Vec<String> = scenes; let _: &Vec<assets::ClipSummary> = clips; let _: &Vec<String> = extensions;
        let _: &Vec<String> = warnings;
    };
    { fn call(a: impl AsRef<std::path::Path>, b: &assets::LoadOptions) -> Result<assets::ModelSummary, assets::LoadError> { assets::ModelSummary::load(a, b) } }
    implements!(assets::ModelSummary: Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + std::fmt::Display);

    let _ = |value: &assets::Projection| match value {
        assets::Projection::Perspective { fov_y, near } => { let _: &f32 = fov_y; let _: &f32 = near; }
        assets::Projection::Orthographic { height, near, far } => { let _: &f32 = height; let _: &f32 = near; let _: &f32 = far; }
    };
    implements!(assets::Projection: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Skin { name, joints, inverse_bind, .. }: &assets::Skin| {
        let _: &String = name; let _: &Vec<usize> = joints; let _: &Vec<glam::Affine3A> = inverse_bind;
    };
    { fn call<'x>(a: &'x assets::Skin, b: &'x [glam::Affine3A]) -> impl ExactSizeIterator<Item = glam::Affine3A> { assets::Skin::joint_transforms(a, b) } }
    implements!(assets::Skin: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq);

    let _ = |assets::PickHit { entity, distance, point, .. }: &assets::PickHit| {
        let _: &ecs::Entity = entity; let _: &f32 = distance; let _: &glam::Vec3 = point;
    };
    implements!(assets::PickHit: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Ray { origin, direction }: &assets::Ray| {
        let _: &glam::Vec3 = origin; let _: &glam::Vec3 = direction;
    };
    { fn call(a: &assets::Ray, b: f32) -> glam::Vec3 { assets::Ray::at(a, b) } }
    { fn call(a: &assets::Ray, b: glam::Vec3, c: glam::Vec3) -> Option<glam::Vec3> { assets::Ray::meet_plane(a, b, c) } }
    implements!(assets::Ray: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);
    { fn call(a: &ecs::World, b: ecs::Entity) -> Option<assets::Bounds> { assets::bounds(a, b) } }
    { fn call(a: &ecs::World, b: assets::Ray) -> Option<assets::PickHit> { assets::pick(a, b) } }

    { fn call(a: &assets::Assets) -> std::io::Result<()> { assets::Assets::watch(a) } }
    { fn call(a: &ecs::World) -> assets::Assets { assets::Assets::of(a) } }
    { fn call(a: &assets::Assets, b: impl Into<engine::AssetPath>) -> Result<std::sync::Arc<assets::ModelData>, assets::LoadError> { assets::Assets::model(a, b) } }
    { fn call(a: &assets::Assets, b: &str, c: assets::ModelData) -> engine::AssetPath { assets::Assets::add_model(a, b, c) } }
    { fn call(a: &assets::Assets, b: &str, c: assets::Mesh) -> engine::AssetPath { assets::Assets::add_mesh(a, b, c) } }
    { fn call(a: &assets::Assets, b: &str, c: assets::Image) -> engine::AssetPath { assets::Assets::add_image(a, b, c) } }
    { fn call(a: &assets::Assets, b: &str, c: impl Into<String>) -> engine::AssetPath { assets::Assets::add_shader(a, b, c) } }
    { fn call(a: &assets::Assets, b: impl Into<engine::AssetPath>) { assets::Assets::reload(a, b) } }
    { fn call(a: &assets::Assets) -> Vec<(engine::AssetPath, f32)> { assets::Assets::loading(a) } }
    { fn call(a: &assets::Assets) -> Vec<engine::AssetPath> { assets::Assets::loaded(a) } }
    { fn call(a: &assets::Assets) -> Vec<String> { assets::Assets::problems(a) } }
    { fn call(a: &assets::Assets) -> Vec<assets::SourceFile> { assets::Assets::files(a) } }
    implements!(assets::Assets: Send + Sync + ecs::Component + Clone + Default + std::fmt::Debug);

    let _ = |assets::ClipPreview { entity, clip, seconds }: &assets::ClipPreview| {
        let _: &ecs::Entity = entity; let _: &usize = clip; let _: &f32 = seconds;
    };
    implements!(assets::ClipPreview: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Viewport { camera, grid, selected, preview, .. }: &assets::Viewport| {
        let _: &Option<assets::DrawCamera> = camera; let _: &bool = grid; let _: &Vec<ecs::Entity> = selected;
        let _: &Option<assets::ClipPreview> = preview;
    };
    implements!(assets::Viewport: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq);
}
