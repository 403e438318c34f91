//! What the release had in `safi::assets`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use assets::{Image, Pixels, Sampler, Texture, TextureFilter, UvTransform, Wrap, AnimationClip,
        Interpolation, Keys, NodePose, Pose, Track, TrackError, Color, Alpha, AnimationPlayer, Attach, Camera,
        CustomMesh, DirectionalLight, Hidden, LoadedModel, Material, Model, ModelPose, NodeOverride, PointLight,
        Sky, SpotLight, Draw, Background, Batch, BatchId, CustomShader, DrawCamera, DrawLight, DrawList,
        Environment, Instance, Line, PackedAffine, Screen, ScreenItem, Shader, ShadowSettings, LoadError,
        LoadErrorKind, CameraView, cameras, redraw, install, poll_loads, LoadOptions, LoadProgress, SourceFile,
        AlphaMode, MaterialData, Bounds, Mesh, MeshError, MorphTarget, Topology, ClipSummary, LightKind,
        ModelData, ModelLight, ModelNode, ModelPart, ModelSummary, Projection, Skin, PickHit, Ray, bounds, pick,
        Assets, ClipPreview, Viewport}; }

    let _ = |assets::Image { width, height, pixels }: &assets::Image| {
        let _: &u32 = width; let _: &u32 = height; let _: &assets::Pixels = pixels;
    };
    let _: u32 = assets::Image::MAX_SIDE;
    { fn call(a: impl AsRef<std::path::Path>) -> Result<assets::Image, assets::LoadError> { assets::Image::load(a) } }
    { fn call(a: u32, b: u32, c: impl FnMut(u32, u32) -> [u8; 4]) -> assets::Image { assets::Image::from_fn(a, b, c) } }
    { fn call() -> assets::Image { assets::Image::placeholder() } }
    { fn call(a: &assets::Image, b: impl AsRef<std::path::Path>) -> std::io::Result<()> { assets::Image::save_png(a, b) } }
    { fn call(a: &assets::Image) -> std::io::Result<Vec<u8>> { assets::Image::encode_png(a) } }
    implements!(assets::Image: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |value: &assets::Pixels| match value {
        assets::Pixels::Rgba8 { 0: f0 } => { let _: &Vec<u8> = f0; }
        assets::Pixels::Rgba32F { 0: f0 } => { let _: &Vec<f32> = f0; }
    };
    implements!(assets::Pixels: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |assets::Sampler { magnify, minify, mipmap, wrap, .. }: &assets::Sampler| {
        let _: &assets::TextureFilter = magnify; let _: &assets::TextureFilter = minify;
        let _: &Option<assets::TextureFilter> = mipmap; let _: &[assets::Wrap; 2] = wrap;
    };
    implements!(assets::Sampler: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + Default);

    let _ = |assets::Texture { image, sampler, uv_set, transform, .. }: &assets::Texture| {
        let _: &std::sync::Arc<assets::Image> = image; let _: &assets::Sampler = sampler; let _: &u8 = uv_set;
        let _: &assets::UvTransform = transform;
    };
    { fn call(a: std::sync::Arc<assets::Image>) -> assets::Texture { assets::Texture::new(a) } }
    implements!(assets::Texture: Send + Sync + Clone + std::fmt::Debug);

    let _ = |value: &assets::TextureFilter| match value {
        assets::TextureFilter::Nearest | assets::TextureFilter::Linear => {}
    };
    implements!(assets::TextureFilter: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);

    let _ = |assets::UvTransform { offset, rotation, scale }: &assets::UvTransform| {
        let _: &glam::Vec2 = offset; let _: &f32 = rotation; let _: &glam::Vec2 = scale;
    };
    implements!(assets::UvTransform: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Default);

    let _ = |value: &assets::Wrap| match value {
        assets::Wrap::Repeat | assets::Wrap::Mirror | assets::Wrap::Clamp => {}
    };
    implements!(assets::Wrap: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);

    { fn call(a: impl Into<String>, b: Vec<assets::Track>) -> assets::AnimationClip { assets::AnimationClip::new(a, b) } }
    { fn call<'x>(a: &'x assets::AnimationClip) -> &'x str { assets::AnimationClip::name(a) } }
    { fn call(a: &assets::AnimationClip) -> f32 { assets::AnimationClip::duration(a) } }
    { fn call<'x>(a: &'x assets::AnimationClip) -> &'x [assets::Track] { assets::AnimationClip::tracks(a) } }
    { fn call(a: &assets::AnimationClip, b: f32, c: &mut assets::Pose) { assets::AnimationClip::sample(a, b, c) } }
    implements!(assets::AnimationClip: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |value: &assets::Interpolation| match value {
        assets::Interpolation::Step | assets::Interpolation::Linear | assets::Interpolation::Cubic => {}
    };
    implements!(assets::Interpolation: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq);

    let _ = |value: &assets::Keys| match value {
        assets::Keys::Position { 0: f0 } => { let _: &Vec<glam::Vec3> = f0; }
        assets::Keys::Rotation { 0: f0 } => { let _: &Vec<glam::Quat> = f0; }
        assets::Keys::Scale { 0: f0 } => { let _: &Vec<glam::Vec3> = f0; }
        assets::Keys::MorphWeights { 0: f0 } => { let _: &Vec<f32> = f0; }
        _ => {}
    };
    implements!(assets::Keys: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |assets::NodePose { position, rotation, scale }: &assets::NodePose| {
        let _: &glam::Vec3 = position; let _: &glam::Quat = rotation; let _: &glam::Vec3 = scale;
    };
    let _: assets::NodePose = assets::NodePose::IDENTITY;
    { fn call(a: assets::NodePose) -> glam::Affine3A { assets::NodePose::to_affine(a) } }
    implements!(assets::NodePose: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |assets::Pose { nodes, morph_weights }: &assets::Pose| {
        let _: &Vec<assets::NodePose> = nodes; let _: &Vec<Vec<f32>> = morph_weights;
    };
    { fn call(a: &mut assets::Pose, b: &assets::Pose, c: f32) { assets::Pose::blend(a, b, c) } }
    implements!(assets::Pose: Send + Sync + std::fmt::Debug + Default + PartialEq + Clone);

    { fn call(a: usize, b: assets::Interpolation, c: impl Into<std::sync::Arc<[f32]>>, d: assets::Keys) -> Result<assets::Track, assets::TrackError> { assets::Track::new(a, b, c, d) } }
    { fn call(a: &assets::Track) -> usize { assets::Track::node(a) } }
    { fn call(a: &assets::Track) -> assets::Interpolation { assets::Track::interpolation(a) } }
    { fn call<'x>(a: &'x assets::Track) -> &'x [f32] { assets::Track::times(a) } }
    { fn call<'x>(a: &'x assets::Track) -> &'x assets::Keys { assets::Track::keys(a) } }
    implements!(assets::Track: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |value: &assets::TrackError| match value {
        assets::TrackError::Values { needed, found } => { let _: &usize = needed; let _: &usize = found; }
        assets::TrackError::Times => {}
        _ => {}
    };
    implements!(assets::TrackError: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display);

    let _ = |assets::Color { r, g, b, a }: &assets::Color| {
        let _: &f32 = r; let _: &f32 = g; let _: &f32 = b; let _: &f32 = a;
    };
    let _: assets::Color = assets::Color::WHITE;
    let _: assets::Color = assets::Color::GRAY;
    let _: assets::Color = assets::Color::BLACK;
    let _: assets::Color = assets::Color::RED;
    let _: assets::Color = assets::Color::ORANGE;
    let _: assets::Color = assets::Color::YELLOW;
    let _: assets::Color = assets::Color::GREEN;
    let _: assets::Color = assets::Color::BLUE;
    let _: assets::Color = assets::Color::PURPLE;
    { const fn call(a: f32, b: f32, c: f32) -> assets::Color { assets::Color::rgb(a, b, c) } }
    { const fn call(a: f32, b: f32, c: f32, d: f32) -> assets::Color { assets::Color::rgba(a, b, c, d) } }
    { const fn call(a: u32) -> assets::Color { assets::Color::hex(a) } }
    { fn call(a: f32, b: f32, c: f32) -> assets::Color { assets::Color::hsv(a, b, c) } }
    { const fn call(a: assets::Color, b: f32) -> assets::Color { assets::Color::with_alpha(a, b) } }
    { fn call(a: assets::Color) -> glam::Vec4 { assets::Color::linear(a) } }
    implements!(assets::Color: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |value: &assets::Alpha| match value {
        assets::Alpha::Opaque | assets::Alpha::Cutout | assets::Alpha::Blend => {}
        _ => {}
    };
    implements!(assets::Alpha: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |assets::AnimationPlayer { clip, speed, looping, time, .. }: &assets::AnimationPlayer| {
        let _: &String = clip; let _: &f32 = speed; let _: &bool = looping; let _: &f32 = time;
    };
    { fn call(a: impl Into<String>) -> assets::AnimationPlayer { assets::AnimationPlayer::new(a) } }
    { fn call(a: assets::AnimationPlayer) -> assets::AnimationPlayer { assets::AnimationPlayer::once(a) } }
    { fn call(a: assets::AnimationPlayer, b: f32) -> assets::AnimationPlayer { assets::AnimationPlayer::with_speed(a, b) } }
    { fn call(a: assets::AnimationPlayer, b: f32) -> assets::AnimationPlayer { assets::AnimationPlayer::starting_at(a, b) } }
    { fn call(a: &mut assets::AnimationPlayer, b: &str) { assets::AnimationPlayer::play(a, b) } }
    { fn call(a: &mut assets::AnimationPlayer, b: &str, c: f32) { assets::AnimationPlayer::cross_fade(a, b, c) } }
    { fn call(a: &assets::AnimationPlayer) -> bool { assets::AnimationPlayer::is_finished(a) } }
    implements!(assets::AnimationPlayer: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::Attach { node, .. }: &assets::Attach| {
        let _: &String = node;
    };
    { fn call(a: impl Into<String>) -> assets::Attach { assets::Attach::to(a) } }
    implements!(assets::Attach: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |assets::Camera { active, fov_degrees, orthographic, height, near, far, exposure, .. }: &assets::Camera| {
        let _: &bool = active; let _: &f32 = fov_degrees; let _: &bool = orthographic; let _: &f32 = height;
        let _: &f32 = near; let _: &f32 = far; let _: &f32 = exposure;
    };
    { fn call(a: f32) -> assets::Camera { assets::Camera::perspective(a) } }
    { fn call(a: f32) -> assets::Camera { assets::Camera::orthographic(a) } }
    { fn call(a: assets::Camera, b: f32) -> assets::Camera { assets::Camera::with_near(a, b) } }
    { fn call(a: assets::Camera, b: f32) -> assets::Camera { assets::Camera::with_exposure(a, b) } }
    { fn call(a: &assets::Camera) -> assets::Projection { assets::Camera::projection(a) } }
    { fn call(a: &assets::Camera, b: engine::Transform, c: glam::Vec2, d: glam::Vec2) -> assets::Ray { assets::Camera::ray(a, b, c, d) } }
    { fn call(a: &assets::Camera, b: engine::Transform, c: glam::Vec3, d: glam::Vec2) -> Option<glam::Vec2> { assets::Camera::project(a, b, c, d) } }
    implements!(assets::Camera: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    { fn call(a: assets::Mesh) -> assets::CustomMesh { assets::CustomMesh::new(a) } }
    { fn call<'x>(a: &'x assets::CustomMesh) -> &'x std::sync::Arc<assets::Mesh> { assets::CustomMesh::mesh(a) } }
    { fn call<'x>(a: &'x mut assets::CustomMesh) -> &'x mut assets::Mesh { assets::CustomMesh::edit(a) } }
    implements!(assets::CustomMesh: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |assets::DirectionalLight { color, intensity, shadows, shadow_maps, .. }: &assets::DirectionalLight| {
        let _: &assets::Color = color; let _: &f32 = intensity; let _: &bool = shadows;
        let _: &assets::ShadowSettings = shadow_maps;
    };
    { fn call(a: assets::Color, b: f32) -> assets::DirectionalLight { assets::DirectionalLight::new(a, b) } }
    { fn call(a: assets::DirectionalLight, b: bool) -> assets::DirectionalLight { assets::DirectionalLight::with_shadows(a, b) } }
    implements!(assets::DirectionalLight: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::Hidden: &assets::Hidden| {
    };
    implements!(assets::Hidden: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);

    { fn call<'x>(a: &'x assets::LoadedModel) -> &'x std::sync::Arc<assets::ModelData> { assets::LoadedModel::data(a) } }
    { fn call(a: &assets::LoadedModel, b: &str, c: Option<&assets::AnimationPlayer>, d: Option<&assets::ModelPose>) -> Option<glam::Affine3A> { assets::LoadedModel::node(a, b, c, d) } }
    implements!(assets::LoadedModel: Send + Sync + ecs::Component + Clone + std::fmt::Debug);

    let _ = |assets::Material { metallic, roughness, emissive, emissive_strength, texture, normal_map, tiling, pixelated, alpha, double_sided, unlit, shader, uniforms, .. }: &assets::Material| {
        let _: &f32 = metallic; let _: &f32 = roughness; let _: &assets::Color = emissive;
        let _: &f32 = emissive_strength; let _: &engine::AssetPath = texture; let _: &engine::AssetPath = normal_map;
        let _: &glam::Vec2 = tiling; let _: &bool = pixelated; let _: &assets::Alpha = alpha;
        let _: &bool = double_sided; let _: &bool = unlit; let _: &engine::AssetPath = shader;
        let _: &[glam::Vec4; 4] = uniforms;
    };
    { fn call(a: f32) -> assets::Material { assets::Material::metal(a) } }
    { fn call() -> assets::Material { assets::Material::unlit() } }
    { fn call(a: assets::Color, b: f32) -> assets::Material { assets::Material::glowing(a, b) } }
    { fn call(a: impl Into<engine::AssetPath>) -> assets::Material { assets::Material::textured(a) } }
    { fn call(a: impl Into<engine::AssetPath>) -> assets::Material { assets::Material::shader(a) } }
    { fn call(a: assets::Material, b: f32) -> assets::Material { assets::Material::with_metallic(a, b) } }
    { fn call(a: assets::Material, b: f32) -> assets::Material { assets::Material::with_roughness(a, b) } }
    { fn call(a: assets::Material, b: impl Into<engine::AssetPath>) -> assets::Material { assets::Material::with_texture(a, b) } }
    { fn call(a: assets::Material, b: impl Into<engine::AssetPath>) -> assets::Material { assets::Material::with_normal_map(a, b) } }
    { fn call(a: assets::Material, b: glam::Vec2) -> assets::Material { assets::Material::with_tiling(a, b) } }
    { fn call(a: assets::Material, b: assets::Alpha) -> assets::Material { assets::Material::with_alpha(a, b) } }
    implements!(assets::Material: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::Model { path, lights, .. }: &assets::Model| {
        let _: &engine::AssetPath = path; let _: &bool = lights;
    };
    let _: &str = assets::Model::DEMO;
    { fn call(a: impl Into<engine::AssetPath>) -> assets::Model { assets::Model::new(a) } }
    { fn call() -> assets::Model { assets::Model::demo() } }
    implements!(assets::Model: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::ModelPose { nodes, .. }: &assets::ModelPose| {
        let _: &std::collections::BTreeMap<String, assets::NodeOverride> = nodes;
    };
    { fn call<'x>(a: &'x mut assets::ModelPose, b: &str) -> &'x mut assets::NodeOverride { assets::ModelPose::node(a, b) } }
    implements!(assets::ModelPose: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |assets::NodeOverride { offset, rotation, scale, morph_weights, .. }: &assets::NodeOverride| {
        let _: &glam::Vec3 = offset; let _: &glam::Quat = rotation; let _: &glam::Vec3 = scale;
        let _: &Vec<f32> = morph_weights;
    };
    implements!(assets::NodeOverride: Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::PointLight { color, intensity, range, .. }: &assets::PointLight| {
        let _: &assets::Color = color; let _: &f32 = intensity; let _: &f32 = range;
    };
    { fn call(a: assets::Color, b: f32) -> assets::PointLight { assets::PointLight::new(a, b) } }
    { fn call(a: assets::PointLight, b: f32) -> assets::PointLight { assets::PointLight::with_range(a, b) } }
    implements!(assets::PointLight: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::Sky { image, intensity, background, sun, .. }: &assets::Sky| {
        let _: &engine::AssetPath = image; let _: &f32 = intensity; let _: &Option<assets::Color> = background;
        let _: &bool = sun;
    };
    { fn call(a: impl Into<engine::AssetPath>) -> assets::Sky { assets::Sky::image(a) } }
    { fn call() -> assets::Sky { assets::Sky::dark() } }
    { fn call(a: assets::Sky, b: f32) -> assets::Sky { assets::Sky::with_intensity(a, b) } }
    { fn call(a: assets::Sky, b: assets::Color) -> assets::Sky { assets::Sky::with_background(a, b) } }
    implements!(assets::Sky: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |assets::SpotLight { color, intensity, range, inner_angle, outer_angle, .. }: &assets::SpotLight| {
        let _: &assets::Color = color; let _: &f32 = intensity; let _: &f32 = range; let _: &f32 = inner_angle;
        let _: &f32 = outer_angle;
    };
    { fn call(a: assets::Color, b: f32) -> assets::SpotLight { assets::SpotLight::new(a, b) } }
    { fn call(a: assets::SpotLight, b: f32) -> assets::SpotLight { assets::SpotLight::with_range(a, b) } }
    { fn call(a: assets::SpotLight, b: f32, c: f32) -> assets::SpotLight { assets::SpotLight::with_angles(a, b, c) } }
    implements!(assets::SpotLight: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    { fn call<'w>(a: &'w mut ecs::World) -> assets::Draw<'w> { <assets::Draw<'w>>::of(a) } }
    { fn call<'x, 'w>(a: &'x mut assets::Draw<'w>) -> Option<&'x mut assets::DrawList> { <assets::Draw<'w>>::list(a) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: glam::Vec3, c: glam::Vec3, d: assets::Color) { <assets::Draw<'w>>::line(a, b, c, d) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: engine::Shape, c: engine::Transform, d: assets::Color) { <assets::Draw<'w>>::shape(a, b, c, d) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: &std::sync::Arc<assets::Mesh>, c: engine::Transform, d: assets::Color) { <assets::Draw<'w>>::mesh(a, b, c, d) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: glam::Vec2, c: f32, d: assets::Color, e: impl std::fmt::Display) { <assets::Draw<'w>>::text(a, b, c, d, e) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: glam::Vec2, c: glam::Vec2, d: f32, e: assets::Color, f: impl std::fmt::Display) { <assets::Draw<'w>>::text_at(a, b, c, d, e, f) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: glam::Vec2, c: glam::Vec2, d: assets::Color) { <assets::Draw<'w>>::rect(a, b, c, d) } }
    { fn call<'w>(a: &mut assets::Draw<'w>, b: glam::Vec2, c: glam::Vec2, d: glam::Vec2, e: assets::Color) { <assets::Draw<'w>>::rect_at(a, b, c, d, e) } }
    implements!(assets::Draw<'static>: Send + Sync + ecs::SystemParam);

    let _ = |value: &assets::Background| match value {
        assets::Background::Color { 0: f0 } => { let _: &glam::Vec3 = f0; }
        assets::Background::Sky => {}
        _ => {}
    };
    implements!(assets::Background: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    { fn call(a: &assets::Batch) -> assets::BatchId { assets::Batch::id(a) } }
    { fn call<'x>(a: &'x assets::Batch) -> &'x std::sync::Arc<assets::Mesh> { assets::Batch::mesh(a) } }
    { fn call<'x>(a: &'x assets::Batch) -> &'x std::sync::Arc<assets::MaterialData> { assets::Batch::material(a) } }
    { fn call(a: &assets::Batch) -> usize { assets::Batch::len(a) } }
    { fn call(a: &assets::Batch) -> bool { assets::Batch::is_empty(a) } }
    { fn call(a: &mut assets::Batch) { assets::Batch::clear(a) } }
    { fn call(a: &mut assets::Batch, b: usize) { assets::Batch::resize(a, b) } }
    { fn call(a: &mut assets::Batch, b: assets::Instance) -> u32 { assets::Batch::push(a, b) } }
    { fn call(a: &mut assets::Batch, b: usize) { assets::Batch::swap_remove(a, b) } }
    { fn call<'x>(a: &'x assets::Batch) -> &'x [assets::Instance] { assets::Batch::instances(a) } }
    { fn call<'x>(a: &'x mut assets::Batch) -> &'x mut [assets::Instance] { assets::Batch::instances_mut(a) } }
    { fn call<'x>(a: &'x mut assets::Batch, b: std::ops::Range<usize>) -> &'x mut [assets::Instance] { assets::Batch::range_mut(a, b) } }
    { fn call<'x>(a: &'x mut assets::Batch, b: usize) -> &'x mut assets::Instance { assets::Batch::instance_mut(a, b) } }
    { fn call(a: &assets::Batch) -> usize { assets::Batch::joint_count(a) } }
    { fn call(a: &assets::Batch) -> usize { assets::Batch::morph_count(a) } }
    { fn call<'x>(a: &'x assets::Batch) -> &'x [assets::PackedAffine] { assets::Batch::joints(a) } }
    { fn call<'x>(a: &'x assets::Batch) -> &'x [f32] { assets::Batch::morph_weights(a) } }
    { fn call<'x>(a: &'x mut assets::Batch, b: std::ops::Range<usize>) -> (&'x mut [assets::Instance], &'x mut [assets::PackedAffine], &'x mut [f32]) { assets::Batch::poses_mut(a, b) } }
    implements!(assets::Batch: Send + Sync + std::fmt::Debug);

    implements!(assets::BatchId: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);

    let _ = |assets::CustomShader { shader, uniforms }: &assets::CustomShader| {
        let _: &std::sync::Arc<assets::Shader> = shader; let _: &[glam::Vec4; 4] = uniforms;
    };
    { fn call(a: impl Into<String>, b: impl Into<String>) -> assets::CustomShader { assets::CustomShader::new(a, b) } }
    implements!(assets::CustomShader: Send + Sync + Clone + std::fmt::Debug + PartialEq);

    let _ = |assets::DrawCamera { world_from_view, projection }: &assets::DrawCamera| {
        let _: &glam::Affine3A = world_from_view; let _: &assets::Projection = projection;
    };
    { fn call(a: glam::Vec3, b: glam::Vec3) -> assets::DrawCamera { assets::DrawCamera::looking_at(a, b) } }
    { fn call(a: &assets::DrawCamera, b: glam::Vec2, c: glam::Vec2) -> assets::Ray { assets::DrawCamera::ray(a, b, c) } }
    { fn call(a: &assets::DrawCamera, b: glam::Vec3, c: glam::Vec2) -> Option<glam::Vec2> { assets::DrawCamera::project(a, b, c) } }
    implements!(assets::DrawCamera: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Default);
}
