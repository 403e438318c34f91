//! The knights in Bevy, with no renderer and no meshes: only animation and transform propagation.

use std::time::Duration;

use bevy::animation::AnimationTargetId;
use bevy::app::PluginsState;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use crate::spec::{self, Job, dungeon, knights};

/// The mask groups.
const UPPER: u32 = 0;
const LOWER: u32 = 1;

pub fn run(job: &Job) {
    let mut threads = TaskPoolPlugin::default();
    if job.set_up == 1 {
        threads.task_pool_options = TaskPoolOptions::with_num_threads(1);
    }
    let no_gpu = WgpuSettings {
        backends: None,
        ..default()
    };
    let plugins = (DefaultPlugins.set(threads))
        .set(AssetPlugin {
            file_path: job.models.to_string_lossy().into_owned(),
            ..default()
        })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: no_gpu.into(),
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<WinitPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(StaticTransformOptimizations::Disabled);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
        spec::FRAME_SECONDS,
    )));
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let model =
        WorldAssetRoot(world.load_asset(GltfAssetLabel::Scene(0).from_asset(dungeon::KNIGHT)));
    let clips = [knights::WALK, knights::RUN, knights::ATTACK];
    let [walk, run, attack] = clips.map(|clip| {
        world.load_asset(GltfAssetLabel::Animation(clip.1).from_asset(dungeon::KNIGHT))
    });
    for (place, ..) in knights::all() {
        world.spawn((model.clone(), Transform::from_translation(place.into())));
    }
    let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
    while players.iter(app.world()).count() < knights::all().count() {
        app.update();
    }

    // The gait is masked off the upper body, so no bone samples a clip that it has no use for.
    let (world, mut graph) = (app.world_mut(), AnimationGraph::new());
    let nodes = [(walk, UPPER), (run, UPPER), (attack, LOWER)]
        .map(|(clip, off)| graph.add_clip_with_mask(clip, 1 << off, 1.0, graph.root));
    let mut targets = world.query::<(Entity, &AnimationTargetId, &Name)>();
    for (entity, &target, _) in targets.iter(world) {
        let mut line = std::iter::successors(Some(entity), |&one| {
            Some(world.get::<ChildOf>(one)?.parent())
        });
        let is_upper = line.any(|one| {
            world
                .get::<Name>(one)
                .is_some_and(|name| name.as_str() == knights::UPPER_BODY)
        });
        graph.add_target_to_mask_group(target, if is_upper { UPPER } else { LOWER });
    }
    let graph = world.add_asset::<AnimationGraph>(graph);
    for (entity, (_, pace, speed)) in players
        .iter(world)
        .collect::<Vec<_>>()
        .into_iter()
        .zip(knights::all())
    {
        let mut player = AnimationPlayer::default();
        for (node, weight) in nodes.into_iter().zip([1.0 - pace, pace, 1.0]) {
            player
                .play(node)
                .repeat()
                .set_weight(weight)
                .set_speed(speed);
        }
        world
            .entity_mut(entity)
            .insert((player, AnimationGraphHandle(graph.clone())));
    }
    let meshes: Vec<_> = world
        .query_filtered::<Entity, With<Mesh3d>>()
        .iter(world)
        .collect();
    meshes.into_iter().for_each(|mesh| _ = world.despawn(mesh));

    let mut turns = |world: &World| {
        ["upperleg.l", "upperarm.r"].map(|bone| {
            let found = targets.iter(world).find(|own| own.2.as_str() == bone);
            found
                .and_then(|own| world.get::<Transform>(own.0))
                .expect("a knight has it")
                .rotation
        })
    };
    (0..10).for_each(|_| app.update());
    let before = turns(app.world());
    spec::time_frames(|| app.update());
    let after = turns(app.world());
    assert!(
        before[0] != after[0] && before[1] != after[1],
        "the knights stand still"
    );
}
