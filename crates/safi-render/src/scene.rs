//! The GPU's copy of a list: all that does not depend on where it is seen from.

use safi_draw::DrawList;

use crate::custom::CustomShaders;
use crate::decals::{self, DecalAtlas};
use crate::instances::Instances;
use crate::lamp_shadows::LampShadows;
use crate::layouts::Layouts;
use crate::materials::Materials;
use crate::pipelines::Pipelines;
use crate::sky::Sky;
use crate::textures::{Reading, Textures};
use crate::trace_scene::TraceScene;
use crate::{Error, Gpu, Problem, particles};

pub(crate) struct GpuScene {
    pub(crate) gpu: Gpu,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    pub(crate) materials: Materials,
    pub(crate) instances: Instances,
    pub(crate) textures: Textures,
    pub(crate) shaders: CustomShaders,
    /// There is one after [`make_resources`](Self::make_resources).
    pub(crate) sky: Option<Sky>,
    pub(crate) lamp_shadows: LampShadows,
    pub(crate) decal_atlas: DecalAtlas,
    pub(crate) traced: TraceScene,
}

impl GpuScene {
    pub(crate) fn new(gpu: &Gpu, shaders: CustomShaders) -> Self {
        let layouts = Layouts::new(gpu);
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, &layouts),
            layouts,
            decal_atlas: DecalAtlas::default(),
            materials: Materials::default(),
            instances: Instances::new(gpu),
            textures: Textures::new(gpu),
            shaders,
            sky: None,
            lamp_shadows: LampShadows::new(gpu),
            traced: TraceScene::new(gpu),
        }
    }

    /// Frees what is gone, uploads the instances that changed, and asks for new materials.
    pub(crate) fn update(&mut self, list: &DrawList) -> Result<(), Error> {
        self.materials.sweep();
        self.textures.sweep();
        self.shaders.sweep();
        if self.textures.set_pictures(&self.gpu, &list.image_views)? {
            self.materials.forget();
        }
        self.instances
            .update(&self.gpu, &self.layouts, list, &mut self.shaders)?;
        // Also those out of view, so that turning the camera never waits for an upload.
        for batch in list.batches().filter(|batch| !batch.is_empty()) {
            self.materials
                .want(batch.material(), &mut self.textures, &mut self.pipelines);
        }
        for map in list.particles.iter().filter_map(particles::map_of) {
            (self.textures).want(&map, Reading::SPRITE, &mut self.pipelines);
        }
        self.sky.take_if(|sky| !sky.suits(list));
        if self.sky.is_none() && Sky::should_split(list) {
            // Shadows are planned before resources are made, and need to know of its sun.
            self.sky = Some(Sky::new(&self.gpu, &self.layouts, list));
        }
        decals::update_atlas(self, list);
        self.traced.update(&self.gpu, list, &self.instances)
    }

    /// Compiles pipelines, uploads images and filters the sky, all at once: they are most of the
    /// first frame.
    pub(crate) fn make_resources(&mut self, list: &DrawList) {
        let Self {
            gpu,
            layouts,
            pipelines,
            textures,
            sky,
            ..
        } = self;
        if pipelines.has_work() || textures.has_work() || sky.is_none() {
            rayon::join(
                || pipelines.compile(),
                || {
                    rayon::join(
                        || textures.upload(gpu),
                        || sky.get_or_insert_with(|| Sky::new(gpu, layouts, list)),
                    )
                },
            );
            textures.make_mipmaps(gpu, layouts, pipelines);
        }
        for (program, message) in pipelines.refusals() {
            self.shaders.refuse(program, message);
        }
        self.materials.bind(gpu, layouts, textures);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        (self.shaders.problems())
            .chain(self.instances.problems())
            .chain(self.textures.problems())
            .chain(self.sky.iter().flat_map(|sky| &sky.problem))
    }
}
