//! The names and icons of entities and components.

use std::borrow::Cow;

use egui::Color32;
use safi_core::ecs::{Entity, World};
use safi_core::{Name, Shape};

use crate::{icons, theme};

/// Each component's icon. An entity takes that of the first one that it has.
const ICONS: &[(&str, &str, Color32)] = &[
    ("Camera", icons::CAMERA, theme::VIOLET),
    ("DirectionalLight", icons::SUN, theme::AMBER),
    ("PointLight", icons::LIGHT, theme::AMBER),
    ("SpotLight", icons::SPOT, theme::AMBER),
    ("safi.AreaLight", icons::LIGHT, theme::AMBER),
    ("Sky", icons::SKY, theme::AMBER),
    ("Prefab", icons::SCENE, theme::ICE),
    ("Model", icons::MODEL, theme::ICE),
    ("Shape", icons::CUBE, theme::ACCENT),
    ("CustomMesh", icons::CUBE, theme::ACCENT),
    ("safi.Particles", icons::PARTICLES, theme::AMBER),
    ("safi.Decal", icons::DECAL, theme::ACCENT),
    ("safi.Billboard", icons::IMAGE, theme::ACCENT),
    ("safi.WorldText", icons::TEXT, theme::ICE),
    ("safi.WorldBar", icons::BAR, theme::ICE),
    ("Sound", icons::SOUND, theme::GREEN),
    ("Listener", icons::SOUND, theme::GREEN),
    ("Body", icons::BODY, theme::GREEN),
    ("Character", icons::BODY, theme::GREEN),
    ("Collider", icons::COLLIDER, theme::GREEN),
    ("Joint", icons::LINK, theme::GREEN),
    ("AnimationPlayer", icons::CLIP, theme::ICE),
    ("safi.Animator", icons::CLIP, theme::ICE),
    ("safi.LookAt", icons::CLIP, theme::ICE),
    ("safi.TwoBoneIk", icons::CLIP, theme::ICE),
    ("safi.Ragdoll", icons::BODY, theme::GREEN),
    ("safi.Vehicle", icons::BODY, theme::GREEN),
    ("safi.Wheel", icons::BODY, theme::GREEN),
    ("safi.NavAgent", icons::BODY, theme::GREEN),
    ("safi.NavArea", icons::COLLIDER, theme::GREEN),
    ("safi.NavLink", icons::LINK, theme::GREEN),
    ("ModelPose", icons::MODEL, theme::ICE),
    ("Attach", icons::LINK, theme::ICE),
    ("Material", icons::SPHERE, theme::ACCENT),
    ("safi.MaterialFile", icons::SPHERE, theme::ACCENT),
    ("safi.ModelMaterials", icons::SPHERE, theme::ACCENT),
    ("safi.Shadows", icons::SUN, theme::AMBER),
    ("safi.Bloom", icons::CAMERA, theme::VIOLET),
    ("safi.Fog", icons::CAMERA, theme::VIOLET),
    ("safi.AutoExposure", icons::CAMERA, theme::VIOLET),
    ("safi.ColorGrade", icons::CAMERA, theme::VIOLET),
    ("safi.AntiAliasing", icons::CAMERA, theme::VIOLET),
    ("safi.ScreenEffect", icons::CAMERA, theme::VIOLET),
    ("safi.PlayerView", icons::VIEWPORT, theme::VIOLET),
    ("safi.ScreenArea", icons::VIEWPORT, theme::VIOLET),
    ("safi.RenderTexture", icons::IMAGE, theme::VIOLET),
    ("safi.CameraLayers", icons::EYE, theme::VIOLET),
    ("safi.RenderLayer", icons::EYE, theme::VIOLET),
    ("Color", icons::COLOR, theme::ACCENT),
];

pub(crate) fn name(world: &World, entity: Entity) -> Cow<'_, str> {
    match world.get::<Name>(entity) {
        Some(name) if !name.0.is_empty() => name.as_str().into(),
        _ if world.contains(entity) => safi_core::display_name(world, entity)
            .unwrap_or_else(|| format!("Entity {}", entity.index()))
            .into(),
        _ => "(deleted)".into(),
    }
}

pub(crate) fn icon(world: &World, entity: Entity) -> (&'static str, Color32) {
    let held = world.components_of(entity);
    let first = (ICONS.iter()).find(|(name, ..)| held.iter().any(|known| known.name() == *name));
    match (first, world.get::<Shape>(entity)) {
        (Some(&("Shape", _, color)), Some(shape)) => (shape_icon(shape), color),
        (Some(&(_, icon, color)), _) => (icon, color),
        (None, _) => (icons::ENTITY, theme::WEAK),
    }
}

pub(crate) fn shape_icon(shape: &Shape) -> &'static str {
    match shape {
        Shape::Sphere { .. } => icons::SPHERE,
        Shape::Capsule { .. } => icons::CAPSULE,
        Shape::Cylinder { .. } => icons::CYLINDER,
        Shape::Cone { .. } => icons::CONE,
        _ => icons::CUBE,
    }
}

/// The prefix only keeps the engine's names apart from a game's in files.
pub(crate) fn component_title(component: &str) -> &str {
    component.strip_prefix("safi.").unwrap_or(component)
}

pub(crate) fn component_icon(component: &str) -> (&'static str, Color32) {
    match ICONS.iter().find(|(name, ..)| *name == component) {
        Some(&(_, icon, color)) => (icon, color),
        None if component == "Transform" => (icons::MOVE, theme::WEAK),
        None if component == "Hidden" => (icons::HIDDEN, theme::WEAK),
        None => (icons::COMPONENT, theme::WEAK),
    }
}

/// Orders the Inspector: where it is, what it is, the game's own components, and then the rest.
pub(crate) fn rank(component: &str) -> u8 {
    match component {
        "Transform" => 0,
        "Shape" | "Model" | "Prefab" => 1,
        "Color" | "safi.ModelMaterials" => 2,
        _ if ICONS.iter().any(|(name, ..)| *name == component) => 4,
        _ => 3,
    }
}
