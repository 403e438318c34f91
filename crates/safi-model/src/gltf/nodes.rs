//! What a node carries: its transform, instances, camera, light and skin.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};

use super::accessor::Accessor;
use super::document::Document;
use super::hierarchy::Hierarchy;
use super::json::Json;
use crate::error::Result;
use crate::{LightKind, ModelLight, NodePose, Projection, Skin};

pub(super) fn pose(document: &Document, node: &Json) -> Result<NodePose> {
    let matrix = node
        .vector("matrix")?
        .map(|columns| Mat4::from_cols_array(&columns));
    // An identity matrix beside a translation is a placeholder that the exporter left in.
    let Some(matrix) = matrix.filter(|&matrix| matrix != Mat4::IDENTITY) else {
        return Ok(NodePose {
            position: node.vector("translation")?.map_or(Vec3::ZERO, Vec3::from),
            rotation: node
                .vector("rotation")?
                .map_or(Quat::IDENTITY, unit_rotation),
            scale: node.vector("scale")?.map_or(Vec3::ONE, Vec3::from),
        });
    };
    let linear = Mat3::from_mat4(matrix);
    let (rotation, scale) = decompose(linear);
    if !scale.is_finite() {
        return Err(node.problem("its matrix is too large to use"));
    }
    let rebuilt = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    if !rebuilt.abs_diff_eq(linear, 1e-2 * scale.abs().max_element()) {
        document.warnings.add(format!(
            "{}: the shear in its matrix is ignored",
            node.place()
        ));
    }
    Ok(NodePose {
        position: matrix.w_axis.truncate(),
        rotation,
        scale,
    })
}

pub(super) fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    Vec4::from(xyzw)
        .try_normalize()
        .map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Unlike glam's, this copes with an axis that is scaled to nothing.
fn decompose(matrix: Mat3) -> (Quat, Vec3) {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let mut scale = Vec3::from(columns.map(Vec3::length));
    let mut axes = columns.map(Vec3::normalize_or_zero);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        (scale.x, axes[0]) = (-scale.x, -axes[0]);
    }
    let Some(known) = axes.iter().position(|&axis| axis != Vec3::ZERO) else {
        return (Quat::IDENTITY, scale);
    };
    let (next, last) = ((known + 1) % 3, (known + 2) % 3);
    axes[next] = (axes[next]
        .reject_from_normalized(axes[known])
        .try_normalize())
    .or_else(|| axes[last].cross(axes[known]).try_normalize())
    .unwrap_or_else(|| axes[known].any_orthonormal_vector());
    axes[last] = axes[known].cross(axes[next]);
    (
        unit_rotation(Quat::from_rotation_axes(axes[0], axes[1], axes[2]).into()),
        scale,
    )
}

pub(super) fn instances(document: &Document, node: &Json) -> Result<Vec<Affine3A>> {
    let Some(json) = node.extension("EXT_mesh_gpu_instancing") else {
        return Ok(Vec::new());
    };
    let attributes = json.require("attributes")?;
    let keys = ["TRANSLATION", "ROTATION", "SCALE"];
    let Some(first) = keys.into_iter().find(|key| attributes.has(key)) else {
        return Ok(Vec::new());
    };
    let count = Accessor::linked(document, &attributes, first, None)?.count;
    document
        .budget
        .charge(count, size_of::<Affine3A>())
        .map_err(|p| p.at(json.place()))?;
    let open = |key| Accessor::linked(document, &attributes, key, Some(count));
    let vectors = |key, default: f32| match attributes.has(key) {
        true => open(key)?.floats(document, None),
        false => Ok(vec![[default; 3]; count]),
    };
    let rotations = match attributes.has("ROTATION") {
        true => open("ROTATION")?.floats(document, None)?,
        false => vec![Quat::IDENTITY.to_array(); count],
    };
    let (positions, scales) = (vectors("TRANSLATION", 0.0)?, vectors("SCALE", 1.0)?);
    let transform = |i: usize| {
        let rotation = unit_rotation(rotations[i]);
        Affine3A::from_scale_rotation_translation(scales[i].into(), rotation, positions[i].into())
    };
    Ok((0..count).map(transform).collect())
}

pub(super) fn camera(root: &Json, node: &Json) -> Result<Option<Projection>> {
    let Some(index) = node.link("camera", root, "cameras")? else {
        return Ok(None);
    };
    let camera = root.item("cameras", index)?;
    if camera.text("type") == Some("orthographic") {
        let json = camera.require("orthographic")?;
        let height = json.number("ymag", 1.0)?.abs() * 2.0;
        let (near, far) = (json.number("znear", 0.0)?, json.number("zfar", 1000.0)?);
        if !height.is_normal() || far <= near {
            return Err(json.problem("its view has no volume"));
        }
        return Ok(Some(Projection::Orthographic { height, near, far }));
    }
    let json = camera.require("perspective")?;
    let (fov_y, near) = (json.number("yfov", FRAC_PI_4)?, json.number("znear", 0.0)?);
    if fov_y <= 0.0 || fov_y >= PI {
        return Err(json.problem(format!("a yfov of {fov_y} is not between 0 and π")));
    }
    Ok(Some(Projection::Perspective {
        fov_y,
        near: if near > 0.0 { near } else { 0.01 },
    }))
}

pub(super) fn light(root: &Json, node: &Json) -> Result<Option<ModelLight>> {
    const NAME: &str = "KHR_lights_punctual";
    let Some(link) = node.extension(NAME) else {
        return Ok(None);
    };
    let lights = root
        .extension(NAME)
        .ok_or_else(|| link.problem("the file lists no lights"))?;
    let json = lights.item("lights", link.required_link("light", &lights, "lights")?)?;
    let kind = match json.text("type") {
        Some("directional") => LightKind::Directional,
        Some("point") => LightKind::Point,
        Some("spot") => {
            let cone = json.get("spot").unwrap_or_else(|| json.clone());
            let outer = cone
                .number("outerConeAngle", FRAC_PI_4)?
                .clamp(1e-3, FRAC_PI_2);
            LightKind::Spot {
                inner: cone.number("innerConeAngle", 0.0)?.clamp(0.0, outer),
                outer,
            }
        }
        _ => return Err(json.problem("`type` must be directional, point or spot")),
    };
    Ok(Some(ModelLight {
        kind,
        color: json
            .vector("color")?
            .map_or(Vec3::ONE, Vec3::from)
            .max(Vec3::ZERO),
        intensity: json.number("intensity", 1.0)?.max(0.0),
        range: Some(json.number("range", 0.0)?).filter(|&range| range > 0.0),
    }))
}

/// A skin whose joints are not all in the list has none: no node of this scene uses it.
pub(super) fn skin(document: &Document, hierarchy: &Hierarchy, index: usize) -> Result<Skin> {
    let json = document.root.item("skins", index)?;
    let joints = json.node_links("joints", hierarchy.position.len())?;
    let joints: Option<Vec<usize>> = joints.iter().map(|&n| hierarchy.position[n]).collect();
    let joints = joints.unwrap_or_default();
    document
        .budget
        .charge(joints.len(), size_of::<Affine3A>())?;
    let inverse_bind = if json.has("inverseBindMatrices") {
        let matrices =
            Accessor::linked(document, &json, "inverseBindMatrices", Some(joints.len()))?;
        let affine = |columns| Affine3A::from_mat4(Mat4::from_cols_array(columns));
        matrices
            .floats(document, None)?
            .iter()
            .map(affine)
            .collect()
    } else {
        vec![Affine3A::IDENTITY; joints.len()]
    };
    Ok(Skin {
        name: json.name_or("Skin", index),
        joints,
        inverse_bind,
    })
}
