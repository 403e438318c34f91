//! A mesh built from positions and indices, and reshaped in every frame.

use safi::prelude::*;

const SIDE: u32 = 64;

fn set_up(mut commands: Commands) {
    let mut sheet = Mesh::default();
    for row in 0..SIDE {
        for column in 0..SIDE {
            let at = (vec2(column as f32, row as f32) / (SIDE - 1) as f32 - 0.5) * 8.0;
            sheet.positions.push([at.x, 0.0, at.y]);
            if row > 0 && column > 0 {
                let here = row * SIDE + column;
                let [left, behind] = [here - 1, here - SIDE];
                sheet
                    .indices
                    .extend([here, behind, left, left, behind, behind - 1]);
            }
        }
    }
    sheet.normals = vec![[0.0, 1.0, 0.0]; sheet.positions.len()];
    commands.spawn((CustomMesh::new(sheet), Color::BLUE, Material::metal(0.35)));
    let eye = Transform::at(0.0, 5.0, 9.0).looking_at(Vec3::ZERO);
    commands.spawn((Camera::default(), eye));
}

fn make_waves(clock: &Clock, mut sheets: Query<&mut CustomMesh>) -> Result<(), BoxError> {
    let seconds = clock.game_elapsed().as_secs_f32();
    for sheet in &mut sheets {
        let mesh = sheet.edit();
        for [x, y, z] in &mut mesh.positions {
            let distance = x.hypot(*z);
            *y = 0.6 * (4.0 * distance - 3.0 * seconds).cos() / (1.0 + distance);
        }
        mesh.generate_smooth_normals()?;
    }
    Ok(())
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::Game, make_waves)
        .run()
}
