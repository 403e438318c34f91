//! `KHR_materials_variants`: named sets of other materials.

use super::json::Json;
use crate::error::Result;

const NAME: &str = "KHR_materials_variants";

pub(super) fn names(root: &Json) -> Result<Vec<String>> {
    let all = (root.extension(NAME)).map_or(Ok(Vec::new()), |json| json.items("variants"))?;
    let name = |(index, json): (_, &Json)| json.name_or("Variant", index);
    Ok(all.iter().enumerate().map(name).collect())
}

/// Each variant in which a primitive has another material, with that material's index.
pub(super) fn of_primitive(root: &Json, primitive: &Json) -> Result<Vec<(usize, usize)>> {
    let Some(json) = primitive.extension(NAME) else {
        return Ok(Vec::new());
    };
    let count = root.extension(NAME).map_or(0, |all| all.count("variants"));
    let mut found = Vec::new();
    for mapping in json.items("mappings")? {
        let material = mapping.required_link("material", root, "materials")?;
        root.item("materials", material)?;
        for variant in mapping.numbers("variants")?.unwrap_or_default() {
            if variant.fract() != 0.0 || !(0.0..count as f32).contains(&variant) {
                return Err(mapping.problem(format!("there is no variant {variant}")));
            }
            found.push((variant as usize, material));
        }
    }
    Ok(found)
}
