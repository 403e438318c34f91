//! Every sound is made from sines and noise when the game starts.

use std::f32::consts::TAU;

use safi::prelude::*;

use crate::marble::{Footing, Marble};

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    let clips = engine.world_mut().init_singleton::<Clips>();
    clips.insert("gem", melody(&[19, 26], 0.06));
    clips.insert("checkpoint", melody(&[0, 7, 12], 0.09));
    clips.insert("fanfare", melody(&[0, 4, 7, 12, 7, 12, 16, 19, 24], 0.11));
    clips.insert("jump", sweep(0.18, 260.0, 560.0));
    clips.insert("boing", sweep(0.4, 120.0, 700.0));
    clips.insert("fall", sweep(0.6, 700.0, 110.0));
    clips.insert("knock", sweep(0.09, 240.0, 90.0));
    clips.insert("crack", noise(0.5, 0.25, |time| 1.2 * (-9.0 * time).exp()));
    clips.insert("rolling", noise(2.0, 0.02, |_| 2.5));
    clips.insert("music", music());
    engine.add_system(Phase::Game, (rumble, knock))?;
    Ok(())
}

/// A bell, `semitones` above middle C, `time` seconds after it was struck.
fn bell(semitones: i32, time: f32) -> f32 {
    if time < 0.0 {
        return 0.0;
    }
    let phase = TAU * 261.63 * (semitones as f32 / 12.0).exp2() * time;
    (phase.sin() + 0.3 * (2.0 * phase).sin()) * (time * 300.0).min(1.0) * (-6.0 * time).exp()
}

fn melody(notes: &[i32], beat: f32) -> Clip {
    Clip::from_fn(notes.len() as f32 * beat + 0.8, |time| {
        notes
            .iter()
            .enumerate()
            .map(|(nth, note)| 0.16 * bell(*note, time - nth as f32 * beat))
            .sum()
    })
}

fn sweep(seconds: f32, from: f32, to: f32) -> Clip {
    Clip::from_fn(seconds, |time| {
        let done = time / seconds;
        0.35 * (TAU * time * (from + (to - from) * done / 2.0)).sin()
            * (time * 400.0).min(1.0)
            * (1.0 - done)
    })
}

fn noise(seconds: f32, brightness: f32, loudness: impl Fn(f32) -> f32) -> Clip {
    let (mut rng, mut level) = (Rng::new(1), 0.0);
    Clip::from_fn(seconds, |time| {
        level += (rng.range(-1.0..1.0) - level) * brightness;
        level * loudness(time)
    })
}

/// Broken chords over a bass. Each note rings on into the next two, also across the loop's end.
fn music() -> Clip {
    const BEAT: f32 = 0.26;
    const CHORDS: [[i32; 4]; 4] = [
        [-12, 4, 7, 11],
        [-15, 0, 4, 7],
        [-19, 0, 4, 9],
        [-17, 2, 7, 9],
    ];
    const PATTERN: [usize; 8] = [0, 1, 2, 3, 0, 2, 3, 1];
    Clip::from_fn(32.0 * BEAT, |time| {
        let ringing = (0..3).map(|ago| {
            let beat = (time / BEAT) as i32 - ago;
            let nth = beat.rem_euclid(32) as usize;
            bell(CHORDS[nth / 8][PATTERN[nth % 8]], time - beat as f32 * BEAT)
        });
        0.12 * ringing.sum::<f32>()
    })
}

/// The scene gives the marble a looping sound, which follows its spin.
fn rumble(dt: Dt, footing: &Footing, marbles: Query<(&Body, &mut Sound), With<Marble>>) {
    for (body, sound) in marbles {
        let pace = (body.angular_velocity.length() / 20.0).min(1.0);
        let wanted = if footing.ground.is_some() { pace } else { 0.0 };
        sound.volume += (wanted - sound.volume) * (20.0 * dt.seconds()).min(1.0);
        sound.speed = 0.7 + pace;
    }
}

fn knock(mut contacts: EventReader<Contact>, mut audio: Audio) {
    let hardest = contacts.read().max_by(|a, b| a.speed.total_cmp(&b.speed));
    if let Some(contact) = hardest.filter(|contact| contact.speed > 2.0) {
        audio.play_at(
            Sound::new("knock")
                .with_volume((contact.speed / 8.0).min(1.5))
                .spatial(10.0, 40.0),
            contact.point,
        );
    }
}
