//! The shaders and the settings of each render pipeline.

use wgpu::{CompareFunction, PrimitiveTopology, TextureFormat, VertexBufferLayout, VertexStepMode};

use crate::attachments::color_format;
use crate::features::Features;
use crate::layouts::Layouts;
use crate::meshes::STREAMS;
use crate::names::making_way;
use crate::pipelines::{Key, with_samples};
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, HDR_FORMAT, SAMPLES, SILHOUETTE_FORMAT};

/// The ways in which pipelines differ.
pub(crate) struct Recipe<'a> {
    pub(crate) wgsl: String,
    pub(crate) vertex: &'static str,
    pub(crate) fragment: Option<&'static str>,
    pub(crate) groups: Vec<Option<&'a wgpu::BindGroupLayout>>,
    pub(crate) buffers: Vec<Option<VertexBufferLayout<'static>>>,
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth: Option<wgpu::DepthStencilState>,
    pub(crate) samples: u32,
    pub(crate) color: Option<wgpu::ColorTargetState>,
}

/// Depth is reversed in every pass: 1 is nearest.
fn depth(compare: CompareFunction, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// The picture keeps the alpha of 1 that it was cleared to.
fn picture(blend: bool) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState {
        format: COLOR_FORMAT,
        blend: blend.then_some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::COLOR,
    }
}

/// In the HDR picture, alpha is the share of the pixel that is lit, and so is to be tone-mapped.
fn hdr_picture(blend: bool, lit: bool) -> wgpu::ColorTargetState {
    let mut blending = wgpu::BlendState::ALPHA_BLENDING;
    if !lit {
        blending.alpha.src_factor = wgpu::BlendFactor::Zero;
    }
    wgpu::ColorTargetState {
        format: HDR_FORMAT,
        blend: blend.then_some(blending),
        write_mask: wgpu::ColorWrites::ALL,
    }
}

/// Particles count as lit wherever they are seen, so that they can bloom.
fn particle_picture(features: Features) -> wgpu::ColorTargetState {
    let mut blending = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
    if !features.contains(Features::BLEND) {
        blending.color.dst_factor = wgpu::BlendFactor::One;
    }
    let mut target = match features.contains(Features::HDR) {
        true => hdr_picture(true, true),
        false => picture(true),
    };
    target.blend = Some(blending);
    target
}

fn mesh_recipe<'a>(layouts: &'a Layouts, features: Features, custom: &str) -> Recipe<'a> {
    const INSTANCE: VertexBufferLayout = VertexBufferLayout {
        array_stride: 4,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32],
    };
    let has = |feature| features.intersects(feature);
    let streams = STREAMS
        .iter()
        .filter(|stream| features.contains(stream.needed_by));
    let streams = streams.map(|stream| VertexBufferLayout {
        array_stride: stream.stride,
        step_mode: VertexStepMode::Vertex,
        attributes: stream.attributes,
    });
    let silhouette = has(Features::SHADOW_PASS | Features::OUTLINE_PASS);
    let mut recipe = Recipe {
        wgsl: making_way(&features.wgsl(), custom) + custom,
        vertex: "vertex_main",
        fragment: has(Features::SURFACE | Features::OUTLINE_PASS).then_some("fragment_main"),
        groups: vec![
            Some(if silhouette || has(Features::DEPTH_PASS) {
                &layouts.unlit_frame
            } else {
                &layouts.frame
            }),
            has(Features::SURFACE).then_some(&layouts.material),
            has(Features::POSED).then_some(&layouts.poses),
        ],
        buffers: [INSTANCE].into_iter().chain(streams).map(Some).collect(),
        primitive: wgpu::PrimitiveState {
            cull_mode: (has(Features::ONE_SIDED) || !silhouette && !has(Features::DOUBLE_SIDED))
                .then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth: Some(depth(CompareFunction::GreaterEqual, !has(Features::BLEND))),
        samples: SAMPLES,
        color: Some(picture(has(Features::BLEND))),
    };
    if has(Features::HDR) {
        recipe.color = Some(hdr_picture(has(Features::BLEND), has(Features::LIT)));
    }
    if has(Features::MIRRORED) {
        recipe.primitive.front_face = wgpu::FrontFace::Cw;
    }
    if has(Features::LINES) {
        recipe.primitive.topology = PrimitiveTopology::LineList;
    } else if has(Features::POINTS) {
        recipe.primitive.topology = PrimitiveTopology::PointList;
    }
    if has(Features::SHADOW_PASS) {
        let mut biased = depth(CompareFunction::GreaterEqual, true);
        biased.bias.slope_scale = if has(Features::UNBIASED) { 0.0 } else { -2.0 };
        (recipe.depth, recipe.samples, recipe.color) = (Some(biased), 1, None);
    } else if has(Features::OUTLINE_PASS) {
        (recipe.depth, recipe.color) = (None, Some(SILHOUETTE_FORMAT.into()));
    } else if has(Features::DEPTH_PASS) {
        recipe.color = None;
    }
    recipe
}

pub(crate) fn recipe<'a>(layouts: &'a Layouts, key: Key, samples: u32, custom: &str) -> Recipe<'a> {
    const TONES: &str = concat!(
        include_str!("shaders/tone_curve.wgsl"),
        include_str!("shaders/dither.wgsl")
    );
    const QUADS: VertexBufferLayout = VertexBufferLayout {
        array_stride: 64,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32],
    };
    let effect = |wgsl: &str, compare, textured: bool| Recipe {
        wgsl: [include_str!("shaders/frame.wgsl"), TONES, wgsl].concat(),
        vertex: "vertex_main",
        fragment: Some("fragment_main"),
        groups: vec![Some(&layouts.frame), textured.then_some(&layouts.texture)],
        buffers: Vec::new(),
        primitive: wgpu::PrimitiveState {
            topology: PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth: Some(depth(compare, false)),
        samples: SAMPLES,
        color: Some(picture(true)),
    };
    let copy = |format: TextureFormat, fragment| Recipe {
        wgsl: concat!(
            include_str!("shaders/cover.wgsl"),
            include_str!("shaders/copy.wgsl")
        )
        .into(),
        vertex: "vertex_main",
        fragment: Some(fragment),
        groups: vec![Some(&layouts.texture)],
        buffers: Vec::new(),
        primitive: Default::default(),
        depth: None,
        samples: 1,
        color: Some(format.into()),
    };
    let finish = |format, fragment| Recipe {
        wgsl: crate::effects::WGSL.into(),
        groups: vec![Some(&layouts.effects)],
        ..copy(format, fragment)
    };
    let resolve = |is_depth, fragment| Recipe {
        wgsl: with_samples(include_str!("shaders/resolve.wgsl"), samples),
        groups: vec![Some(layouts.of_samples(is_depth, samples))],
        ..copy(HDR_FORMAT, fragment)
    };
    let lines = |compare| Recipe {
        buffers: vec![Some(QUADS)],
        ..effect(include_str!("shaders/lines.wgsl"), compare, false)
    };
    let unlit = |hdr| {
        Some(if hdr {
            hdr_picture(true, false)
        } else {
            picture(true)
        })
    };
    let (tested, always) = (CompareFunction::GreaterEqual, CompareFunction::Always);
    match key {
        Key::Mesh(features, _) => mesh_recipe(layouts, features, custom),
        Key::Particles(features) => Recipe {
            wgsl: features.wgsl(),
            groups: [&layouts.frame, &layouts.texture, &layouts.particles]
                .map(Some)
                .into(),
            color: Some(particle_picture(features)),
            primitive: Default::default(),
            ..effect("", tested, true)
        },
        Key::ViewShader { hdr, .. } => Recipe {
            wgsl: [crate::full_screen::HOST.wgsl, custom].concat(),
            vertex: "safi_vertex",
            groups: vec![Some(&layouts.full_screen)],
            color: Some(if hdr {
                HDR_FORMAT.into()
            } else {
                picture(false)
            }),
            ..copy(color_format(hdr), "safi_fragment")
        },
        Key::Resize => copy(COLOR_FORMAT, "resize"),
        Key::Background { hdr } => {
            let (fragment, color) = match hdr {
                true => ("fragment_hdr", hdr_picture(false, true)),
                false => ("fragment_main", picture(false)),
            };
            Recipe {
                fragment: Some(fragment),
                color: Some(color),
                ..effect(include_str!("shaders/background.wgsl"), tested, true)
            }
        }
        Key::Grid { hdr } => Recipe {
            color: unlit(hdr),
            ..effect(include_str!("shaders/grid.wgsl"), tested, false)
        },
        Key::Lines { hdr } => Recipe {
            color: unlit(hdr),
            ..lines(tested)
        },
        Key::LinesOnTop => lines(always),
        Key::Outline => effect(include_str!("shaders/outline.wgsl"), always, true),
        Key::Screen => Recipe {
            buffers: vec![Some(QUADS)],
            ..effect(include_str!("shaders/screen.wgsl"), tested, true)
        },
        Key::Copy(format) => copy(format, "fragment_main"),
        Key::CopyOpaque(format) => copy(format, "copy_opaque"),
        Key::EncodeSrgb(format) => copy(format, "encode_srgb"),
        Key::CopyToSamples => Recipe {
            depth: Some(depth(always, false)),
            samples: SAMPLES,
            ..copy(COLOR_FORMAT, "copy_opaque")
        },
        Key::ResolveLight => resolve(false, "resolve_light"),
        Key::ResolveDepth => Recipe {
            depth: Some(depth(always, true)),
            color: None,
            ..resolve(true, "resolve_depth")
        },
        Key::ToneMap => finish(COLOR_FORMAT, "map_tones"),
        Key::BloomStart => finish(HDR_FORMAT, "bloom_start"),
        Key::BloomDown => finish(HDR_FORMAT, "bloom_down"),
        Key::BloomUp => Recipe {
            color: Some(hdr_picture(true, true)),
            ..finish(HDR_FORMAT, "bloom_up")
        },
        Key::SmoothEdges => finish(COLOR_FORMAT, "smooth_edges"),
    }
}
