use std::time::Duration;

use proptest::prelude::*;
use safi_core::{Clock, Dt, Edit, Engine, Frame, Mode, Phase, Rng, Span, Time, Timer};

use crate::support::*;

#[test]
fn a_new_engine_has_the_defaults() {
    let engine = Engine::new();
    assert_eq!(
        time(&engine),
        Time {
            fixed_delta: 1.0 / 60.0,
            ..Time::default()
        }
    );
    assert_eq!(
        (
            engine.clock().max_steps(),
            engine.clock().scale(),
            engine.mode()
        ),
        (4, 1.0, Mode::Edit)
    );
}

#[test]
fn each_pipeline_sees_the_fields_of_its_own_tick() {
    let (mut engine, seen) = (playing(), Seen::new());
    for phase in [
        Phase::OnUpdate,
        Phase::FixedUpdate,
        Phase::Game,
        Phase::OnStore,
    ] {
        let seen = seen.clone();
        engine
            .add_system(phase, move |time: &Time| seen.push(*time))
            .unwrap();
    }
    engine.set_fixed_step(0.1, 0).unwrap();
    engine.tick(&Frame::new(0.25)).unwrap();
    let at = |fixed_elapsed, fixed_overshoot| Time {
        delta: 0.25,
        elapsed: 0.25,
        frame_count: 1,
        fixed_delta: 0.1,
        fixed_elapsed,
        fixed_overshoot,
    };
    assert_eq!(
        seen.take(),
        [
            at(0.0, 0.0),
            at(0.1, 0.05),
            at(0.2, 0.05),
            at(0.2, 0.05),
            at(0.2, 0.05)
        ]
    );
}

#[test]
fn bad_settings_are_refused_and_zero_means_the_default() {
    let mut engine = Engine::new();
    engine.set_fixed_step(0.5, 9).unwrap();
    for bad in [-1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300] {
        assert!(
            engine
                .set_fixed_step(bad, 1)
                .unwrap_err()
                .to_string()
                .contains("fixed_dt")
        );
        assert!(Span::try_from_secs(bad).is_err());
        assert!(Clock::default().set_scale(bad).is_err());
    }
    assert!(engine.set_fixed_step(1e-30, 1).is_err());
    assert_eq!(
        (time(&engine).fixed_delta, engine.clock().max_steps()),
        (0.5, 9)
    );
    engine.set_fixed_step(0.0, 0).unwrap();
    assert_eq!(
        (engine.clock().step_length(), engine.clock().max_steps()),
        (Span::per_second(60), 4)
    );
    assert_eq!([Span::from(f32::NAN), Span::from(-1.0)], [Span::ZERO; 2]);
}

#[test]
fn time_past_the_cap_is_dropped_and_counted() {
    let mut engine = playing();
    engine.set_fixed_step(0.1, 4).unwrap();
    assert_eq!(steps_in(&mut engine, &Frame::new(0.49)), 4);
    assert_eq!(
        (time(&engine).fixed_overshoot, engine.clock().dropped()),
        (0.09, Span::ZERO)
    );
    assert_eq!(steps_in(&mut engine, &Frame::new(0.44)), 4);
    assert_eq!(
        (time(&engine).fixed_overshoot, engine.clock().dropped()),
        (0.0, Span::from_millis(130))
    );
}

#[test]
fn resuming_never_catches_up() {
    let mut engine = playing();
    run(&mut engine, 1, 61);
    engine.set_mode(Mode::Paused);
    run(&mut engine, 10, 1);
    assert_eq!(time(&engine).fixed_overshoot, 0.0);
    engine.set_mode(Mode::Play);
    assert_eq!(steps_in(&mut engine, &Frame::at_fps(61)), 0);
}

#[test]
fn overshoot_and_alpha_stay_below_a_step_after_rounding() {
    let mut engine = playing();
    engine.set_fixed_step(1.0, 0).unwrap();
    assert_eq!(steps_in(&mut engine, &Frame::new(0.6)), 0);
    assert_eq!(steps_in(&mut engine, &Frame::new(0.4 - 1e-10)), 0);
    assert!((0.99..1.0).contains(&time(&engine).fixed_overshoot));
    assert!((0.99..1.0).contains(&engine.clock().alpha()));
}

#[test]
fn frames_at_any_rate_add_up_exactly() {
    for fps in [30, 75, 144, 59, 61, 165, 997] {
        let mut engine = playing();
        let frame = Frame::new(1.0 / fps as f32);
        (0..10 * fps).for_each(|_| engine.tick(&frame).unwrap());
        assert_eq!(
            (
                engine.clock().steps(),
                time(&engine).elapsed,
                time(&engine).fixed_elapsed
            ),
            (600, 10.0, 10.0),
            "{fps}"
        );
    }
}

#[test]
fn an_hour_has_216000_steps() {
    let mut engine = playing();
    run(&mut engine, 30 * 3600, 30);
    assert_eq!(
        (engine.clock().steps(), engine.clock().elapsed()),
        (216_000, Span::from(3600.0))
    );
}

#[test]
fn the_clock_still_advances_after_thirty_days() {
    let mut engine = playing();
    engine
        .tick(&Frame::new(Duration::from_secs(30 * 86_400)))
        .unwrap();
    let before = engine.clock().elapsed();
    run(&mut engine, 1, 144);
    assert_eq!(engine.clock().elapsed() - before, Span::per_second(144));
}

/// Frames that end at multiples of `1/rate`, each read up to a millisecond early or late.
fn noisy_frames(rate: f64, seed: u64) -> impl Iterator<Item = Frame> {
    let (mut rng, mut noise) = (Rng::new(seed), 0.0);
    std::iter::repeat_with(move || {
        let earlier = std::mem::replace(&mut noise, f64::from(rng.range(-1e-3..1e-3)));
        changed!(
            Frame::new(Duration::from_secs_f64(1.0 / rate + noise - earlier)),
            measured = true
        )
    })
}

#[test]
fn timer_noise_does_not_become_stutter() {
    for (rate, seed) in [(60.0, 1), (59.94, 2), (60.05, 3)] {
        let (mut engine, mut uneven) = (playing(), 0);
        for frame in noisy_frames(rate, seed).take(10_000) {
            uneven += u32::from(steps_in(&mut engine, &frame) != 1);
            let clock = engine.clock();
            assert_eq!(clock.delta(), frame.dt);
            assert!(
                (clock.elapsed().as_secs_f64() - clock.fixed_elapsed().as_secs_f64()).abs()
                    < 2.0 / 60.0
            );
        }
        assert!(uneven <= 20, "{uneven} uneven frames at {rate} Hz");
    }
}

#[test]
fn a_real_hitch_gets_its_steps() {
    let mut engine = playing();
    assert!(
        noisy_frames(60.0, 4)
            .take(100)
            .all(|frame| steps_in(&mut engine, &frame) == 1)
    );
    assert_eq!(
        steps_in(&mut engine, &changed!(Frame::new(0.0494), measured = true)),
        3
    );
    assert!(
        noisy_frames(60.0, 5)
            .take(100)
            .all(|frame| steps_in(&mut engine, &frame) == 1)
    );
}

#[test]
fn a_supplied_dt_is_not_smoothed() {
    assert_eq!(steps_in(&mut playing(), &Frame::new(0.0166)), 0);
}

#[test]
fn the_scale_changes_only_the_pace_of_gameplay() {
    for (scale, frames, steps) in [(1.0 / 16.0, 32, 2), (8.0, 2, 16), (0.0, 5, 0)] {
        let (mut engine, seen) = (playing(), Seen::new());
        for phase in [
            Phase::OnUpdate,
            Phase::FixedUpdate,
            Phase::Game,
            Phase::OnStore,
        ] {
            let seen = seen.clone();
            engine
                .add_system(phase, move |dt: Dt| seen.push((phase, dt.seconds())))
                .unwrap();
        }
        (0..frames).for_each(|_| {
            engine
                .tick(&frame().with_edit(Edit::SetScale(scale)))
                .unwrap()
        });
        assert_eq!(
            (engine.clock().steps(), engine.clock().dropped()),
            (steps, Span::ZERO)
        );
        assert_eq!(engine.clock().elapsed(), Span::per_second(60) * frames);
        for (phase, dt) in seen.take() {
            assert_eq!(
                dt,
                if phase == Phase::Game {
                    (scale / 60.0) as f32
                } else {
                    1.0 / 60.0
                }
            );
        }
    }
}

#[test]
fn timers_ring_on_time_and_count_every_ring() {
    let mut metronome = Timer::repeating(0.25);
    let rings: Vec<u32> = (1..=144)
        .filter(|_| metronome.tick(Span::per_second(144)))
        .collect();
    assert_eq!(rings, [36, 72, 108, 144]);
    assert_eq!(
        (metronome.tick_count(1.125), metronome.fraction()),
        (4, 0.5)
    );

    let mut fuse = Timer::once(1.0);
    assert_eq!(
        [
            fuse.tick(0.5),
            fuse.tick(3.0),
            fuse.tick(3.0),
            fuse.is_finished()
        ],
        [false, true, false, true]
    );
    fuse.reset();
    assert_eq!(fuse.remaining(), Span::from(1.0));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn ticking_by_the_step_gives_one_step_for_ever(step in prop_oneof![(1..1000).prop_map(|hz| 1.0 / hz as f32), 1e-4f32..2.0]) {
        let mut engine = playing();
        engine.set_fixed_step(step.into(), 0).unwrap();
        prop_assert_eq!(time(&engine).fixed_delta, step);
        let duration = Duration::from_secs_f32(step);
        let cases: [(Span, [u64; 2]); 8] = [
            (step.into(), [1, 1]),
            (duration.into(), [1, 1]),
            (Duration::from(engine.clock().step_length()).into(), [1, 1]),
            ((step * 2.0).into(), [2, 2]),
            ((duration * 2).into(), [2, 2]),
            ((step * 3.0).into(), [3, 3]),
            ((step / 2.0).into(), [0, 1]),
            ((duration / 2).into(), [0, 1]),
        ];
        for (dt, expected) in cases {
            prop_assert_eq!([(); 2].map(|()| steps_in(&mut engine, &Frame::new(dt))), expected);
            // Any remainder would one day add up to an extra step.
            prop_assert!(engine.clock().overshoot().as_secs_f64() < 1e-17);
        }
    }

    #[test]
    fn no_time_is_lost_or_invented(microseconds in prop::collection::vec(0u64..150_000, 1..60), hz in 1u32..300) {
        let mut engine = playing();
        engine.set_fixed_step(1.0 / f64::from(hz), 0).unwrap();
        for dt in microseconds {
            prop_assert!(steps_in(&mut engine, &Frame::new(Duration::from_micros(dt))) <= 4);
            let (clock, time) = (engine.clock(), time(&engine));
            let accounted = clock.fixed_elapsed() + clock.overshoot() + clock.dropped();
            prop_assert!((accounted.as_secs_f64() - clock.elapsed().as_secs_f64()).abs() < 1e-7);
            prop_assert!((0.0..time.fixed_delta).contains(&time.fixed_overshoot));
        }
    }

    #[test]
    fn measured_frames_at_any_rate_keep_the_clocks_together(rate in 20.0..400.0, seed: u64) {
        let mut engine = playing();
        noisy_frames(rate, seed).take(300).for_each(|frame| engine.tick(&frame).unwrap());
        let clock = engine.clock();
        prop_assert!((clock.elapsed().as_secs_f64() - clock.fixed_elapsed().as_secs_f64()).abs() < 2.0 / 60.0);
    }

    #[test]
    fn a_float_comes_back_from_a_span_unchanged(seconds in 1e-7f32..1e6, milliseconds in 0u64..1_000_000) {
        prop_assert_eq!(Span::from(seconds).as_secs_f32(), seconds);
        let text = serde_json::to_string(&(milliseconds as f64 / 1e3)).unwrap();
        prop_assert_eq!(serde_json::to_string(&serde_json::from_str::<Span>(&text).unwrap()).unwrap(), text);
    }
}

#[test]
fn a_whole_number_of_frames_comes_back_from_json_exactly() {
    for rate in [30, 60, 75, 144, 1000] {
        for frames in (0..2000).chain([216_000, 5_184_001]) {
            let span = Span::per_second(rate) * frames;
            let json = serde_json::to_string(&span).unwrap();
            let read: Span = serde_json::from_str(&json).unwrap();
            assert!(read == span, "{frames} at {rate} Hz, written as {json}");
        }
    }
}
