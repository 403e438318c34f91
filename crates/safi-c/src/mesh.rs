//! Meshes made by code.

use safi::assets::{CustomMesh, Draw, Mesh};

use crate::components::SafiTransform;
use crate::error::{Result, or_zero, worked};
use crate::looks::SafiColor;
use crate::pointers::In;
use crate::world::{Id, WorldMut};

struct SafiMesh(CustomMesh);

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiMeshDesc {
    positions: In<f32>,
    normals: In<f32>,
    vertex_count: u32,
    indices: In<u32>,
    index_count: u32,
}

impl SafiMeshDesc {
    fn mesh(&self) -> Result<Mesh> {
        let vectors = |name: &str, numbers: &In<f32>| {
            let numbers = numbers.array(3 * self.vertex_count as usize);
            match numbers.iter().position(|number| !number.is_finite()) {
                Some(nth) => Err(format!("{name}[{nth}] is not finite")),
                None => Ok(numbers.as_chunks().0.to_vec()),
            }
        };
        self.positions.get("positions")?;
        self.indices.get("indices")?;
        let mesh = Mesh {
            positions: vectors("positions", &self.positions)?,
            normals: vectors("normals", &self.normals)?,
            indices: self.indices.array(self.index_count as usize),
            ..Mesh::default()
        };
        if let Some(nth) = mesh
            .indices
            .iter()
            .position(|&index| index >= self.vertex_count)
        {
            return Err(format!("indices[{nth}] is past the last vertex").into());
        }
        Ok(mesh)
    }
}

fn given(mesh: Option<&SafiMesh>) -> Result<&CustomMesh> {
    Ok(&mesh.ok_or("`mesh` is null")?.0)
}

#[unsafe(no_mangle)]
extern "C" fn safi_mesh_create(desc: In<SafiMeshDesc>) -> Option<Box<SafiMesh>> {
    or_zero(|| {
        let desc = desc.get("desc")?;
        if desc.vertex_count == 0 || desc.index_count == 0 || desc.index_count % 3 != 0 {
            return Err("a mesh needs vertices, and three indices for each triangle".into());
        }
        Ok(Some(Box::new(SafiMesh(CustomMesh::new(desc.mesh()?)))))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_mesh_free(mesh: Option<Box<SafiMesh>>) {
    drop(mesh);
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_mesh(world: WorldMut, entity: Id, mesh: Option<&SafiMesh>) -> bool {
    worked(|| world.place(entity, given(mesh)?.clone()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_mesh(
    world: WorldMut,
    mesh: Option<&SafiMesh>,
    transform: In<SafiTransform>,
    color: SafiColor,
) -> bool {
    worked(|| {
        Draw::of(world.unsynced()?).mesh(
            given(mesh)?.mesh(),
            transform.transform("transform")?,
            color.into(),
        );
        Ok(())
    })
}
