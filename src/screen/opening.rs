//! Opening a file in a running editor.

use std::path::Path;
use std::sync::Arc;
use std::task::Poll;

use safi_assets::{Assets, LoadError, Model, ModelData};
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{AssetPath, AssetRoot, Engine};
use safi_editor::Editor;
use safi_scene::{Document, SceneEdit};

use crate::Result;
use crate::viewer::{self, Stage};

/// Frames enough for a Stop, the new scene and its transforms to arrive.
const FRAMES_TO_ARRIVE: u8 = 8;

pub(super) struct Opener {
    /// In the viewer a model replaces the scene; in a game it is added.
    stage: Option<Stage>,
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
}

impl Opener {
    pub(super) fn new(stage: Option<Stage>) -> Self {
        Self {
            stage,
            loading: None,
            loaded: None,
            awaited_camera: (FRAMES_TO_ARRIVE, None),
        }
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
        if let Poll::Ready(Err(error)) = assets.request_model(path.clone()) {
            logged = Some(error);
            assets.reload(path.clone());
        }
        self.loading = Some(Loading { path, logged });
        Ok(())
    }

    /// Leaves the scene as it is until a model has loaded, and for good if that fails.
    pub(super) fn poll(&mut self, engine: &Engine, document: &mut Document) -> Result<()> {
        let Some(loading) = self.loading.take() else {
            return Ok(());
        };
        match Assets::of(engine.world()).request_model(loading.path.clone()) {
            Poll::Pending => self.loading = Some(loading),
            Poll::Ready(Err(error)) if loading.logged.as_ref() == Some(&error) => {
                return Err(error.into());
            }
            Poll::Ready(Err(_)) => {}
            Poll::Ready(Ok(model)) => {
                let model = self.loaded.insert(model);
                let Some(stage) = self.stage else {
                    return add_model(loading.path, document);
                };
                document.open_unsaved(engine, &stage.scene(loading.path, model)?)?;
                self.await_camera(engine.world());
            }
        }
        Ok(())
    }

    fn await_camera(&mut self, world: &World) {
        let old = safi_assets::cameras(world)
            .first()
            .map(|found| found.entity);
        self.awaited_camera = (FRAMES_TO_ARRIVE, old);
    }

    /// Starts the editor's camera where a newly opened scene has its own.
    pub(super) fn aim(&mut self, world: &World, editor: &mut Editor) {
        let (frames @ 1.., old) = &mut self.awaited_camera else {
            return;
        };
        *frames -= 1;
        let cameras = safi_assets::cameras(world);
        let Some(new) = cameras
            .first()
            .filter(|new| Some(new.entity) != *old && new.node.is_none())
        else {
            return;
        };
        *frames = 0;
        let pose = new.camera.world_from_view;
        let eye = Vec3::from(pose.translation);
        let forward = pose
            .transform_vector3(Vec3::NEG_Z)
            .normalize_or(Vec3::NEG_Z);
        // Orbit the point of its line of sight that is nearest to the origin.
        editor.look_at(eye, eye + forward * (-eye).dot(forward).max(2.0));
    }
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
