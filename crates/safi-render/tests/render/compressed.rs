//! KTX2 textures stay in blocks, and look as their pixels do.

use std::sync::Arc;

use safi_assets::{Assets, DrawList, Image, Ktx2, Material, Texture};
use safi_core::{AssetRoot, Engine, Frame, Shape, Transform};
use safi_render::{Renderer, wgpu};

use crate::support::{Picture, assert_near, renderer, square, unlit, wall};

const SIDE: u32 = 64;

/// A UASTC file whose left half is orange and whose right half is blue.
fn ktx2(levels: u32) -> Vec<u8> {
    let level = |level: u32| -> Vec<u8> {
        let blocks = (SIDE >> level).div_ceil(4);
        let color = |nth: u32| match nth % blocks < blocks / 2 {
            true => [250, 120, 20, 255],
            false => [20, 60, 200, 255],
        };
        // Mode 8 is one colour.
        let block = |nth| (0x17 | u128::from(u32::from_le_bytes(color(nth))) << 5).to_le_bytes();
        (0..blocks * blocks).flat_map(block).collect()
    };
    let words = |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|w| w.to_le_bytes()).collect() };
    let (data, format_at) = ((0..levels).map(level).collect::<Vec<_>>(), 80 + 24 * levels);
    let mut file = b"\xABKTX 20\xBB\r\n\x1A\n".to_vec();
    file.extend(words(&[
        0, 1, SIDE, SIDE, 0, 0, 1, levels, 0, format_at, 44, 0, 0, 0, 0, 0, 0,
    ]));
    let mut at = format_at + 44;
    for len in data.iter().map(|level| level.len() as u32) {
        file.extend(words(&[at, 0, len, 0, len, 0]));
        at += len;
    }
    file.extend(words(&[
        44,
        0,
        2 | 40 << 16,
        0x0002_01A6,
        0x0303,
        16,
        0,
        127 << 16,
        0,
        0,
        !0,
    ]));
    file.extend(data.concat());
    file
}

/// The picture, and the bytes that its texture takes.
fn draw(list: &DrawList) -> (Picture, u64) {
    let mut renderer = Renderer::new(renderer().gpu());
    (
        Picture::by(&mut renderer, list),
        renderer.stats().texture_bytes,
    )
}

fn expected_share() -> u64 {
    let features = renderer().gpu().device.features();
    if features.contains(wgpu::Features::TEXTURE_COMPRESSION_BC) {
        3
    } else {
        1
    }
}

#[test]
fn a_texture_takes_a_quarter_of_the_room_with_its_mipmaps_or_without() {
    for (levels, repeats) in [(7, 1.0), (1, 1.0), (1, 4.0)] {
        let file = ktx2(levels);
        let mut plain = Texture::new(Arc::new(Image::from_bytes("a.ktx2", &file).unwrap()));
        plain.transform.scale *= repeats;
        let mut packed = plain.clone();
        packed.set_ktx2(Ktx2::new(&file).unwrap());
        let [plain, packed] = [plain, packed].map(|map| {
            draw(&wall(
                square(),
                changed!(unlit(), base_color_map = Some(map)),
            ))
        });
        assert_near(plain.0.pixel(3, 9), [250, 120, 20], 2);
        (plain.0.pixels().zip(packed.0.pixels())).for_each(|(a, b)| assert_near(a, b, 4));
        assert!(
            packed.1 * expected_share() <= plain.1,
            "{} of {}",
            packed.1,
            plain.1
        );
    }
}

#[test]
fn an_edited_image_is_drawn_in_place_of_its_file() {
    let file = ktx2(7);
    let mut map = Texture::new(Arc::new(Image::from_bytes("a.ktx2", &file).unwrap()));
    map.set_ktx2(Ktx2::new(&file).unwrap());
    *Arc::make_mut(&mut map.image) = Image::from_fn(SIDE, SIDE, |_, _| [0, 255, 0, 255]);
    let list = wall(square(), changed!(unlit(), base_color_map = Some(map)));
    assert_eq!(Picture::of(&list).pixel(9, 9), [0, 255, 0]);
}

#[test]
fn a_file_with_any_byte_damaged_gives_blocks_or_nothing() {
    let file = ktx2(7);
    let image = Image::from_bytes("a.ktx2", &file).unwrap();
    for at in 12..320 {
        let mut damaged = file.clone();
        damaged[at] ^= 0xA5;
        let levels =
            (Ktx2::new(&damaged).unwrap()).mipmaps(&image, safi_assets::BlockFormat::Bc7, true);
        let sizes = levels.map(|levels| levels.iter().map(Vec::len).collect::<Vec<_>>());
        assert!(
            sizes.is_none_or(|sizes| sizes == [4096, 1024, 256, 64, 16, 16, 16]),
            "{at}"
        );
    }
}

#[test]
fn a_material_that_names_a_file_keeps_it_compressed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ktx2"), ktx2(7)).unwrap();
    let mut engine = Engine::new();
    safi_assets::install(&mut engine).unwrap();
    let world = engine.world_mut();
    world.set_singleton(AssetRoot(folder.path().into()));
    world.spawn((
        Shape::cube(1.0),
        Material::textured("a.ktx2"),
        Transform::IDENTITY,
    ));
    engine.tick(&Frame::at_fps(60)).unwrap();
    assert!(Assets::of(engine.world()).problems().is_empty());
    let bytes = draw(engine.world().singleton().unwrap()).1;
    assert!(
        bytes > 0 && bytes * expected_share() <= u64::from(SIDE * SIDE * 4 * 4 / 3),
        "{bytes}"
    );
}
