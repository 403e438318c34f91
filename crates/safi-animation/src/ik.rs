//! Turns bones towards points in the world, after the clips have posed them.

use safi_core::GlobalTransform;
use safi_core::ecs::{Component, Entity, Or, With, World};
use safi_core::glam::{Affine3A, Quat, Vec3};
use safi_visual::{Assets, LoadedModel, ModelData, Pose, Skeleton};
use serde::{Deserialize, Serialize};

use crate::animator::finite;
use crate::rig::find_node;

/// Bends arms and legs so that their ends reach points. It needs an [`Animator`](crate::Animator).
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.TwoBoneIk", path = "safi::TwoBoneIk")]
#[serde(default)]
#[non_exhaustive]
pub struct TwoBoneIk {
    /// They are solved in order.
    pub limbs: Vec<Limb>,
}

impl TwoBoneIk {
    /// For these limbs.
    pub fn new(limbs: impl Into<Vec<Limb>>) -> Self {
        Self {
            limbs: limbs.into(),
        }
    }
}

/// A node, its parent and that one's parent, such as a wrist, a forearm and an upper arm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limb {
    /// The node that is to reach the target. It keeps the rotation that the clips gave it in the model.
    pub end: String,
    /// A point in the space of `follows`. If it is too far, the limb points at it.
    pub target: Vec3,
    /// An entity, or `Entity::NONE` for the world.
    pub follows: Entity,
    /// The way that the elbow or knee points, in the model's space. At zero it is as the clips have it.
    pub bend: Vec3,
    /// From 0, which changes nothing, to 1.
    pub weight: f32,
}

impl Default for Limb {
    fn default() -> Self {
        Self::new("", Vec3::ZERO)
    }
}

impl Limb {
    /// Reaches for a point in the world.
    pub fn new(end: &str, target: Vec3) -> Self {
        Self {
            end: end.into(),
            target,
            follows: Entity::NONE,
            bend: Vec3::ZERO,
            weight: 1.0,
        }
    }

    /// Reaches for an entity's origin.
    pub fn following(end: &str, entity: Entity) -> Self {
        Self {
            follows: entity,
            ..Self::new(end, Vec3::ZERO)
        }
    }
}

/// Turns one node, such as a head, towards a point. It needs an [`Animator`](crate::Animator).
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.LookAt", path = "safi::LookAt")]
#[serde(default)]
#[non_exhaustive]
pub struct LookAt {
    /// The node's name.
    pub node: String,
    /// A point in the space of `follows`.
    pub target: Vec3,
    /// An entity, or `Entity::NONE` for the world.
    pub follows: Entity,
    /// The way that the model looks at rest: +Z, as in glTF, unless set.
    pub forward: Vec3,
    /// The farthest that it turns from where the clips have it.
    pub max_degrees: f32,
    /// From 0, which changes nothing, to 1.
    pub weight: f32,
}

impl Default for LookAt {
    fn default() -> Self {
        Self::new("", Vec3::ZERO)
    }
}

impl LookAt {
    /// Looks at a point in the world.
    pub fn new(node: &str, target: Vec3) -> Self {
        Self {
            node: node.into(),
            target,
            follows: Entity::NONE,
            forward: Vec3::Z,
            max_degrees: 70.0,
            weight: 1.0,
        }
    }

    /// Looks at an entity's origin. If that is at its feet, raise [`target`](Self::target).
    pub fn following(node: &str, entity: Entity) -> Self {
        Self {
            follows: entity,
            ..Self::new(node, Vec3::ZERO)
        }
    }
}

/// A pose, by places in the model's space.
pub(crate) struct Bones<'a> {
    pub(crate) model: &'a ModelData,
    pub(crate) pose: &'a mut Pose,
}

impl Bones<'_> {
    pub(crate) fn place(&self, node: usize) -> Affine3A {
        self.model.model_from_node(self.pose, node)
    }

    fn position(&self, node: usize) -> Vec3 {
        self.place(node).translation.into()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.model.nodes[node]
            .parent
            .filter(|&parent| parent < node)
    }

    pub(crate) fn parent_place(&self, node: usize) -> Affine3A {
        self.parent(node)
            .map_or(Affine3A::IDENTITY, |parent| self.place(parent))
    }

    /// Turns a node about its origin, so that what pointed along `from` points along `to`.
    fn swing(&mut self, node: usize, from: Vec3, to: Vec3) {
        let local = self.parent_place(node).inverse();
        if let [Some(from), Some(to)] =
            [from, to].map(|way| local.transform_vector3(way).try_normalize())
        {
            let rotation = &mut self.pose.nodes[node].rotation;
            *rotation = (Quat::from_rotation_arc(from, to) * *rotation).normalize();
        }
    }

    fn look(&mut self, look: &LookAt, target: Vec3) -> Result<(), String> {
        let node = find_node(self.model, &look.node)?;
        let at_rest = self.model.model_from_node(&Pose::default(), node);
        let now = (self.place(node) * at_rest.inverse()).transform_vector3(look.forward);
        if let [Some(now), Some(wanted)] =
            [now, target - self.position(node)].map(Vec3::try_normalize)
        {
            let angle = now
                .angle_between(wanted)
                .min(look.max_degrees.to_radians().max(0.0));
            self.swing(
                node,
                now,
                now.rotate_towards(wanted, angle * finite(look.weight).clamp(0.0, 1.0)),
            );
        }
        Ok(())
    }

    fn reach(&mut self, limb: &Limb, target: Vec3) -> Result<(), String> {
        let end = find_node(self.model, &limb.end)?;
        let chain = self
            .parent(end)
            .and_then(|middle| Some((self.parent(middle)?, middle)));
        let (root, middle) =
            chain.ok_or_else(|| format!("{:?} has no two bones above it", limb.end))?;
        let [a, b, c] = [root, middle, end].map(|node| self.position(node));
        let (upper, lower, weight) = (
            a.distance(b),
            b.distance(c),
            finite(limb.weight).clamp(0.0, 1.0),
        );
        let target = c.lerp(target, weight);
        let Some(way) = (target - a)
            .try_normalize()
            .filter(|_| weight > 0.0 && upper * lower > 0.0)
        else {
            return Ok(());
        };
        let reach = a
            .distance(target)
            .min(upper + lower)
            .max((upper - lower).abs())
            .max(1e-6);
        // The clips' bend, carried along as the limb swings.
        let before = (c - a).normalize_or(way);
        let own = Quat::from_rotation_arc(before, way) * (b - a).reject_from_normalized(before);
        let asked = limb.bend.reject_from_normalized(way).normalize_or_zero();
        let side = own
            .normalize_or_zero()
            .lerp(asked, if asked == Vec3::ZERO { 0.0 } else { weight });
        let side = side.normalize_or(way.any_orthonormal_vector());
        let along = (upper * upper - lower * lower + reach * reach) / (2.0 * reach);
        let elbow = way * along + side * (upper * upper - along * along).max(0.0).sqrt();

        let held = self.place(end);
        self.swing(root, b - a, elbow);
        self.swing(
            middle,
            self.position(end) - self.position(middle),
            way * reach - elbow,
        );
        if let Some((_, rotation)) = rigid(self.parent_place(end).inverse() * held) {
            self.pose.nodes[end].rotation = rotation;
        }
        Ok(())
    }
}

/// A matrix's position and rotation, unless it is flat.
pub(crate) fn rigid(matrix: Affine3A) -> Option<(Vec3, Quat)> {
    (matrix.is_finite() && matrix.matrix3.determinant().is_normal()).then(|| {
        let (_, rotation, position) = matrix.to_scale_rotation_translation();
        (position, rotation.normalize())
    })
}

pub(crate) fn solve(world: &mut World) {
    type Wanted = (With<Skeleton>, Or<(With<LookAt>, With<TwoBoneIk>)>);
    let all = world
        .read_filtered::<(Entity, &crate::Animator), Wanted>()
        .into_iter();
    let all: Vec<_> = all.filter(|own| !own.1.is_limp).map(|own| own.0).collect();
    for entity in all {
        let Some(mut skeleton) = world.get_mut::<Skeleton>(entity).map(std::mem::take) else {
            continue;
        };
        if let Some(model) = world.get::<LoadedModel>(entity)
            && skeleton.pose().nodes.len() == model.data().nodes.len()
            && let Err(problem) = solve_one(
                world,
                entity,
                Bones {
                    model: model.data(),
                    pose: skeleton.pose_mut(),
                },
            )
        {
            Assets::of(world).report_problem(&format!("{}: {problem}", model.path()));
        }
        // It was found just above.
        let _ = world.insert(entity, skeleton);
    }
}

fn solve_one(world: &World, entity: Entity, mut bones: Bones) -> Result<(), String> {
    let model_from_world = GlobalTransform::compute(world, entity).inverse();
    // There is no target once the entity that it follows is gone.
    let locate = |follows: Entity, point: Vec3| {
        let space = (follows == Entity::NONE || world.contains(follows))
            .then(|| GlobalTransform::compute(world, follows))?;
        Some((model_from_world * space).transform_point3(point)).filter(|point| point.is_finite())
    };
    if let Some(look) = world
        .get::<LookAt>(entity)
        .filter(|look| !look.node.is_empty())
        && let Some(target) = locate(look.follows, look.target)
    {
        bones.look(look, target)?;
    }
    for limb in world
        .get::<TwoBoneIk>(entity)
        .into_iter()
        .flat_map(|own| &own.limbs)
    {
        if let Some(target) = locate(limb.follows, limb.target).filter(|_| !limb.end.is_empty()) {
            bones.reach(limb, target)?;
        }
    }
    Ok(())
}
