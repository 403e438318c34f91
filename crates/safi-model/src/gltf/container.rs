//! From a file's bytes to its JSON and, in a `.glb`, its binary chunk.

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use super::json::Json;
use super::warnings::Warnings;
use crate::error::{Problem, Result, excerpt};
use crate::load::Budget;

const CONVERT: &str = "open a .gltf or .glb file, or export the model as glTF 2.0";

const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

const COMPRESSION_EXTENSIONS: &[&str] = &[
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
];

pub(super) struct Container<'a> {
    pub(super) json: Value,
    pub(super) binary: Option<&'a [u8]>,
}

pub(super) fn parse<'a>(
    bytes: &'a [u8],
    budget: &Budget,
    warnings: &Warnings,
) -> Result<Container<'a>> {
    if bytes.is_empty() {
        return Err(Problem::malformed("the file is empty"));
    }
    let (text, binary) = if bytes.starts_with(b"glTF") {
        split_glb(bytes, warnings)?
    } else {
        (bytes, None)
    };
    let json = parse_json(text, budget, warnings)?;
    let root = Json::root(&json);
    check_version(&root, warnings)?;
    check_extensions(&root, warnings)?;
    Ok(Container { json, binary })
}

fn split_glb<'a>(bytes: &'a [u8], warnings: &Warnings) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    let size = bytes.len();
    let word = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(word) => Ok(u32::from_le_bytes(*word) as usize),
        None => Err(Problem::malformed(format!(
            "the file is cut short after {size} bytes"
        ))),
    };
    let (version, declared) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(wrong_version(&version.to_string()));
    }
    if declared < 20 {
        let cause = format!("the GLB header gives an impossible length of {declared} bytes");
        return Err(Problem::malformed(cause));
    }
    let chunk = |at: usize| {
        let end = (at + 8).saturating_add(word(at)?);
        bytes.get(at + 8..end).ok_or_else(|| {
            let needed = declared.max(end);
            Problem::malformed(format!(
                "the file is cut short: it has {size} of {needed} bytes"
            ))
        })
    };
    let text = chunk(12)?;
    if &bytes[16..20] != b"JSON" {
        return Err(Problem::malformed("the first GLB chunk is not JSON").at("byte 16"));
    }
    // Some exporters leave the padding out of the JSON chunk's length, or out of the file.
    let end = 20 + text.len();
    let binary = [end, end.next_multiple_of(4)]
        .into_iter()
        .find(|&at| bytes.get(at + 4..at + 8) == Some(b"BIN\0"))
        .map(chunk)
        .transpose()?;
    if binary.is_none() && declared > size + 8 {
        let cause = format!("the file is cut short: it has {size} of {declared} bytes");
        return Err(Problem::malformed(cause));
    }
    if declared != size {
        warnings.add(format!(
            "the GLB header says {declared} bytes, but the file has {size}"
        ));
    }
    Ok((text, binary))
}

fn parse_json(bytes: &[u8], budget: &Budget, warnings: &Warnings) -> Result<Value> {
    // Decoding a large file of another format would take up to three times its size.
    if Encoding::for_bom(bytes).is_none() && !bytes.trim_ascii_start().starts_with(b"{") {
        return Err(not_gltf(bytes));
    }
    let (text, encoding, had_errors) = UTF_8.decode(bytes);
    let text = text.trim_start_matches('\u{FEFF}');
    if !text.trim_ascii_start().starts_with('{') {
        return Err(not_gltf(text.as_bytes()));
    }
    if text.starts_with("{\0") {
        let unmarked = Problem::malformed("the JSON is UTF-16 with no byte order mark");
        return Err(unmarked.advise("save it as UTF-8"));
    }
    if had_errors {
        warnings.add(format!(
            "the JSON is not valid {}, so some characters are lost; save it as UTF-8",
            encoding.name()
        ));
    }
    let text = text.trim_end_matches(['\0', '\u{1A}', ' ']);
    // A parsed value takes far more room than its text.
    let values = text.matches(',').count() + text.matches('[').count();
    budget.charge(values, 2 * size_of::<Value>())?;
    serde_json::from_str(text).map_err(|error| {
        let place = format!("line {}, column {}", error.line(), error.column());
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let problem = if error.is_eof() {
            Problem::malformed("the JSON is cut short")
        } else if cause.contains("recursion limit") {
            // serde_json tells this from a syntax error only in its message.
            Problem::too_large("the JSON is nested past the limit of 128 deep")
        } else {
            Problem::malformed(format!("the JSON is not valid ({cause})"))
                .advise("correct it there, or export the model again")
        };
        problem.at(place)
    })
}

fn not_gltf(bytes: &[u8]) -> Problem {
    let (what, advice) = match bytes.trim_ascii_start() {
        [] => return Problem::malformed("the file is empty"),
        text if text.starts_with(b"version https://git-lfs") => (
            "a Git LFS pointer",
            "fetch the real file with `git lfs pull`",
        ),
        [b'P', b'K', 3, 4, ..] => (
            "a ZIP archive",
            "unpack it and open the .gltf or .glb inside",
        ),
        [0x1F, 0x8B, ..] => ("gzip data", "unpack it first"),
        [b'<', ..] => ("a web page or XML", CONVERT),
        text if text.starts_with(b"Kaydara FBX") => ("an FBX file", CONVERT),
        text if text.starts_with(b"BLENDER") => ("a Blender file", CONVERT),
        _ => return Problem::malformed("this is not a glTF file").advise(CONVERT),
    };
    Problem::malformed(format!("this is {what}, not a glTF file")).advise(advice)
}

fn wrong_version(version: &str) -> Problem {
    Problem::unsupported(format!(
        "this is glTF {}, and only 2.0 is supported",
        excerpt(version)
    ))
    .advise("export the model as glTF 2.0")
}

fn check_version(root: &Json, warnings: &Warnings) -> Result<()> {
    let Some(asset) = root.get("asset") else {
        if root.count("meshes") == 0 || root.count("accessors") == 0 {
            let cause = "this is JSON, but not a glTF file (it has no `asset`)";
            return Err(Problem::malformed(cause).advise(CONVERT));
        }
        warnings.add("`asset` is missing, so the file is read as glTF 2.0".to_owned());
        return Ok(());
    };
    let version = asset.source_text("version");
    match (version.trim_matches('"'), asset.text("minVersion")) {
        (_, Some(least)) if !matches!(least, "2" | "2.0") => Err(wrong_version(least)),
        (version, _) if matches!(version.split('.').next(), Some("2" | "")) => Ok(()),
        (version, _) => Err(wrong_version(version)),
    }
}

fn check_extensions(root: &Json, warnings: &Warnings) -> Result<()> {
    let supported = |name: &str| {
        EXTENSIONS.contains(&name)
            || cfg!(feature = "compression") && COMPRESSION_EXTENSIONS.contains(&name)
    };
    let lacking: Vec<&str> = root
        .texts("extensionsRequired")
        .filter(|name| !supported(name))
        .collect();
    if !lacking.is_empty() {
        let problem = Problem::unsupported(format!(
            "the model requires an extension that is not supported: {}",
            excerpt(&lacking.join(", "))
        ));
        return Err(
            match lacking
                .iter()
                .all(|name| COMPRESSION_EXTENSIONS.contains(name))
            {
                true => problem.advise("build with the `compression` feature"),
                false => problem,
            },
        );
    }
    for name in root.texts("extensionsUsed").filter(|name| !supported(name)) {
        warnings.add(format!(
            "the extension {} is not supported, and is ignored",
            excerpt(name)
        ));
    }
    Ok(())
}
