//! A lone knight's power to turn back time.

use safi::prelude::*;

use crate::hero::Hero;
use crate::quest::{Quest, Stage};

/// How much time a full glass takes back.
pub(crate) const SECONDS: f32 = 5.0;
/// How much one step takes back while the button is held.
const STRIDE: f32 = 0.05;
/// The share of passing time that runs back into the glass.
const REFILL: f32 = 0.2;

/// The time scale over a fallen knight.
const LINGERING: f64 = 0.02;

/// The one thing that a rewind leaves as it is.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hourglass {
    /// Seconds that have been used, and not yet regained.
    pub(crate) spent: f32,
    pub(crate) is_usable: bool,
    is_turning: bool,
    /// How far the picture has lost its colour, from 0 to 1.
    pallor: f32,
}

pub(crate) fn turn(
    (dt, actions): (Dt, Actions),
    (quest, roster, heroes): (&Quest, Option<&Roster>, Query<&Hero>),
    (glass, rewind): (&mut Hourglass, &mut Rewind),
    mut audio: Audio,
) {
    let is_alone = roster.is_none() && heroes.len() == 1;
    glass.is_usable = is_alone && matches!(quest.stage, Stage::Delving | Stage::Fallen);
    let was_turning = glass.is_turning;
    // An empty glass needs a new press, or it would stutter as it refills.
    let is_asked = actions.pressed("rewind") || was_turning && actions.held("rewind");
    glass.is_turning =
        glass.is_usable && is_asked && STRIDE <= rewind.available().min(SECONDS - glass.spent);
    if glass.is_turning {
        glass.spent += STRIDE;
        rewind.by(STRIDE);
    } else {
        glass.spent = (glass.spent - REFILL * dt.seconds()).max(0.0);
        if was_turning {
            audio.play(Sound::new("sounds/return.ogg").with_volume(0.5));
        }
    }
}

/// It runs after the steps, so that no rewind undoes it.
pub(crate) fn show(
    (actions, quest): (Actions, &Quest),
    (glass, clock): (&mut Hourglass, &mut Clock),
    mut grades: Query<&mut ColorGrade>,
) -> safi::engine::Result<()> {
    // Time all but stops over a fallen knight, so that the fall stays within the glass's reach.
    let lingers = glass.is_usable && quest.stage == Stage::Fallen;
    let is_slow = lingers && quest.waited > 0.6 && !actions.held("rewind");
    let (wanted, most) = (
        f32::from(glass.is_turning || lingers),
        6.0 * clock.delta().as_secs_f32(),
    );
    let is_pale = glass.pallor > 0.0;
    glass.pallor += (wanted - glass.pallor).clamp(-most, most);
    for grade in grades.iter_mut().filter(|_| is_pale) {
        grade.saturation = 1.0 - 0.8 * glass.pallor;
        grade.tint = Color::rgb(1.0 - 0.25 * glass.pallor, 1.0 - 0.1 * glass.pallor, 1.0);
    }
    match (is_slow, clock.scale() == LINGERING) {
        (true, false) => clock.set_scale(LINGERING),
        (false, true) => clock.set_scale(1.0),
        _ => Ok(()),
    }
}
