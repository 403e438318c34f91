//! What most games use: `use safi::prelude::*;`.

#[cfg(all(feature = "animation", feature = "physics"))]
pub use safi_animation::Ragdoll;
#[cfg(feature = "animation")]
pub use safi_animation::{AnimationEvent, AnimationGraph, AnimationLayer, Animator, Motion};
pub use safi_assets::{
    Alpha, AnimationPlayer, AntiAliasing, AreaLight, Assets, Attach, AutoExposure, Billboard,
    Bloom, Camera, CameraLayers, Color, ColorGrade, CustomMesh, Decal, DirectionalLight, Draw,
    EmitterShape, Fog, Graphics, Hidden, LoadedModel, Material, MaterialFile, Mesh, Model,
    ModelMaterials, ModelPose, ParticleBlend, Particles, PlayerView, PointLight, Quality,
    RenderLayer, RenderTexture, ScreenArea, ScreenEffect, Shadows, Sky, SpotLight, ToneMapping,
    WorldBar, WorldText,
};
pub use safi_audio::{Audio, Clip, Clips, Listener, Mixer, Sound};
pub use safi_core::SystemDiagnostics as _;
pub use safi_core::ecs::{
    Added, BoxError, Changed, Commands, Component, Entity, Hierarchy, Local, Or, Query, Removed,
    With, Without, World,
};
pub use safi_core::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
pub use safi_core::math;
pub use safi_core::save::{SaveEvent, Saves};
pub use safi_core::store::Loaded;
pub use safi_core::{
    Actions, Binding, Bindings, LocalPlayers, PlayerInput, Plugin, Rewind, Rumble, WindowOptions,
};
pub use safi_core::{AssetPath, DrawAt, Shape};
pub use safi_core::{
    Button, Clock, CommandsExt, Control, DrawnPoses, Dt, Edit, EditorState, Engine, EventReader,
    EventWriter, GamepadAxis, GamepadButton, GlobalTransform, Input, InputEvent, IntoSystems, Key,
    Mode, MouseButton, Name, Phase, Rng, Span, Teleport, Time, Timer, Transform, WorldExt, in_mode,
    on_event,
};
#[cfg(feature = "navigation")]
pub use safi_nav::{NavAgent, Navigation};
#[cfg(feature = "online")]
pub use safi_net::{MatchEvent, MatchOptions, Online, Roster};
#[cfg(feature = "physics")]
pub use safi_physics::{
    Body, BodyKind, Character, Collider, Contact, Filter, HeightField, Joint, JointKind, Motor,
    Physics, PhysicsLayers, PhysicsSettings, Vehicle, Wheel,
};
pub use safi_scene::{CarryOver, LevelEvent, Levels, Overrides, Prefab, Seek};
#[cfg(feature = "ui")]
pub use safi_ui::{Hud, egui, egui::Align2};
pub use serde::{Deserialize, Serialize};

pub use crate::{App, RunOptions, Runner};
