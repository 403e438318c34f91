//! The list itself: its settings and its batches.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_model::{MaterialData, Mesh};

use crate::{
    Batch, BatchId, DrawCamera, DrawDecal, DrawLight, DrawParticles, Effects, EmitterPose,
    Environment, FontList, ImageView, Instance, Lighting, Line, PassData, Screen, ShadowSettings,
    View,
};

/// The renderer's only input. Keep one for the life of the app: it reuses its memory, and tells
/// the renderer which instances changed.
///
/// Batches from [`batch_id`](Self::batch_id) and the settings last until they are changed.
/// Lights, decals, particles, lines, outlines, the screen, labels, pass data and meshes from
/// [`draw`](Self::draw) last until the next [`begin_frame`](Self::begin_frame).
///
/// In an engine it is a singleton outside the simulation, complete when a tick returns.
#[derive(Debug)]
#[cfg_attr(
    feature = "ecs",
    derive(safi_ecs::Component),
    component(transient, path = "safi::DrawList")
)]
pub struct DrawList {
    /// The point of view.
    pub camera: DrawCamera,
    /// Multiplies all light before tone mapping. At 1, a white surface that faces π lux is white.
    pub exposure: f32,
    /// The camera's fog, bloom and the like.
    pub effects: Effects,
    /// Views that are drawn after the list's own, and so over it.
    pub more_views: Vec<View>,
    /// Views that are drawn into images, in this order and before all others.
    pub image_views: Vec<ImageView>,
    /// Light from all around, and what shows behind everything.
    pub environment: Environment,
    /// The reach and detail of the sun's shadows.
    pub shadows: ShadowSettings,
    /// Other shadows, and light that bounces.
    pub lighting: Lighting,
    /// Shows the editor's grid on the plane y = 0.
    pub grid: bool,
    /// Seconds, as custom shaders see them.
    pub time: f32,
    /// Physical pixels to one point, the unit of [`screen`](Self::screen) and of line widths.
    pub pixels_per_point: f32,
    /// The fonts of the screen's text, which come before the built-in one.
    pub fonts: FontList,
    /// This frame's lights. There is no sun unless one is added: see [`DrawLight::sun`].
    pub lights: Vec<DrawLight>,
    /// This frame's decals. Later ones cover earlier ones.
    pub decals: Vec<DrawDecal>,
    /// This frame's particles.
    pub particles: Vec<DrawParticles>,
    /// The poses that [`DrawParticles::path`] picks from.
    pub emitter_poses: Vec<EmitterPose>,
    /// This frame's lines.
    pub lines: Vec<Line>,
    /// This frame's selected instances, each by its batch and its index there.
    pub outlines: Vec<(BatchId, u32)>,
    /// This frame's rectangles and text.
    pub screen: Screen,
    /// More of them, under those. An engine fills this from its components.
    pub labels: Screen,
    /// This frame's values for plugins' render passes.
    pub pass_data: PassData,
    pub(crate) own_view: View,
    slots: Vec<Option<Batch>>,
    free_slots: Vec<u32>,
    ids: HashMap<BatchKey, BatchId>,
    /// How much of this frame was drawn before its first picture.
    mark: Option<Mark>,
}

#[derive(Debug)]
struct Mark {
    lines: usize,
    screen: (usize, usize),
    /// The length of each slot's batch.
    instances: Vec<usize>,
}

/// The addresses are stable and unique because the batch holds both `Arc`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BatchKey {
    mesh: usize,
    material: usize,
    pub(crate) joint_count: usize,
    one_frame: bool,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            camera: DrawCamera::default(),
            exposure: 1.0,
            effects: Effects::default(),
            more_views: Vec::new(),
            image_views: Vec::new(),
            environment: Environment::default(),
            shadows: ShadowSettings::default(),
            lighting: Lighting::default(),
            grid: false,
            time: 0.0,
            pixels_per_point: 1.0,
            fonts: FontList::default(),
            lights: Vec::new(),
            decals: Vec::new(),
            particles: Vec::new(),
            emitter_poses: Vec::new(),
            lines: Vec::new(),
            outlines: Vec::new(),
            screen: Screen::default(),
            pass_data: PassData::default(),
            labels: Screen::default(),
            own_view: View::new(DrawCamera::default()),
            slots: Vec::new(),
            free_slots: Vec::new(),
            ids: HashMap::new(),
            mark: None,
        }
    }
}

impl DrawList {
    /// The built-in sky and nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets what was for one frame only, and removes the batches that were left empty, which
    /// lets go of their meshes and materials.
    pub fn begin_frame(&mut self) {
        self.mark = None;
        self.lights.clear();
        self.decals.clear();
        self.particles.clear();
        self.emitter_poses.clear();
        self.labels.clear();
        self.lines.clear();
        self.outlines.clear();
        self.screen.clear();
        self.pass_data.clear();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let Some(batch) = slot else { continue };
            if batch.is_empty() {
                self.ids.remove(&batch.key);
                self.free_slots.push(index as u32);
                *slot = None;
            } else if batch.key.one_frame {
                batch.clear();
            }
        }
    }

    /// For a frame that is shown in several pictures: forgets the lines, shapes and text that were
    /// added after the frame's first call of this.
    #[doc(hidden)]
    pub fn begin_picture(&mut self) {
        let length = |slot: &Option<Batch>| slot.as_ref().map_or(0, Batch::len);
        let mark = self.mark.get_or_insert_with(|| Mark {
            lines: self.lines.len(),
            screen: self.screen.lengths(),
            instances: self.slots.iter().map(length).collect(),
        });
        self.lines.truncate(mark.lines);
        self.screen.truncate(mark.screen);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if let Some(batch) = slot.as_mut().filter(|batch| batch.key.one_frame) {
                batch.resize(
                    batch
                        .len()
                        .min(mark.instances.get(index).copied().unwrap_or(0)),
                );
            }
        }
    }

    /// Finds or starts the lasting batch of this mesh and material.
    pub fn batch_id(&mut self, mesh: &Arc<Mesh>, material: &Arc<MaterialData>) -> BatchId {
        self.find_or_add(mesh, material, 0, false)
    }

    /// As [`batch_id`](Self::batch_id), for instances posed by `joint_count` joints each.
    pub fn skinned_batch_id(
        &mut self,
        mesh: &Arc<Mesh>,
        material: &Arc<MaterialData>,
        joint_count: usize,
    ) -> BatchId {
        self.find_or_add(mesh, material, joint_count, false)
    }

    /// The batch, unless it has been removed.
    pub fn get(&self, id: BatchId) -> Option<&Batch> {
        let batch = self.slots.get(id.index())?.as_ref()?;
        (batch.id() == id).then_some(batch)
    }

    /// The batch, unless it has been removed. Borrowing it changes nothing.
    pub fn get_mut(&mut self, id: BatchId) -> Option<&mut Batch> {
        let batch = self.slots.get_mut(id.index())?.as_mut()?;
        (batch.id() == id).then_some(batch)
    }

    /// Every batch, in order of [`BatchId::index`].
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.slots.iter().flatten()
    }

    /// Every lasting batch, in order of [`BatchId::index`]. Borrowing them changes nothing.
    pub fn batches_mut(&mut self) -> impl Iterator<Item = &mut Batch> {
        let batches = self.slots.iter_mut().flatten();
        batches.filter(|batch| !batch.key.one_frame)
    }

    /// Draws a mesh in this frame only, and gives its place as [`outlines`](Self::outlines) takes it.
    pub fn draw(
        &mut self,
        mesh: &Arc<Mesh>,
        material: &Arc<MaterialData>,
        instance: Instance,
    ) -> (BatchId, u32) {
        let id = self.find_or_add(mesh, material, 0, true);
        let index = self.get_mut(id).map_or(0, |batch| batch.push(instance));
        (id, index)
    }

    /// Draws a thin line, hidden by what is in front of it, in this frame only.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Vec4) {
        self.lines.push(Line::new(from, to, color));
    }

    fn find_or_add(
        &mut self,
        mesh: &Arc<Mesh>,
        material: &Arc<MaterialData>,
        joint_count: usize,
        one_frame: bool,
    ) -> BatchId {
        let key = BatchKey {
            mesh: Arc::as_ptr(mesh).addr(),
            material: Arc::as_ptr(material).addr(),
            joint_count,
            one_frame,
        };
        *self.ids.entry(key).or_insert_with(|| {
            let slot = self.free_slots.pop().unwrap_or_else(|| {
                self.slots.push(None);
                self.slots.len() as u32 - 1
            });
            let batch = Batch::new(slot, key, mesh.clone(), material.clone());
            self.slots[slot as usize].insert(batch).id()
        })
    }
}
