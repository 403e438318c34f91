//! Chooses between the editor's camera and the game's.

use safi_core::ecs::Without;
use safi_core::glam::Vec3;
use safi_timeline::Timeline;
use safi_visual::{Camera, RenderTexture};

use super::orbit::OrbitCamera;
use super::trails::Fork;
use super::view::View;
use crate::context::EditorContext;
use crate::status::Status;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cameras {
    pub(crate) own: OrbitCamera,
    pub(crate) stays_on_own_camera: bool,
    /// The user's choice of the game's camera while editing, and while the game runs.
    wants_game_camera: [Option<bool>; 2],
    /// What to go back to when the open what-if closes. Set once its paths have been in sight.
    before_what_if: Option<Detour>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
enum Detour {
    /// The paths were in sight already.
    Needless,
    From(OrbitCamera, [Option<bool>; 2]),
}

fn is_running(status: Status) -> bool {
    !matches!(status, Status::Editing | Status::Frozen)
}

impl Cameras {
    /// Unless the user says otherwise, a game that has a camera is played through it.
    pub(crate) fn uses_game_camera(&self, cx: &EditorContext) -> bool {
        let running = is_running(cx.status);
        let on_screen = cx
            .world()
            .read_filtered::<&Camera, Without<RenderTexture>>();
        let has_one = || on_screen.iter().any(|camera| camera.active);
        self.wants_game_camera[usize::from(running)]
            .unwrap_or_else(|| running && !self.stays_on_own_camera && has_one())
    }

    pub(crate) fn use_game_camera(&mut self, status: Status, on: bool) {
        self.wants_game_camera[usize::from(is_running(status))] = Some(on);
    }

    /// Turns to where a what-if's futures part, once, if the picture does not show the place.
    pub(super) fn show_what_if(&mut self, cx: &EditorContext, view: View) {
        let Some(open) = cx.timeline().and_then(Timeline::what_if) else {
            if let Some(Detour::From(own, wanted)) = self.before_what_if.take() {
                (self.own, self.wants_game_camera) = (own, wanted);
            }
            return;
        };
        if self.before_what_if.is_some() || open.progress().is_some() {
            return;
        }
        let Some(fork) = Fork::of(cx.world(), open) else {
            return;
        };
        if (view.project(fork.place)).is_some_and(|at| view.rect.contains(at)) {
            self.before_what_if = Some(Detour::Needless);
            return;
        }
        self.before_what_if = Some(Detour::From(self.own, self.wants_game_camera));
        // An arc shows best from its side.
        let side = fork.heading.cross(Vec3::Y).normalize_or(Vec3::Z);
        self.own.view_from(side + Vec3::Y * 0.35);
        (self.own).frame(fork.centre, fork.radius, view.rect.aspect_ratio());
        self.use_game_camera(cx.status, false);
    }

    /// A choice of camera made during a run lasts until its end.
    pub(crate) fn end_run(&mut self) {
        self.wants_game_camera[1] = None;
    }
}
