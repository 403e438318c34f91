//! Events for C systems, which have no readers of their own.

use safi::animation::AnimationEvent;
use safi::ecs::{Component, World};
use safi::engine::{Engine, EventReader, IntoSystems, Phase, Pipeline, WorldExt};
use safi::physics::Contact;
use safi::save::{SaveEvent, Saves};
use safi::scene::{LevelEvent, Levels};

/// What has come since a pipeline last ran.
#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) saves: Vec<SaveEvent>,
    pub(crate) levels: Vec<LevelEvent>,
}

/// Those of the variable, the fixed and the game pipeline, and of an online game's picture. Each refills its own first, so they are no
/// state.
#[derive(Component, Default)]
#[component(transient, path = "safi::Answers")]
struct Inboxes([Answers; 4]);

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    engine.world_mut().init_singleton::<Inboxes>();
    // A singleton cannot be added while flecs runs a C system.
    Saves::of(engine.world_mut());
    Levels::of(engine.world_mut());
    let places = [
        (Phase::OnLoad, "c_events_of_tick"),
        (Phase::FixedUpdate, "c_events_of_step"),
        (Phase::Game, "c_events_of_frame"),
        (Phase::Late, "c_events_of_picture"),
    ];
    for (nth, (phase, name)) in places.into_iter().enumerate() {
        let collect = move |mut saves: EventReader<SaveEvent>,
                            mut levels: EventReader<LevelEvent>,
                            inboxes: &mut Inboxes| {
            inboxes.0[nth] = Answers {
                saves: saves.read().cloned().collect(),
                levels: levels.read().cloned().collect(),
            };
        };
        engine.add_system(phase, collect.named(name).first())?;
    }
    Ok(())
}

/// Those of the running pipeline.
pub(crate) fn answers(world: &World) -> Option<&Answers> {
    let nth = match world.pipeline() {
        Some(Pipeline::Fixed) => 1,
        Some(Pipeline::Game) => 2,
        _ if safi::engine::online::Pass::of(world).is_between_steps() => 3,
        _ => 0,
    };
    Some(&world.singleton::<Inboxes>()?.0[nth])
}

/// The running pipeline's events of gameplay. Each gated pipeline refills it first, so it is no state.
#[derive(Component, Default)]
#[component(transient, path = "safi::Inbox")]
pub(crate) struct Gameplay {
    pub(crate) contacts: Vec<Contact>,
    pub(crate) animation: Vec<AnimationEvent>,
}

impl Gameplay {
    /// Collects one kind of event, by systems whose names start with `name`.
    pub(crate) fn collect<E: Clone + Send + Sync + 'static>(
        engine: &mut Engine,
        name: &str,
        list: fn(&mut Self) -> &mut Vec<E>,
    ) -> safi::Result<()> {
        engine.world_mut().init_singleton::<Self>();
        for (phase, span) in [(Phase::FixedUpdate, "step"), (Phase::Game, "frame")] {
            let collect = move |mut events: EventReader<E>, inbox: &mut Self| {
                list(inbox).clear();
                list(inbox).extend(events.read().cloned());
            };
            engine.add_system(phase, collect.named(&format!("{name}_of_{span}")).first())?;
        }
        Ok(())
    }

    /// `what` names the events for an error.
    pub(crate) fn of<'a>(world: &'a World, what: &str) -> Result<&'a Self, String> {
        let is_gated = world.pipeline().is_some_and(|pipeline| pipeline.is_gated());
        let inbox = world.singleton().filter(|_| is_gated);
        inbox.ok_or_else(|| format!("only fixed and game systems get {what}"))
    }
}
