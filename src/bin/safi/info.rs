//! `safi info`.

use std::path::Path;

use safi::assets::ModelData;

pub(crate) fn describe(file: &Path, as_json: bool) -> safi::Result<String> {
    let summary = ModelData::load(file)?.summary();
    if !as_json {
        return Ok(summary.to_string());
    }
    let json = serde_json::to_string_pretty(&summary).map_err(std::io::Error::from)?;
    Ok(json + "\n")
}
