//! Opening a file in a running editor.

use std::path::Path;
use std::sync::Arc;
use std::task::Poll;

use safi_assets::{Assets, Camera, LoadError, Model, ModelData, RenderTexture, ScreenArea};
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::{AssetPath, AssetRoot, Engine, Name, Transform};
use safi_editor::Editor;
use safi_scene::{Document, SceneEdit};

use crate::Result;
use crate::viewer::{self, Showroom};

/// Frames enough for a Stop, the new scene and its transforms to arrive.
const FRAMES_TO_ARRIVE: u8 = 8;

pub(super) struct Opener {
    /// In the viewer a model replaces the scene; in a game it is added.
    showroom: Option<Showroom>,
    loading: Option<Loading>,
    /// Keeps the last model in memory until its entity asks for it.
    loaded: Option<Arc<ModelData>>,
    /// For how many more frames to look for the new scene's camera, and the old scene's.
    awaited_camera: (u8, Option<Entity>),
}

struct Loading {
    path: AssetPath,
    /// The store logs an error only the first time.
    logged: Option<LoadError>,
    /// The scene's state when the user agreed to replace it.
    agreed_at: u64,
}

impl Opener {
    pub(super) fn new(showroom: Option<Showroom>) -> Self {
        Self {
            showroom,
            loading: None,
            loaded: None,
            awaited_camera: (FRAMES_TO_ARRIVE, None),
        }
    }

    /// Leaves the editor's camera where it is.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn keep_camera(&mut self) {
        self.awaited_camera.0 = 0;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.loading.is_some() || self.awaited_camera.0 > 0
    }

    pub(super) fn open(
        &mut self,
        path: &Path,
        engine: &Engine,
        document: &mut Document,
    ) -> Result<()> {
        self.loading = None;
        if viewer::is_scene(path) {
            document.open(engine, path)?;
            self.await_camera(engine.world());
            return Ok(());
        }
        let path = AssetPath::between(AssetRoot::of(engine.world()), path);
        let (assets, mut logged) = (Assets::of(engine.world()), None);
        if let Poll::Ready(Err(error)) = assets.request::<ModelData>(path.clone()) {
            logged = Some(error);
            assets.reload(path.clone());
        }
        self.loading = Some(Loading {
            path,
            logged,
            agreed_at: document.edit_state(),
        });
        Ok(())
    }

    /// Leaves the scene as it is until a model has loaded, and for good if that fails.
    pub(super) fn poll(
        &mut self,
        engine: &Engine,
        document: &mut Document,
        editor: &mut Editor,
    ) -> Result<()> {
        let Some(loading) = self.loading.take() else {
            return Ok(());
        };
        match Assets::of(engine.world()).request::<ModelData>(loading.path.clone()) {
            Poll::Pending => self.loading = Some(loading),
            Poll::Ready(Err(error)) if loading.logged.as_ref() == Some(&error) => {
                return Err(error.into());
            }
            Poll::Ready(Err(_)) => {}
            Poll::Ready(Ok(model)) => {
                let model = self.loaded.insert(model);
                let Some(showroom) = self.showroom else {
                    return add_model(loading.path, document);
                };
                if document.is_dirty() && document.edit_state() != loading.agreed_at {
                    // It has been edited during the load, so the question is asked again.
                    editor.request_open(loading.path.under(AssetRoot::of(engine.world())));
                    return Ok(());
                }
                document.open_unsaved(engine, &showroom.scene(loading.path, model)?)?;
                self.await_camera(engine.world());
            }
        }
        Ok(())
    }

    fn await_camera(&mut self, world: &World) {
        self.awaited_camera = (FRAMES_TO_ARRIVE, active_camera(world));
    }

    /// Starts the editor's camera where a newly opened scene has its own. In the viewer, also
    /// selects the cube, so that the Inspector has something to show when it falls.
    pub(super) fn aim(&mut self, world: &World, editor: &mut Editor) {
        let (frames @ 1.., old) = &mut self.awaited_camera else {
            return;
        };
        *frames -= 1;
        let Some(camera) = active_camera(world).filter(|new| Some(*new) != *old) else {
            return;
        };
        *frames = 0;
        // Before the first tick there are no world transforms to read.
        let lineage = std::iter::once(camera).chain(world.hierarchy().ancestors(camera));
        let transforms = lineage.filter_map(|entity| world.get::<Transform>(entity));
        let pose = transforms.fold(Affine3A::IDENTITY, |pose, outer| outer.affine() * pose);
        let eye = Vec3::from(pose.translation);
        let forward = pose
            .transform_vector3(Vec3::NEG_Z)
            .normalize_or(Vec3::NEG_Z);
        editor.look_at(eye, eye + forward * orbit_distance(eye, forward));
        if self.showroom.is_some() {
            let names = world.read::<(Entity, &Name)>().into_iter();
            let mut cubes = names.filter(|(_, name)| name.as_str() == viewer::CUBE);
            editor.select(cubes.next().map(|(cube, _)| cube));
        }
    }
}

fn active_camera(world: &World) -> Option<Entity> {
    let cameras = world.read::<(Entity, &Camera)>().into_iter();
    let shown =
        cameras.filter(|&(entity, camera)| camera.active && !world.has::<RenderTexture>(entity));
    let order = |&entity: &Entity| world.get::<ScreenArea>(entity).map(|area| area.order);
    shown.map(|(entity, _)| entity).min_by_key(order)
}

/// How far along a line of sight it comes nearest to the vertical through the origin, or to the
/// origin itself if it looks steeply up or down.
fn orbit_distance(eye: Vec3, forward: Vec3) -> f32 {
    let level = forward.with_y(0.0);
    let along = if level.length() > 0.5 { level } else { forward };
    (-eye.dot(along) / along.length_squared()).max(2.0)
}

fn add_model(path: AssetPath, document: &mut Document) -> Result<()> {
    let name = viewer::model_name(&path).to_string();
    let model = serde_json::to_value(Model::new(path)).map_err(std::io::Error::from)?;
    let components = vec![
        ("Transform".into(), serde_json::json!({})),
        ("Model".into(), model),
    ];
    let label = format!("Add {name}");
    document.edit(
        label,
        [SceneEdit::Create {
            name,
            parent: None,
            components,
        }],
    );
    Ok(())
}
