use safi_audio::Clip;
use safi_core::{AssetRoot, Rng};

use crate::support::{Game, assert_near};

/// A quarter of a second at 22,050 Hz: 440 Hz on the left and 880 Hz on the right, at half scale.
const COMPRESSED: [&[u8]; 3] = [
    include_bytes!("tones.ogg"),
    include_bytes!("tones.mp3"),
    include_bytes!("tones.flac"),
];

fn wav(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (block, length) = (channels * bits / 8, data.len() as u32);
    [
        b"RIFF".as_slice(),
        &(36 + length).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(block)).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &length.to_le_bytes(),
        data,
    ]
    .concat()
}

fn quarter_scale(samples: usize) -> Vec<u8> {
    wav(1, 1, 8000, 16, &[0x00, 0x20].repeat(samples))
}

#[test]
fn every_depth_of_wav_gives_the_same_samples() {
    let floats = [0.25f32.to_le_bytes(), (-0.5f32).to_le_bytes()].concat();
    for (format, bits, pair) in [
        (1, 8, &[0xa0, 0x40][..]),
        (1, 16, &[0, 0x20, 0, 0xc0]),
        (1, 24, &[0, 0, 0x20, 0, 0, 0xc0]),
        (3, 32, &floats),
    ] {
        let clip = Clip::decode(&wav(format, 2, 100, bits, &pair.repeat(50))).unwrap();
        assert_eq!(clip.seconds(), 0.5);
        assert!(
            clip.samples().all(|pair| pair == [0.25, -0.5]),
            "{bits} bits"
        );
    }
}

#[test]
fn compressed_files_keep_their_length_and_each_channels_pitch() {
    for bytes in COMPRESSED {
        let clip = Clip::decode(bytes).unwrap();
        assert_near(clip.seconds() as f32, 0.25);
        let samples: Vec<_> = clip.samples().collect();
        for (channel, waves) in [(0, 110), (1, 220)] {
            let rises = samples
                .windows(2)
                .filter(|two| two[0][channel] < 0.0 && two[1][channel] >= 0.0);
            assert!(rises.count().abs_diff(waves) <= 1);
        }
    }
}

#[test]
fn a_wav_with_a_slip_in_its_header_plays_whole() {
    let good = quarter_scale(500);
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let before_data = |chunk: &[u8]| [&good[..36], chunk, &good[36..]].concat();
    for (slip, bytes) in [
        ("a short RIFF size", with(4, &1000u32.to_le_bytes())),
        ("RF64", with(0, b"RF64\xff\xff\xff\xff")),
        ("no RIFF size", with(4, &[0; 4])),
        ("no data size", with(40, &[0; 4])),
        ("an unknown data size", with(40, &[0xff; 4])),
        ("a long data size", with(40, &9999u32.to_le_bytes())),
        ("a wrong block size", with(32, &[7, 0])),
        ("a padded odd chunk", before_data(b"note\x03\0\0\0abc\0")),
        ("an unpadded odd chunk", before_data(b"note\x03\0\0\0abc")),
        (
            "broken tags",
            before_data(b"LIST\x0c\0\0\0INFOINAM\xff\0\0\0"),
        ),
        (
            "the format last",
            [&good[..12], &good[36..], &good[12..36]].concat(),
        ),
    ] {
        let clip = Clip::decode(&bytes).unwrap_or_else(|error| panic!("{slip}: {error}"));
        assert!(clip.samples().eq([[0.25; 2]; 500]), "{slip}: {clip:?}");
    }
}

#[test]
fn files_come_from_the_assets_and_a_bad_one_is_only_silent() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("größe 1.wav"), quarter_scale(4000)).unwrap();
    std::fs::write(folder.path().join("notes.wav"), "not a sound").unwrap();
    let mut game = Game::new();
    game.world()
        .set_singleton(AssetRoot(folder.path().to_owned()));
    for name in ["größe 1.wav", "notes.wav", "missing.ogg"] {
        game.play(name);
    }
    assert_near(game.after(29)[1], 0.25);
    assert_eq!(game.after(2), [0.0; 2]);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("boom.wav");
    for (bytes, cause) in [
        (b"plain text, of some length".to_vec(), "not a WAV"),
        (Vec::new(), "not a WAV"),
        (quarter_scale(0), "no samples"),
        (wav(0x31, 1, 8000, 8, &[0; 130]), "its encoding"),
        (wav(1, 6, 8000, 16, &[0; 120]), "6 channels"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let message = Clip::load(&path).unwrap_err().to_string();
        assert!(
            message.contains("boom.wav") && message.contains(cause),
            "{message}"
        );
    }
    assert!(
        Clip::load(folder.path())
            .unwrap_err()
            .to_string()
            .contains("not a file")
    );
}

#[test]
fn a_cut_off_file_gives_the_part_that_is_there() {
    let clip = Clip::decode(&quarter_scale(16_000)[..16_044]).unwrap();
    assert_eq!(clip.seconds(), 1.0);
}

#[test]
fn mutated_files_give_an_error_or_finite_samples() {
    let mut rng = Rng::new(7);
    for original in COMPRESSED
        .map(<[u8]>::to_vec)
        .into_iter()
        .chain([quarter_scale(200)])
    {
        for _ in 0..150 {
            let mut bytes = original.clone();
            for _ in 0..rng.int(1..4) {
                bytes[rng.int(0..64) as usize] = *rng.choose(&[0, 1, 0x7f, 0x80, 0xff]).unwrap();
            }
            if rng.chance(0.3) {
                bytes.truncate(rng.int(0..bytes.len() as i32) as usize);
            }
            if let Ok(clip) = Clip::decode(&bytes) {
                assert!(clip.seconds().is_finite() && clip.samples().flatten().all(f32::is_finite));
            }
        }
    }
}
