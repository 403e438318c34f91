//! How much the picture may cost.

use std::fmt;
use std::str::FromStr;

use safi_core::ecs::{Component, World};
use serde::{Deserialize, Serialize};

use crate::{AntiAliasing, DrawList, Lighting};

/// A preset for the picture. It never changes what the simulation does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quality {
    /// For integrated GPUs: only the sun casts shadows, at half the resolution, and FXAA takes the
    /// place of MSAA.
    Low,
    /// Four lights cast shadows too, and there is ambient occlusion.
    #[default]
    Medium,
    /// Sixteen lights cast shadows, light bounces, and smooth surfaces mirror the scene.
    High,
}

impl Quality {
    /// What the renderer does at this quality.
    pub fn lighting(self) -> Lighting {
        let mut lighting = Lighting::default();
        lighting.light_shadows = match self {
            Self::Low => 0,
            Self::Medium => 4,
            Self::High => 16,
        };
        lighting.sky_shadows = true;
        lighting.ambient_occlusion = self != Self::Low;
        lighting.bounce = self == Self::High;
        lighting.reflections = self == Self::High;
        lighting
    }
}

impl FromStr for Quality {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = [Self::Low, Self::Medium, Self::High].into_iter();
        (all.find(|one| one.to_string() == name)).ok_or_else(|| "give low, medium or high".into())
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        })
    }
}

/// The singleton that holds the picture's [`Quality`], and any exceptions to that preset. A world
/// without it has the default.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.Graphics", path = "safi::Graphics")]
#[serde(default)]
#[non_exhaustive]
pub struct Graphics {
    /// Decides whatever is `None` below.
    pub quality: Quality,
    /// How many point, spot and area lights cast shadows at once, up to 40.
    pub light_shadows: Option<u32>,
    /// Whether creases and corners get less of the light from all around.
    pub ambient_occlusion: Option<bool>,
    /// Whether light bounces off surfaces, and walls keep the sky's light out.
    pub bounce: Option<bool>,
    /// Whether smooth surfaces mirror the scene. It needs `bounce`.
    pub reflections: Option<bool>,
}

impl From<Quality> for Graphics {
    fn from(quality: Quality) -> Self {
        Self {
            quality,
            ..Self::default()
        }
    }
}

/// A singleton outside the simulation that takes the place of [`Graphics`], as `--quality` does.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(transient, path = "safi::QualityOverride")]
pub struct QualityOverride(pub Quality);

/// Call it after the sun's shadows and the camera's effects are set.
pub(crate) fn apply(world: &World, list: &mut DrawList) {
    let forced = world.singleton().map(|one: &QualityOverride| one.0.into());
    let graphics: Graphics = forced.or(world.singleton().copied()).unwrap_or_default();
    let lighting = &mut list.lighting;
    *lighting = graphics.quality.lighting();
    lighting.light_shadows = graphics.light_shadows.unwrap_or(lighting.light_shadows);
    lighting.ambient_occlusion = (graphics.ambient_occlusion).unwrap_or(lighting.ambient_occlusion);
    lighting.bounce = graphics.bounce.unwrap_or(lighting.bounce);
    lighting.reflections = graphics.reflections.unwrap_or(lighting.reflections);
    if graphics.quality == Quality::Low {
        list.shadows.resolution /= 2;
        let in_images = list.image_views.iter_mut().map(|one| &mut one.view);
        let others = list.more_views.iter_mut().chain(in_images);
        for effects in others
            .map(|view| &mut view.effects)
            .chain([&mut list.effects])
        {
            if effects.anti_aliasing == AntiAliasing::Msaa {
                effects.anti_aliasing = AntiAliasing::Fxaa;
            }
        }
    }
}
