//! Loads arbitrary bytes as a model, and uses whatever opens.

#![no_main]

use libfuzzer_sys::fuzz_target;
use safi_assets::{LoadOptions, ModelData};

/// Low enough that libFuzzer's own memory limit catches any size that is not charged.
const MEMORY_LIMIT: u64 = 32 << 20;

fuzz_target!(|bytes: &[u8]| {
    let repaired = with_true_lengths(bytes);
    let options = LoadOptions::default().memory_limit(MEMORY_LIMIT);
    match ModelData::from_bytes("fuzz", repaired.as_deref().unwrap_or(bytes), &options) {
        Ok(model) => exercise(&model),
        Err(error) => assert_eq!(error.to_string().lines().count(), 1),
    }
});

/// Corrects a GLB's JSON length. Otherwise every insertion or deletion would end at the header.
fn with_true_lengths(bytes: &[u8]) -> Option<Vec<u8>> {
    let rest = bytes.strip_prefix(b"glTF")?.get(16..)?;
    let json_length = rest
        .windows(4)
        .position(|tag| tag == b"BIN\0")?
        .checked_sub(4)?;
    let mut glb = bytes.to_vec();
    glb[12..16].copy_from_slice(&(json_length as u32).to_le_bytes());
    Some(glb)
}

fn exercise(model: &ModelData) {
    assert!(!model.summary().to_string().is_empty());
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        for part in &node.parts {
            part.mesh.validate().unwrap();
            if let Some(skin) = node.skin {
                let joints = model.skins[skin].joints.len();
                assert!(
                    part.mesh
                        .joints
                        .iter()
                        .flatten()
                        .all(|&joint| usize::from(joint) < joints)
                );
            }
        }
    }
    let rest = model.rest_pose();
    let mut pose = rest.clone();
    for clip in &model.clips {
        for share in [-1.0, 0.0, 0.37, 1.0] {
            clip.sample(clip.duration() * share, &mut pose);
            pose.blend(&rest, 0.5);
        }
    }
    model.posed_bounds(&pose);
}
