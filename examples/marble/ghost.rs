//! A recorded play-through: the rival in the game, and the script of its test.

use std::sync::Arc;

use safi::prelude::*;

use crate::marble::Marble;
use crate::rules::Race;

const VERSION: u32 = 1;
const FILE: &str = "ghost.json";
/// Fixed steps between two samples.
pub(crate) const INTERVAL: u32 = 4;
/// Ten minutes' worth.
const MOST_SAMPLES: usize = 9000;

/// Where the marble was, and what the player did until the next sample.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Sample(pub(crate) Vec3, pub(crate) Vec2);

/// It holds a route as well as the controls, so that it can be followed even if physics has changed
/// a little since.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Playthrough {
    version: u32,
    /// The fixed steps before the race began, in which the level already moved.
    pub(crate) waited: u64,
    pub(crate) steps: u32,
    pub(crate) gems: u32,
    pub(crate) falls: u32,
    /// The steps of the race in which jump was pressed.
    pub(crate) jumps: Vec<u32>,
    pub(crate) samples: Vec<Sample>,
}

/// The play-through that comes with the game.
#[derive(Component)]
#[component(transient)]
pub(crate) struct Ghost(pub(crate) Arc<Playthrough>);

/// The present run so far. It rewinds, so a run can be polished with the timeline.
#[derive(Component, Clone, Default)]
#[component(internal)]
pub(crate) struct Trail(pub(crate) Playthrough);

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    let ghost = Playthrough::load().unwrap_or_else(|error| {
        eprintln!("no ghost to race: {FILE}: {error}");
        Playthrough::default()
    });
    engine.world_mut().set_singleton(Ghost(ghost.into()));
    engine.world_mut().init_singleton::<Trail>();
    engine.add_system(Phase::FixedUpdate, note_down)?;
    engine.add_system(Phase::OnStore, haunt)?;
    Ok(())
}

impl Playthrough {
    fn load() -> Result<Self, BoxError> {
        let loaded: Self = serde_json::from_slice(&std::fs::read(crate::assets().join(FILE))?)?;
        match loaded.version {
            VERSION => Ok(loaded),
            other => Err(format!("it has version {other}, and this game reads {VERSION}").into()),
        }
    }

    pub(crate) fn save(&self) -> Result<(), BoxError> {
        let text = serde_json::to_string(&Self {
            version: VERSION,
            ..self.clone()
        })?;
        let a_sample_a_line = text.replace("]],[[", "]],\n[[") + "\n";
        Ok(safi::scene::write_atomically(
            crate::assets().join(FILE),
            a_sample_a_line.as_bytes(),
        )?)
    }

    /// Where the marble was after that many steps of the race, until it finished.
    pub(crate) fn position(&self, steps: f32) -> Option<Vec3> {
        let place = steps.max(0.0) / INTERVAL as f32;
        let [Sample(from, _), Sample(to, _)] =
            *self.samples.get(place as usize..)?.first_chunk()?;
        let respawned = from.distance(to) > 5.0;
        Some(if respawned {
            from
        } else {
            from.lerp(to, place.fract())
        })
    }
}

fn note_down(
    clock: &Clock,
    actions: Actions,
    race: &Race,
    Trail(trail): &mut Trail,
    marbles: Query<&Transform, With<Marble>>,
) {
    (trail.gems, trail.falls) = (race.gems, race.falls);
    if race.steps == trail.steps || trail.samples.len() == MOST_SAMPLES {
        return;
    }
    if trail.steps == 0 {
        trail.waited = clock.steps() - 1;
    }
    if trail.steps.is_multiple_of(INTERVAL) {
        let position = marbles
            .single()
            .map_or(Vec3::ZERO, |marble| marble.position);
        trail
            .samples
            .push(Sample((position * 100.0).round() / 100.0, Vec2::ZERO));
    }
    if let Some(Sample(_, stick)) = trail.samples.last_mut() {
        *stick = ((*stick + actions.vector("roll") / INTERVAL as f32) * 1000.0).round() / 1000.0;
    }
    trail
        .jumps
        .extend(actions.pressed("jump").then_some(trail.steps));
    trail.steps = race.steps;
}

fn haunt(
    clock: &Clock,
    race: &Race,
    Ghost(ghost): &Ghost,
    marbles: Query<&Transform, With<Marble>>,
    mut draw: Draw,
) {
    if let Some(position) = ghost.position(race.steps as f32 - 1.0 + clock.alpha())
        && let Some(marble) = marbles.single().filter(|_| !race.finished)
    {
        // It fades when close, so as not to hide the marble.
        let opacity = (position.distance(marble.position) * 0.25 - 0.1).clamp(0.0, 0.5);
        draw.shape(
            Shape::sphere(0.48),
            Transform::from_position(position),
            Color::rgba(0.75, 0.95, 1.0, opacity),
        );
    }
}
