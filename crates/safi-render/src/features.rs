//! What one variant of the mesh shader does, so that it pays for nothing else.

use safi_draw::Batch;
use safi_draw::model::{AlphaMode, Facing, Topology, UvTransform};

use crate::custom::Program;
use crate::layers;
use crate::materials::maps;
use crate::mipmaps::Opacity;

bitflags::bitflags! {
    /// The names are those that the shaders test with `#if`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub(crate) struct Features: u64 {
        const NORMALS = 1;
        const UV0 = 1 << 1;
        const UV1 = 1 << 2;
        const COLORS = 1 << 3;
        const SKIN = 1 << 4;
        const MORPH = 1 << 5;
        const LINES = 1 << 6;
        const POINTS = 1 << 7;
        const MIRRORED = 1 << 8;
        /// The fragment shader reads the material.
        const SURFACE = 1 << 9;
        const BASE_COLOR_MAP = 1 << 10;
        const METALLIC_ROUGHNESS_MAP = 1 << 11;
        const NORMAL_MAP = 1 << 12;
        const OCCLUSION_MAP = 1 << 13;
        const EMISSIVE_MAP = 1 << 14;
        const UV_TRANSFORM = 1 << 15;
        const MASK = 1 << 16;
        const BLEND = 1 << 17;
        const DOUBLE_SIDED = 1 << 18;
        const CUSTOM = 1 << 19;
        const LIT = 1 << 20;
        const SHADOWS = 1 << 21;
        /// There are lights besides the sun.
        const LIGHTS = 1 << 22;
        const ORTHOGRAPHIC = 1 << 23;
        const SHADOW_PASS = 1 << 24;
        const OUTLINE_PASS = 1 << 25;
        /// Light is written without tone mapping, and alpha marks what is lit.
        const HDR = 1 << 26;
        /// Only the camera's depth is written, for what may hide other things.
        const DEPTH_PASS = 1 << 27;
        /// The vertices have been skinned already.
        const SKINNED = 1 << 28;
        /// A cut-out covers as much of a pixel from afar as it does from near.
        const COVERAGE = 1 << 29;
        /// Each instance is drawn twice: its back faces, and then its front faces.
        const BACK_THEN_FRONT = 1 << 30;
        const TANGENTS = 1 << 31;
        /// In a shadow pass, back faces are left out.
        const ONE_SIDED = 1 << 32;
        /// A shadow pass's shader draws the camera's own depth.
        const UNBIASED = 1 << 33;
        const LAMP_SHADOWS = 1 << 34;
        const AREA_LIGHTS = 1 << 35;
        const AMBIENT_OCCLUSION = 1 << 36;
        const BOUNCE = 1 << 37;
        const REFLECTIONS = 1 << 38;
        /// The compute shader that works out light probes.
        const PROBE_PASS = 1 << 39;
        /// The material has `Layers`, and those of the next six.
        const LAYERS = 1 << 40;
        const SPARE_MAPS = 1 << 41;
        const TRANSMISSION = 1 << 42;
        const CLEARCOAT = 1 << 43;
        const SHEEN = 1 << 44;
        const ANISOTROPY = 1 << 45;
        const IRIDESCENCE = 1 << 46;
        /// A custom shader moves the vertices.
        const MOVED = 1 << 47;
        /// The mesh turns to the camera, and with the next only about the vertical.
        const BILLBOARD = 1 << 48;
        const UPRIGHT = 1 << 49;
        const DECALS = 1 << 50;
        /// The shader that draws particles, and with the next fades them near surfaces.
        const PARTICLES = 1 << 51;
        const SOFT = 1 << 52;
        /// The compute shader that works particles out.
        const PARTICLE_PASS = 1 << 53;
    }
}

impl Features {
    pub(crate) const POSED: Self = Self::SKIN.union(Self::MORPH).union(Self::SKINNED);
    /// What shows through these must be drawn before them.
    pub(crate) const SORTED: Self = Self::BLEND.union(Self::TRANSMISSION);

    /// What the main pass needs for a batch, whatever the lights and the camera.
    pub(crate) fn of(batch: &Batch, program: Option<&Program>) -> Self {
        let custom = program.is_some();
        let (mesh, material) = (batch.mesh(), batch.material());
        let has_normals = !mesh.normals.is_empty();
        let lit = !material.unlit && (has_normals || mesh.topology == Topology::Triangles);
        let mut features = Self::SURFACE;
        features.set(Self::LIT, lit);
        features.set(Self::CUSTOM, custom);
        features.set(Self::MOVED, program.is_some_and(|one| one.moves_vertices));
        features.set(Self::BILLBOARD, material.facing != Facing::Fixed);
        features.set(Self::UPRIGHT, material.facing == Facing::Upright);
        features.set(Self::NORMALS, has_normals && (lit || custom));
        features.set(Self::COLORS, !mesh.colors.is_empty());
        let has_skin = !mesh.joints.is_empty() && !mesh.weights.is_empty();
        features.set(Self::SKIN, has_skin && batch.joint_count() > 0);
        features.set(Self::MORPH, batch.morph_count() > 0);
        features.set(Self::LINES, mesh.topology == Topology::Lines);
        features.set(Self::POINTS, mesh.topology == Topology::Points);
        features.set(Self::MASK, matches!(material.alpha, AlphaMode::Mask(_)));
        features.set(
            Self::COVERAGE,
            matches!(Opacity::of(material), Opacity::CutAt(_)),
        );
        features.set(Self::BLEND, material.alpha == AlphaMode::Blend);
        features.set(Self::DOUBLE_SIDED, material.double_sided);

        if lit {
            features |= layers::features(&material.layers);
        }
        let has_tangents = lit && has_normals && !mesh.tangents.is_empty();
        let slots = [
            (Self::BASE_COLOR_MAP, true),
            (Self::METALLIC_ROUGHNESS_MAP, lit),
            (Self::NORMAL_MAP, has_tangents),
            (Self::OCCLUSION_MAP, lit),
            (Self::EMISSIVE_MAP, lit),
        ];
        let mut reads_uvs = custom;
        let spare = std::iter::repeat((Self::SPARE_MAPS, features.contains(Self::LAYERS)));
        for ((feature, usable), (map, _)) in slots.into_iter().chain(spare).zip(maps(material)) {
            let Some(map) = map.filter(|_| usable) else {
                continue;
            };
            reads_uvs = true;
            features |= feature;
            if map.uv_set > 0 && !mesh.uvs[1].is_empty() {
                features |= Self::UV1;
            }
            if map.transform != UvTransform::default() {
                features |= Self::UV_TRANSFORM;
            }
        }
        let turns = features.intersects(Self::NORMAL_MAP | Self::ANISOTROPY | Self::CLEARCOAT);
        features.set(Self::TANGENTS, has_tangents && turns);
        features.set(Self::UV0, reads_uvs && !mesh.uvs[0].is_empty());
        features
    }

    /// The variant that draws only the shape, with its holes, in a shadow or outline `pass`.
    pub(crate) fn silhouette(self, pass: Self) -> Self {
        let shape = Self::POSED | Self::LINES | Self::POINTS | Self::BILLBOARD | Self::UPRIGHT;
        // Glass casts no shadow, but it is outlined when it is selected.
        let holes =
            self.contains(Self::MASK) || self.contains(Self::BLEND) && pass == Self::SHADOW_PASS;
        if !holes && !self.contains(Self::MOVED) {
            return self & shape | pass;
        }
        let mut opacity = Self::SURFACE
            | Self::UV0
            | Self::UV1
            | Self::COLORS
            | Self::BASE_COLOR_MAP
            | Self::UV_TRANSFORM;
        if self.contains(Self::CUSTOM) {
            opacity |= Self::CUSTOM | Self::NORMALS | Self::MOVED;
        }
        opacity.set(Self::COVERAGE, pass == Self::SHADOW_PASS);
        let mut features = self & (shape | opacity) | pass;
        features.set(Self::MASK, holes);
        features
    }

    /// The variant that draws the depth of front faces alone.
    pub(crate) fn front_depth(self) -> Self {
        let mut features = self.silhouette(Self::SHADOW_PASS);
        if !self.contains(Self::DOUBLE_SIDED) {
            features |= Self::ONE_SIDED | (self & Self::MIRRORED);
        }
        features
    }

    /// Whether it draws colour into a view.
    pub(crate) fn is_main_pass(self) -> bool {
        !self.intersects(Self::SHADOW_PASS | Self::OUTLINE_PASS | Self::DEPTH_PASS)
    }

    /// The plainest variant that draws the same kind of mesh blended.
    pub(crate) fn plain_blended(self) -> Self {
        let kept = Self::POSED
            | Self::NORMALS
            | Self::SURFACE
            | Self::LIT
            | Self::HDR
            | Self::ORTHOGRAPHIC;
        self & kept | Self::BLEND
    }

    /// Whether this variant can draw what `wanted` would, if more plainly.
    pub(crate) fn can_stand_in_for(self, wanted: Self) -> bool {
        // These do no harm in a view that has nothing for them.
        let idle = Self::LIGHTS
            | Self::SHADOWS
            | Self::LAMP_SHADOWS
            | Self::AREA_LIGHTS
            | Self::AMBIENT_OCCLUSION
            | Self::BOUNCE
            | Self::DECALS;
        let needed = Self::POSED
            | Self::SORTED
            | Self::LINES
            | Self::POINTS
            | Self::MIRRORED
            | Self::MASK
            | Self::LIT
            | Self::HDR
            | Self::SHADOW_PASS
            | Self::OUTLINE_PASS
            | Self::DEPTH_PASS
            | Self::BACK_THEN_FRONT
            | Self::ONE_SIDED
            | Self::UNBIASED
            | Self::BILLBOARD;
        wanted.contains(self - idle) && self.contains(wanted & needed)
    }

    /// The shader of meshes, probes or particles, with the lines that `#if`, `#else` and `#endif`
    /// leave in.
    pub(crate) fn wgsl(self) -> String {
        const LIGHT: &str = concat!(
            include_str!("shaders/frame.wgsl"),
            include_str!("shaders/reflectance.wgsl"),
            include_str!("shaders/sun_shadows.wgsl"),
            include_str!("shaders/lamps.wgsl"),
            include_str!("shaders/probes.wgsl"),
            include_str!("shaders/trace.wgsl"),
            include_str!("shaders/lighting.wgsl"),
        );
        const MESH: &str = concat!(
            include_str!("shaders/tone_curve.wgsl"),
            include_str!("shaders/mesh_vertex.wgsl"),
            include_str!("shaders/mesh_fragment.wgsl"),
            include_str!("shaders/layers.wgsl"),
            include_str!("shaders/decals.wgsl"),
        );
        const PARTICLES: &str = concat!(
            include_str!("shaders/tone_curve.wgsl"),
            include_str!("shaders/particle_types.wgsl"),
            include_str!("shaders/particles.wgsl"),
        );
        const PARTICLE_UPDATE: &str = concat!(
            include_str!("shaders/particle_types.wgsl"),
            include_str!("shaders/particle_update.wgsl"),
        );
        let own = match self & (Self::PROBE_PASS | Self::PARTICLES | Self::PARTICLE_PASS) {
            Self::PROBE_PASS => include_str!("shaders/probe_update.wgsl"),
            Self::PARTICLES => PARTICLES,
            Self::PARTICLE_PASS => PARTICLE_UPDATE,
            _ => MESH,
        };
        let (mut wgsl, mut conditions) = (String::new(), Vec::new());
        for line in LIGHT.lines().chain(own.lines()) {
            if let Some(condition) = line.strip_prefix("#if ") {
                conditions.push(self.satisfies(condition));
            } else if line == "#else" {
                let last = conditions.pop();
                conditions.push(last == Some(false));
            } else if line == "#endif" {
                conditions.pop();
            } else if !conditions.contains(&false) {
                wgsl.push_str(line);
                wgsl.push('\n');
            }
        }
        wgsl
    }

    /// Names joined by `|` and `&`, each perhaps after a `!`.
    fn satisfies(self, condition: &str) -> bool {
        let holds = |term: &str| {
            let name = term.trim().trim_start_matches('!');
            let feature = Self::from_name(name).expect("the built-in shaders test known features");
            self.contains(feature) != term.contains('!')
        };
        condition.split('|').any(|all| all.split('&').all(holds))
    }
}
