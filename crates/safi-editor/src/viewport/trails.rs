//! Entities' paths over the picture: their trails, and the two sides of a what-if.

use egui::{Align2, Color32, Painter, Pos2, Shape, Ui, vec2};
use safi_core::ecs::World;
use safi_core::glam::{Affine3A, Vec3};
use safi_timeline::Timeline;
use safi_timeline::inquiry::{Ghost, Reading, Subject, Watch, Waypoint, WhatIf};
use safi_visual::Camera;

use super::silhouette::Silhouette;
use super::view::View;
use crate::context::EditorContext;
use crate::theme;

/// A trail reaches this many steps before and after the moment shown.
const TRAIL_STEPS: u64 = 600;
/// More would hide the picture.
const MAX_GHOSTS: usize = 6;
/// The ghosts wait this long at the ends of their paths before they start again.
const REST_SECONDS: f64 = 1.0;
/// So many steps of both futures make the picture of where they part.
const FORK_STEPS: usize = 55;

/// Where the paths of a what-if's first ghost part.
pub(super) struct Fork {
    pub(super) place: Vec3,
    /// The way that the new future goes from there.
    pub(super) heading: Vec3,
    /// Of a sphere round the start of both paths.
    pub(super) centre: Vec3,
    pub(super) radius: f32,
}

impl Fork {
    pub(super) fn of(world: &World, open: &WhatIf) -> Option<Self> {
        let ghost = shown_ghosts(world, open).next()?;
        let last_shared = shared_waypoints(ghost).saturating_sub(1);
        let [old, new] = [&ghost.old, &ghost.new].map(|path| {
            let near = path.iter().skip(last_shared).take(FORK_STEPS);
            near.map(|at| at.position)
        });
        let end = new.clone().next_back();
        let mut all = old.chain(new);
        let place = all.next()?;
        let (min, max) = all.fold((place, place), |(min, max), at| (min.min(at), max.max(at)));
        Some(Self {
            place,
            heading: end.unwrap_or(place) - place,
            centre: (min + max) / 2.0,
            radius: min.distance(max) / 2.0 + 1.0,
        })
    }
}

fn shown_ghosts<'a>(world: &World, open: &'a WhatIf) -> impl Iterator<Item = &'a Ghost> {
    let ghosts = open.ghosts().iter();
    (ghosts.filter(|ghost| !world.has::<Camera>(ghost.entity))).take(MAX_GHOSTS)
}

fn shared_waypoints(ghost: &Ghost) -> usize {
    let pairs = ghost.old.iter().zip(&ghost.new);
    pairs.take_while(|(old, new)| old == new).count()
}

pub(super) fn show(ui: &Ui, cx: &EditorContext, view: View) {
    let Some(timeline) = cx.timeline() else {
        return;
    };
    let painter = ui.painter_at(view.rect);
    for watch in timeline
        .watches()
        .iter()
        .filter(|watch| matches!(watch.subject(), Subject::Place(_)))
    {
        trail(&painter, view, watch, timeline);
    }
    if let Some(open) = timeline.what_if() {
        let seconds = cx.engine().clock().step_length().as_secs_f64();
        let step = ghosts_step(open, timeline, ui.input(|input| input.time), seconds);
        ghosts(&painter, view, cx.world(), open, step);
    }
}

/// A line with a dark edge, which shows on any background.
fn path(painter: &Painter, view: View, points: impl Iterator<Item = Option<Vec3>>, color: Color32) {
    let points: Vec<_> = points.map(|point| view.project(point?)).collect();
    let near = view.rect.expand(4000.0);
    for run in points.split(|point| point.is_none_or(|point| !near.contains(point))) {
        let mut run: Vec<Pos2> = run.iter().flatten().copied().collect();
        run.dedup_by(|a, b| a.distance_sq(*b) < 4.0);
        for stroke in [
            (4.5, Color32::from_black_alpha(color.a() / 2)),
            (2.5, color),
        ] {
            // A sharp turn in one joined line would throw out a long spike.
            painter.extend(
                run.windows(2)
                    .map(|pair| Shape::line_segment([pair[0], pair[1]], stroke)),
            );
        }
    }
}

fn trail(painter: &Painter, view: View, watch: &Watch, timeline: &Timeline) {
    let (changes, now) = (watch.changes(), timeline.step());
    let count = |step: u64| changes.partition_point(|change| change.step <= step);
    let point = |reading: &Option<Reading>| match *reading.as_ref()?.numbers() {
        [x, y, z] => Some(Vec3::new(x as f32, y as f32, z as f32)),
        _ => None,
    };
    let past = &changes[count(now.saturating_sub(TRAIL_STEPS))..count(now)];
    let future = &changes[count(now)..count(now + TRAIL_STEPS)];
    for (changes, color) in [
        (future, theme::VIOLET.gamma_multiply(0.45)),
        (past, theme::VIOLET),
    ] {
        let first = changes.first().map(|change| point(&change.before));
        path(
            painter,
            view,
            first
                .into_iter()
                .chain(changes.iter().map(|change| point(&change.after))),
            color,
        );
    }
}

/// The step shown if the user has gone back into the span, and otherwise one that goes round it.
fn ghosts_step(open: &WhatIf, timeline: &Timeline, now: f64, step_seconds: f64) -> u64 {
    let (first, last) = open.steps().into_inner();
    if (first + 1..last).contains(&timeline.step()) && timeline.is_looking_back() {
        return timeline.step();
    }
    let lead = (0.3 / step_seconds) as u64;
    let first = open
        .parting()
        .map_or(first, |at| at.step.saturating_sub(lead).max(first));
    let ends = open
        .ghosts()
        .iter()
        .flat_map(|ghost| [ghost.old.last(), ghost.new.last()])
        .flatten();
    let last = ends.map(|end| end.step).max().unwrap_or(last).max(first);
    let lap = (last - first) as f64 * step_seconds + REST_SECONDS;
    (first + (now % lap / step_seconds) as u64).min(last)
}

fn ghosts(painter: &Painter, view: View, world: &World, open: &WhatIf, step: u64) {
    for (nth, ghost) in shown_ghosts(world, open).enumerate() {
        let silhouette = Silhouette::of(world, ghost.entity);
        let parting = shared_waypoints(ghost);
        let positions = |path: &[Waypoint]| {
            path.iter()
                .map(|at| Some(at.position))
                .collect::<Vec<_>>()
                .into_iter()
        };
        path(
            painter,
            view,
            positions(&ghost.old[..parting]),
            theme::STRONG.gamma_multiply(0.7),
        );
        for (own, color) in [
            (&ghost.old, theme::OLD_FUTURE),
            (&ghost.new, theme::NEW_FUTURE),
        ] {
            path(
                painter,
                view,
                positions(&own[parting.saturating_sub(1)..]),
                color,
            );
            let Some(at) = own[..own.partition_point(|at| at.step <= step)].last() else {
                continue;
            };
            for outline in silhouette.outlines(
                Affine3A::from_rotation_translation(at.rotation, at.position),
                view,
            ) {
                painter.add(Shape::convex_polygon(
                    outline,
                    color.gamma_multiply(0.3),
                    (1.5, color),
                ));
            }
            view.project(at.position)
                .inspect(|&at| _ = painter.circle_filled(at, 3.0, color));
        }
        let last_shared = parting
            .checked_sub(1)
            .and_then(|nth| view.project(ghost.old[nth].position));
        let step = [&ghost.old, &ghost.new]
            .into_iter()
            .filter_map(|own| own.get(parting))
            .map(|at| at.step)
            .min();
        if let Some((at, step)) = last_shared.zip(step).filter(|_| nth == 0) {
            painter.circle(at, 4.5, theme::STRONG, (1.5, theme::BACKDROP));
            let galley =
                painter.layout_no_wrap(format!("step {step}"), theme::small(), theme::STRONG);
            let rect = Align2::RIGHT_CENTER.anchor_size(at - vec2(14.0, 0.0), galley.size());
            painter.rect_filled(
                rect.expand2(vec2(5.0, 2.0)),
                theme::ROUND,
                theme::BACKDROP.gamma_multiply(0.85),
            );
            painter.galley(rect.min, galley, theme::STRONG);
        }
    }
}
