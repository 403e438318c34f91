//! Sounds in an online game, whose steps may be run again with another outcome.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use safi_core::AssetPath;
use safi_core::ecs::{Entity, World};
use safi_core::online::Pass;

use super::Followed;
use super::voice::Voice;
use crate::Sound;
use crate::shots::{Shot, Shots};
use crate::timing::Flow;

/// A rollback may move a sound by this many seconds, and it is still the same one.
const SHIFT: f64 = 0.1;
/// A sound that is known this many seconds late is still played from its start, since its first
/// moment is what one knows it by.
const LATE: f64 = 0.3;

struct Started {
    /// The number of the copy that is played. The simulation's numbers change in a rollback.
    number: u64,
    clip: AssetPath,
    /// The game time at which it began.
    at: f64,
}

/// The one-shots that the simulation held at the last picture.
#[derive(Default)]
pub(super) struct Heard {
    started: Vec<Started>,
    /// The simulation's count of one-shots then.
    count: Option<u64>,
    next_number: u64,
}

impl Heard {
    /// Adds to `playing` the one-shots that are new, and fades those that have been taken back.
    pub(super) fn follow(
        &mut self,
        shots: &Shots,
        pass: Pass,
        playing: &mut Vec<(Shot, Option<Voice>)>,
    ) {
        let Some(count) = self.count.replace(shots.started) else {
            // The numbers of any that are left from before the match would clash.
            playing.clear();
            return shots
                .recent
                .iter()
                .for_each(|shot| self.start(shot, shots, playing));
        };
        let Some(seconds) = pass.corrected else {
            let new = shots.recent.iter().filter(|shot| shot.number >= count);
            return new.for_each(|shot| self.start(shot, shots, playing));
        };
        let mut unmatched = std::mem::take(&mut self.started);
        for shot in &shots.recent {
            let gap = |old: &Started| (old.at - (shots.seconds - shot.age)).abs();
            let alike = (unmatched.iter().enumerate())
                .filter(|(_, old)| old.clip == shot.sound.clip && gap(old) <= SHIFT);
            match alike.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))) {
                Some((nth, _)) => self.started.push(unmatched.remove(nth)),
                None if shot.age <= seconds + SHIFT => self.start(shot, shots, playing),
                None => {}
            }
        }
        // Older ones are missing only because the simulation has forgotten them.
        unmatched.retain(|old| old.at >= shots.seconds - seconds - SHIFT);
        let is_cancelled =
            |(shot, _): &mut (Shot, _)| unmatched.iter().any(|old| old.number == shot.number);
        let cancelled = playing.extract_if(.., is_cancelled);
        cancelled
            .filter_map(|(_, voice)| voice)
            .for_each(Voice::fade_out);
    }

    fn start(&mut self, shot: &Shot, shots: &Shots, playing: &mut Vec<(Shot, Option<Voice>)>) {
        let (mut own, number) = (shot.clone(), self.next_number);
        self.next_number += 1;
        own.number = number;
        if shot.age <= LATE {
            own.sound.time = (own.sound.time - shot.age * own.sound.rate()).max(0.0);
        }
        playing.push((own, None));
        self.started
            .drain(..self.started.len().saturating_sub(super::MAX_SHOTS));
        self.started.push(Started {
            number,
            clip: shot.sound.clip.clone(),
            at: shots.seconds - shot.age,
        });
    }
}

/// After a rollback, a sound may be on an entity with another handle. Its voice goes with it, and
/// those whose sounds are gone fade.
pub(super) fn rematch(world: &World, voices: &mut BTreeMap<u64, Followed>) {
    let (mut earlier, mut strangers) = (std::mem::take(voices), Vec::new());
    for (entity, sound) in world.read::<(Entity, &Sound)>() {
        match earlier.entry(entity.to_bits()) {
            Entry::Occupied(own) if own.get().clip == sound.clip => {
                _ = voices.insert(entity.to_bits(), own.remove())
            }
            _ => strangers.push((entity, sound)),
        }
    }
    for (entity, sound) in strangers {
        let is_it = |_: &u64, old: &mut Followed| {
            old.clip == sound.clip && (sound.time - old.next_time).abs() <= SHIFT
        };
        voices.extend(
            earlier
                .extract_if(.., is_it)
                .next()
                .map(|(_, old)| (entity.to_bits(), old)),
        );
    }
    earlier
        .into_values()
        .filter_map(|old| old.voice)
        .for_each(Voice::fade_out);
}

/// Whether an entity's sound, which was at `last` in the last picture, has been restarted or moved.
pub(super) fn has_jumped(last: f64, sound: &Sound, flow: Option<Flow>, pass: Pass) -> bool {
    let earliest = if pass.corrected.is_some() {
        -SHIFT
    } else {
        0.0
    };
    let latest = (flow.map_or(0.0, |flow| flow.seconds) + LATE) * sound.rate().max(1.0);
    !(earliest..=latest).contains(&(sound.time - last))
}

/// An entity's sound as it was when it began, if that was just now.
pub(super) fn from_its_start(sound: &Sound) -> Option<Sound> {
    (sound.time <= LATE * sound.rate()).then(|| Sound {
        time: 0.0,
        ..sound.clone()
    })
}
