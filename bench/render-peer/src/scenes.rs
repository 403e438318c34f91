//! The scenes in Bevy.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::camera::visibility::NoCpuCulling;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{
    CascadeShadowConfigBuilder, DirectionalLightShadowMap, GlobalAmbientLight, PointLightShadowMap,
};
use bevy::pbr::{ScreenSpaceAmbientOcclusion, ScreenSpaceAmbientOcclusionQualityLevel};
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::occlusion_culling::OcclusionCulling;
use bevy::world_serialization::WorldInstanceReady;

use crate::dungeon;
use crate::spec::{self, Job, Scene};

/// Counts the frames of motion, so that the last picture matches Safi's.
#[derive(Resource, Default)]
pub struct Motion {
    pub frames: u32,
    frozen: bool,
}

#[derive(Component)]
struct Cube;

/// Seconds into its clip.
#[derive(Component)]
pub struct StartsAt(pub f32);

pub fn moving(motion: Res<Motion>) -> bool {
    !motion.frozen
}

pub fn populate(app: &mut App, job: &Job, target: Handle<Image>) {
    let (scene, gpu_culling_only) = (job.scene, job.set_up.is_multiple_of(2));
    set_stage(app.world_mut(), job, target);
    app.init_resource::<Motion>();
    if scene.camera_moves() {
        let move_camera =
            move |mut motion: ResMut<Motion>,
                  mut camera: Single<&mut Transform, With<Camera3d>>| {
                motion.frames += 1;
                **camera = camera_at(scene, motion.frames);
            };
        app.add_systems(Update, move_camera.run_if(moving));
    }
    match scene {
        Scene::CubesMoving => {
            spawn_cubes(app.world_mut());
            app.insert_resource(StaticTransformOptimizations::Disabled);
            app.add_systems(Update, spin.run_if(moving));
        }
        Scene::CubesStaticShadows => spawn_cubes(app.world_mut()),
        Scene::Foxes => {
            spawn_foxes(app.world_mut(), gpu_culling_only);
            app.insert_resource(StaticTransformOptimizations::Disabled);
        }
        Scene::FirstFrame => {
            let helmet = model(app.world(), spec::HELMET);
            app.world_mut().spawn(helmet);
        }
        _ => dungeon::populate(app, scene, gpu_culling_only),
    }
}

/// Runs one frame, or as many as the animated models take to appear. Time stands still meanwhile.
pub fn wait_until_ready(app: &mut App) {
    let world = app.world_mut();
    let wanted = world.query::<&StartsAt>().iter(world).count();
    let mut running = world.query::<&AnimationGraphHandle>();
    app.update();
    freeze(app.world_mut());
    while running.iter(app.world()).count() < wanted {
        app.update();
    }
    app.world_mut().resource_mut::<Motion>().frozen = false;
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
}

pub fn freeze(world: &mut World) {
    world.resource_mut::<Motion>().frozen = true;
    world.resource_mut::<Time<Virtual>>().pause();
}

fn set_stage(world: &mut World, job: &Job, target: Handle<Image>) {
    let scene = job.scene;
    world.insert_resource(ClearColor(Color::BLACK));
    world.insert_resource(GlobalAmbientLight {
        // Bevy's ambient light comes out dimmer. This makes the dungeon as bright as in Safi.
        brightness: spec::AMBIENT_NITS * 1.45,
        ..default()
    });
    world.insert_resource(DirectionalLightShadowMap {
        size: spec::SHADOW_RESOLUTION as usize,
    });
    let (first, last) = scene.shadow_distances().unwrap_or((10.0, 150.0));
    let mut sun = world.spawn((
        DirectionalLight {
            illuminance: spec::SUN_LUX,
            shadow_maps_enabled: scene.shadow_distances().is_some(),
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: spec::CASCADES as usize,
            first_cascade_far_bound: first,
            maximum_distance: last,
            ..default()
        }
        .build(),
        Transform::IDENTITY.looking_at(spec::SUN_DIRECTION.into(), Vec3::Y),
    ));
    if job.set_up >= 4 {
        sun.insert(OcclusionCulling);
    }
    let mut camera = world.spawn((
        Camera3d::default(),
        RenderTarget::from(target),
        Msaa::Sample4,
        Tonemapping::KhronosPbrNeutral,
        DebandDither::Disabled,
        // This is a factor of 1, Safi's default.
        Exposure {
            ev100: -1.2f32.log2(),
        },
        camera_at(scene, 0),
    ));
    if job.set_up >= 2 {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
    if scene == Scene::DungeonLit {
        // Its cheapest level takes about as many samples as Safi does. It rules MSAA out.
        let occlusion = ScreenSpaceAmbientOcclusion {
            quality_level: ScreenSpaceAmbientOcclusionQualityLevel::Low,
            ..default()
        };
        camera.insert((occlusion, Msaa::Off, Fxaa::default(), Bloom::OLD_SCHOOL));
        world.insert_resource(PointLightShadowMap { size: 512 });
    }
}

fn camera_at(scene: Scene, frame: u32) -> Transform {
    let (eye, target) = scene.camera(frame);
    Transform::from_translation(eye.into()).looking_at(target.into(), Vec3::Y)
}

pub fn cuboid(
    world: &mut World,
    size: [f32; 3],
    color: [f32; 3],
) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let mesh = world.add_asset::<Mesh>(Cuboid::from_size(size.into()));
    let material = world.add_asset::<StandardMaterial>(Color::srgb_from_array(color));
    (Mesh3d(mesh), MeshMaterial3d(material))
}

fn model(world: &World, path: &'static str) -> WorldAssetRoot {
    WorldAssetRoot(world.load_asset(GltfAssetLabel::Scene(0).from_asset(path)))
}

fn spawn_cubes(world: &mut World) {
    let look = cuboid(world, [1.0; 3], spec::CUBE_COLOR);
    let at = |place: [f32; 3]| Transform::from_translation(place.into());
    world.spawn_batch(spec::cubes().map(|place| (Cube, look.clone(), at(place), NoCpuCulling)));
}

fn spawn_foxes(world: &mut World, gpu_culling_only: bool) {
    let ground = cuboid(world, spec::GROUND_SIZE, spec::GROUND_COLOR);
    world.spawn(ground);
    let fox = animated(world, spec::FOX, 2, gpu_culling_only);
    for (place, start) in spec::foxes() {
        let transform = Transform::from_translation(place.into());
        let transform = transform.with_scale(Vec3::splat(spec::FOX_SCALE));
        world.spawn((StartsAt(start), fox.clone(), transform));
    }
}

/// A model whose copies play this clip, once they have appeared.
pub fn animated(
    world: &mut World,
    file: &'static str,
    clip: usize,
    gpu_culling_only: bool,
) -> WorldAssetRoot {
    let clip = world.load_asset(GltfAssetLabel::Animation(clip).from_asset(file));
    let (graph, run) = AnimationGraph::from_clip(clip);
    let graph = world.add_asset::<AnimationGraph>(graph);
    let start_running = move |ready: On<WorldInstanceReady>,
                              mut commands: Commands,
                              starts: Query<&StartsAt>,
                              children: Query<&Children>,
                              meshes: Query<(), With<Mesh3d>>,
                              mut players: Query<&mut AnimationPlayer>| {
        let start = starts.get(ready.entity).map_or(0.0, |start| start.0);
        for part in children.iter_descendants(ready.entity) {
            if let Ok(mut player) = players.get_mut(part) {
                // Safi's first frame has a length, and Bevy's has none.
                player
                    .play(run)
                    .repeat()
                    .seek_to(start + spec::FRAME_SECONDS);
                commands
                    .entity(part)
                    .insert(AnimationGraphHandle(graph.clone()));
            }
            if gpu_culling_only && meshes.contains(part) {
                commands.entity(part).insert(NoCpuCulling);
            }
        }
    };
    world.add_observer(start_running);
    model(world, file)
}

fn spin(mut cubes: Query<&mut Transform, With<Cube>>) {
    (cubes.par_iter_mut()).for_each(|mut cube| cube.rotate_y(spec::FRAME_SECONDS));
}
