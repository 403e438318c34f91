//! The entities that the Create menu and the Assets panel make.

use std::collections::HashSet;
use std::sync::Arc;

use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{Name, Shape, Transform};
use safi_document::SceneEdit;
use safi_visual::Particles;
use serde_json::{Value, json};

use crate::asset_files::{AssetFile, Kind};
use crate::{icons, looks};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Recipe {
    Empty,
    Shape(&'static str, Shape),
    /// A shape that falls.
    Crate,
    /// A slab that things land on.
    Ground,
    /// One component with its defaults, and what to call the entity.
    With(&'static str, &'static str),
    Particles(&'static str, Box<Particles>),
    File(Arc<AssetFile>),
}

pub(crate) fn groups() -> [Vec<Recipe>; 5] {
    [
        vec![Recipe::Empty],
        vec![
            Recipe::Shape("Cube", Shape::cube(1.0)),
            Recipe::Shape("Sphere", Shape::sphere(0.5)),
            Recipe::Shape("Capsule", Shape::capsule(0.4, 1.0)),
            Recipe::Shape("Cylinder", Shape::cylinder(0.5, 1.0)),
            Recipe::Shape("Cone", Shape::cone(0.5, 1.0)),
        ],
        vec![Recipe::Ground, Recipe::Crate],
        vec![
            Recipe::With("Camera", "Camera"),
            Recipe::With("DirectionalLight", "Sun"),
            Recipe::With("PointLight", "Point light"),
            Recipe::With("SpotLight", "Spot light"),
            Recipe::With("safi.AreaLight", "Area light"),
            Recipe::With("Sky", "Sky"),
        ],
        vec![
            Recipe::Particles("Fire", Particles::fire().into()),
            Recipe::Particles("Smoke", Particles::smoke().into()),
            Recipe::Particles("Sparks", Particles::sparks().into()),
            Recipe::With("safi.Decal", "Decal"),
            Recipe::With("safi.WorldText", "Text"),
        ],
    ]
}

/// Where a new entity goes.
pub(crate) struct Spot {
    pub(crate) parent: Option<Entity>,
    /// What it stands on, in its parent's space.
    pub(crate) foot: Vec3,
    /// The editor camera's pose, which a new camera takes.
    pub(crate) eye: Transform,
}

impl Recipe {
    pub(crate) fn look(&self) -> (&'static str, &str) {
        match self {
            Self::Empty => (icons::ENTITY, "Empty"),
            Self::Shape(name, shape) => (looks::shape_icon(shape), name),
            Self::Crate => (icons::BODY, "Dynamic box"),
            Self::Ground => (icons::GRID, "Ground"),
            Self::With(component, name) => (looks::component_icon(component).0, name),
            Self::Particles(name, _) => (icons::PARTICLES, name),
            Self::File(file) => (file.kind.icon(), file.stem()),
        }
    }

    fn components(&self) -> Vec<(&'static str, Value)> {
        let body = |kind: &str| ("Body", json!({"kind": kind}));
        match self {
            Self::Empty => vec![],
            Self::Shape(_, shape) => vec![("Shape", json!(shape)), ("Color", json!(SHAPE_COLOR))],
            Self::Crate => vec![
                ("Shape", json!(Shape::cube(1.0))),
                ("Color", json!(safi_visual::Color::ORANGE)),
                body("Dynamic"),
            ],
            Self::Ground => vec![
                ("Shape", json!(Shape::cuboid(20.0, 0.2, 20.0))),
                ("Color", json!(safi_visual::Color::GRAY)),
                body("Fixed"),
            ],
            Self::With(component, _) => vec![(component, json!({}))],
            Self::Particles(_, particles) => vec![("safi.Particles", json!(particles))],
            Self::File(file) => match file.kind {
                Kind::Scene => vec![("Prefab", json!({"path": file.path}))],
                Kind::Model => vec![("Model", json!({"path": file.path}))],
                Kind::Sky => vec![("Sky", json!({"image": file.path}))],
                Kind::Sound => vec![("Sound", json!({"clip": file.path}))],
                Kind::Material | Kind::Image | Kind::Shader | Kind::Other(_) => vec![],
            },
        }
    }

    /// Whether this program has all of its components.
    pub(crate) fn is_known(&self, world: &World) -> bool {
        (self.components().iter()).all(|(name, _)| world.component_type(name).is_some())
    }

    pub(crate) fn pose(&self, spot: &Spot) -> Transform {
        let above = |metres: f32| Transform::from_position(spot.foot + Vec3::Y * metres);
        match self {
            _ if spot.parent.is_some() => Transform::IDENTITY,
            Self::Shape(_, shape) => above(shape.size().y / 2.0),
            Self::Crate => above(2.0),
            Self::Ground => Transform::at(0.0, -0.1, 0.0),
            Self::With("Camera", _) => spot.eye,
            Self::With("DirectionalLight", _) => {
                above(4.0).looking_at(spot.foot - Vec3::new(2.0, 0.0, 2.0))
            }
            Self::With("SpotLight" | "safi.AreaLight", _) => above(3.0).looking_at(spot.foot),
            Self::With("safi.Decal", _) => above(0.0).looking_at(spot.foot - Vec3::Y),
            Self::With("PointLight", _) => above(2.0),
            _ => above(0.0),
        }
    }

    /// The edit that makes it.
    pub(crate) fn edit(&self, name: String, parent: Option<Entity>, pose: Transform) -> SceneEdit {
        let components = self
            .components()
            .into_iter()
            .chain([("Transform", json!(pose))]);
        let components = components
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        SceneEdit::Create {
            name,
            parent,
            components,
        }
    }

    /// `Cube`, `Cube 2` and so on, without those that are taken.
    pub(crate) fn unused_names(&self, world: &World) -> impl Iterator<Item = String> {
        let (stem, names) = (
            self.look().1,
            world.read::<&Name>().into_iter().map(Name::as_str),
        );
        let used: HashSet<_> = names.filter(|name| name.starts_with(stem)).collect();
        let all = [stem.to_owned()]
            .into_iter()
            .chain((2..).map(move |number| format!("{stem} {number}")));
        all.filter(move |name| !used.contains(name.as_str()))
    }
}

const SHAPE_COLOR: safi_visual::Color = safi_visual::Color::rgb(0.8, 0.8, 0.8);
