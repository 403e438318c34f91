//! A pass that finds each pixel's place from the depth buffer, and adds light where a guard sees.

use safi::assets::DrawList;
use safi::prelude::*;
use safi::render::{
    FullScreenShader, PassContext, PassError, PassStage, RenderPass, RenderPassExt, View,
};

use crate::Patrol;

/// What the pass is told of the world. The shader has room for four guards.
struct Sights([Vec4; 4]);

pub(crate) fn add(engine: &mut Engine) -> Result<(), BoxError> {
    engine.add_system(Phase::OnStore, send_sights)?;
    engine.add_render_pass("sight", PassStage::Hdr, |gpu| {
        let shader = FullScreenShader::new(gpu, "sight.wgsl", include_str!("sight.wgsl"))?;
        Ok(SightPass(shader))
    });
    Ok(())
}

fn send_sights(guards: Query<(Entity, &Patrol)>, poses: DrawnPoses, mut draw: Draw) {
    let Some(list) = draw.list().filter(|_| !guards.is_empty()) else {
        return;
    };
    let mut sights = [Vec4::ZERO; 4];
    for (sight, (guard, patrol)) in sights.iter_mut().zip(&guards) {
        if let Some(pose) = poses.get(guard) {
            *sight = pose.translation.extend(patrol.sight);
        }
    }
    list.pass_data.insert(Sights(sights));
}

struct SightPass(FullScreenShader);

impl RenderPass for SightPass {
    fn is_active(&self, list: &DrawList, _: &View) -> bool {
        list.pass_data.get::<Sights>().is_some()
    }

    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        if let Some(Sights(sights)) = context.list().pass_data.get() {
            self.0.uniforms = *sights;
        }
        self.0.draw(context)
    }
}
