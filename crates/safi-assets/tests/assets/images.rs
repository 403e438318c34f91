//! Image files.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, Rgb32FImage, RgbImage};
use safi_assets::{Image, LoadError, Pixels};

use crate::builder::{assert_refused, picture, png};

fn load(bytes: &[u8]) -> Result<Image, LoadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Image::load(&file)
}

fn through(image: impl Into<DynamicImage>, format: ImageFormat) -> Image {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    load(bytes.get_ref()).unwrap()
}

#[test]
fn every_format_and_depth_becomes_rgba() {
    let rgb = RgbImage::from_fn(3, 2, |x, y| Rgb([x as u8 * 100, y as u8 * 200, 7]));
    assert_eq!(through(rgb.clone(), ImageFormat::Png), picture());
    assert_eq!(through(rgb.clone(), ImageFormat::WebP), picture());
    assert_eq!(
        through(DynamicImage::from(rgb).into_rgb16(), ImageFormat::Png),
        picture()
    );
    let grey = image::GrayImage::from_pixel(8, 8, [128].into());
    let expected = Image::from_fn(8, 8, |_, _| [128, 128, 128, 255]);
    assert_eq!(through(grey.clone(), ImageFormat::Png), expected);
    assert_eq!(through(grey, ImageFormat::Jpeg), expected);
    let bright = Rgb32FImage::from_pixel(1, 1, Rgb([64.0, 2.0, 0.5]));
    assert_eq!(
        through(bright, ImageFormat::Hdr).pixels,
        Pixels::Rgba32F(vec![64.0, 2.0, 0.5, 1.0])
    );
}

#[test]
fn a_saved_png_loads_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let linear = Image {
        width: 1,
        height: 1,
        pixels: Pixels::Rgba32F(vec![9.0, 0.5, -1.0, 0.5]),
    };
    linear.save_png(&path).unwrap();
    assert_eq!(
        Image::load(&path).unwrap().pixels,
        Pixels::Rgba8(vec![255, 188, 0, 128])
    );

    let error = picture()
        .save_png(folder.path().join("no/a.png"))
        .unwrap_err();
    assert!(error.to_string().contains("a.png"), "{error}");
    let error = Image {
        width: 9,
        ..picture()
    }
    .save_png(&path)
    .unwrap_err();
    assert!(
        error.to_string().contains("do not make 9×2 pixels"),
        "{error}"
    );
}

#[test]
fn bad_images_are_refused() {
    assert_refused(load(b""), "the image is empty");
    assert_refused(load(b"GIF89a"), "not a PNG, JPEG");
    assert_refused(load(&png()[..50]), "the image is damaged");
    assert_refused(load(b"\xABKTX 20\xBB"), "KTX2");
}

#[test]
fn skies_open_under_any_radiance_signature_and_as_exr() {
    let expected = Pixels::Rgba32F(vec![64.0, 2.0, 0.5, 1.0]);
    for program in ["RGBE", "RADIANCE", "AUTOPANO"] {
        let header = format!("#?{program}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
        assert_eq!(
            load(&[header.as_bytes(), &[128, 4, 1, 135]].concat())
                .unwrap()
                .pixels,
            expected
        );
    }
    let bright = DynamicImage::from(Rgb32FImage::from_pixel(1, 1, Rgb([64.0, 2.0, 0.5])));
    assert_eq!(
        through(bright.to_rgba32f(), ImageFormat::OpenExr).pixels,
        expected
    );
    assert_eq!(through(bright, ImageFormat::OpenExr).pixels, expected);
    assert_refused(load(b"GIF89a"), "but GIF");
}
