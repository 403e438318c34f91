//! Chooses between the editor's camera and the game's.

use safi_core::ecs::Without;
use safi_visual::{Camera, RenderTexture};

use super::orbit::OrbitCamera;
use crate::context::EditorContext;
use crate::status::Status;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cameras {
    pub(crate) own: OrbitCamera,
    pub(crate) stays_on_own_camera: bool,
    /// The user's choice of the game's camera while editing, and while the game runs.
    wants_game_camera: [Option<bool>; 2],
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

    /// A choice of camera made during a run lasts until its end.
    pub(crate) fn end_run(&mut self) {
        self.wants_game_camera[1] = None;
    }
}
