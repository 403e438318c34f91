use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, Vec3, Vec4};
use safi_assets::{
    Background, DrawCamera, DrawList, Image, Instance, MaterialData, Mesh, Pixels, Projection,
};
use safi_render::{Gpu, Renderer};

pub(crate) const SIZE: u32 = 64;
pub(crate) const BLACK: [u8; 3] = [0; 3];
pub(crate) const WHITE: [u8; 3] = [255; 3];
pub(crate) const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
pub(crate) const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
pub(crate) const BLUE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

/// One renderer for all tests, so that each shader is compiled once.
pub(crate) fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| {
        let gpu = Gpu::headless().unwrap_or_else(|error| panic!("{error}"));
        Mutex::new(Renderer::new(&gpu))
    });
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Looks down -Z at the square from -2 to 2, against black.
pub(crate) fn stage() -> DrawList {
    let mut list = DrawList::new();
    list.camera = DrawCamera::looking_at(Vec3::Z * 10.0, Vec3::ZERO);
    list.camera.projection = Projection::Orthographic {
        height: 4.0,
        near: 0.0,
        far: 20.0,
    };
    list.environment.background = Background::Color(Vec3::ZERO);
    list.shadows.resolution = 256;
    list
}

/// A unit square that faces +Z, with UV (0, 0) at its top left.
pub(crate) fn square() -> Mesh {
    Mesh {
        positions: vec![
            [-0.5, -0.5, 0.0],
            [0.5, -0.5, 0.0],
            [0.5, 0.5, 0.0],
            [-0.5, 0.5, 0.0],
        ],
        normals: vec![[0.0, 0.0, 1.0]; 4],
        tangents: vec![[1.0, 0.0, 0.0, 1.0]; 4],
        uvs: [
            vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]],
            Vec::new(),
        ],
        indices: vec![0, 1, 2, 0, 2, 3],
        ..Mesh::default()
    }
}

pub(crate) fn unlit() -> MaterialData {
    changed!(MaterialData::default(), unlit = true)
}

/// With no highlight, so that its brightness is easy to work out.
pub(crate) fn matte(color: Vec3) -> MaterialData {
    let layers = changed!(safi_assets::Layers::default(), specular = 0.0);
    changed!(
        MaterialData::default(),
        base_color = color.extend(1.0),
        layers = layers
    )
}

pub(crate) fn white_sky() -> Arc<Image> {
    static SKY: LazyLock<Arc<Image>> =
        LazyLock::new(|| Image::from_fn(8, 4, |_, _| [255; 4]).into());
    SKY.clone()
}

/// A picture with no tone curve, whose pixels are the light itself.
pub(crate) fn light_picture(list: &mut DrawList) -> Picture {
    list.effects.tone_mapping = safi_assets::ToneMapping::Clip;
    Picture::of(list)
}

pub(crate) fn at(x: f32, y: f32, z: f32, tint: Vec4) -> Instance {
    Instance::new(Affine3A::from_translation(Vec3::new(x, y, z)), tint)
}

pub(crate) fn scaled(position: Vec3, scale: Vec3, tint: Vec4) -> Instance {
    Instance::new(
        Affine3A::from_translation(position) * Affine3A::from_scale(scale),
        tint,
    )
}

/// The stage, filled by one square.
pub(crate) fn wall(mesh: Mesh, material: MaterialData) -> DrawList {
    let mut list = stage();
    list.draw(
        &Arc::new(mesh),
        &Arc::new(material),
        scaled(Vec3::ZERO, Vec3::splat(4.0), Vec4::ONE),
    );
    list
}

#[derive(PartialEq)]
pub(crate) struct Picture(Vec<u8>);

impl From<Image> for Picture {
    fn from(image: Image) -> Self {
        let Pixels::Rgba8(bytes) = image.pixels else {
            panic!("pictures have 8-bit channels")
        };
        assert!(
            bytes.chunks(4).all(|pixel| pixel[3] == 255),
            "pictures are opaque"
        );
        Self(bytes)
    }
}

impl Picture {
    pub(crate) fn by(renderer: &mut Renderer, list: &DrawList) -> Self {
        renderer.screenshot(list, SIZE, SIZE).unwrap().into()
    }

    pub(crate) fn of(list: &DrawList) -> Self {
        Self::by(&mut renderer(), list)
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        [0, 1, 2].map(|channel| self.0[(y * SIZE + x) as usize * 4 + channel])
    }

    /// The pixel that shows this point of the [`stage`].
    pub(crate) fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let [x, y] = [2.0 + x, 2.0 - y].map(|metres| (metres / 4.0 * SIZE as f32) as u32);
        self.pixel(x, y)
    }

    pub(crate) fn pixels(&self) -> impl Iterator<Item = [u8; 3]> {
        self.0.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]])
    }

    pub(crate) fn count_other_than(&self, color: [u8; 3]) -> usize {
        self.pixels().filter(|&pixel| pixel != color).count()
    }
}

pub(crate) fn srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    };
    (encoded * 255.0).round() as u8
}

#[track_caller]
pub(crate) fn assert_near(found: [u8; 3], expected: [u8; 3], tolerance: u8) {
    let near = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| found.abs_diff(expected) <= tolerance);
    assert!(near, "{found:?} is not within {tolerance} of {expected:?}");
}
