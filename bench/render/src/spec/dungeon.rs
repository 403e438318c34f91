//! A level of roofless rooms, from the KayKit dungeon and character packs.

use std::f32::consts::{FRAC_PI_2, TAU};

pub const PIECES: [&str; 15] = [
    "dungeon/floor_tile_large.glb",
    "dungeon/floor_tile_large_rocks.glb",
    "dungeon/floor_dirt_large.glb",
    "dungeon/floor_wood_large.glb",
    "dungeon/wall.glb",
    "dungeon/wall_cracked.glb",
    "dungeon/wall_arched.glb",
    "dungeon/wall_open_scaffold.glb",
    "dungeon/pillar.glb",
    "dungeon/barrel_large.glb",
    "dungeon/box_large.glb",
    "dungeon/table_medium.glb",
    "dungeon/crates_stacked.glb",
    "dungeon/banner_red.glb",
    "dungeon/torch_mounted.glb",
];
const WALL: usize = 4;
const DOORWAY: usize = 7;
const PILLAR: usize = 8;
const PROP: usize = 9;
const BANNER: usize = 13;
const TORCH: usize = 14;

pub const KNIGHT: &str = "characters/Knight.glb";
/// The clip's name, and its number in the file.
pub const RUN: (&str, usize) = ("Running_A", 48);
pub const KNIGHTS: usize = 300;

pub const LIGHT_COLOR: [f32; 3] = [1.0, 0.7, 0.4];
pub const LIGHT_CANDELA: f32 = 6.0;
pub const LIGHT_RANGE: f32 = 10.0;
pub const SHADOWED_LIGHTS: usize = 16;

pub const BULLETS_A_STEP: u32 = 20;
pub const BULLET_STEPS: u32 = 30;
pub const BULLET_SIZE: f32 = 0.1;

pub const ROOM: f32 = 12.0;

/// A position, and a turn about the vertical.
pub type Place = ([f32; 3], f32);

/// The middles of `side` × `side` rooms about the origin, each with a number that varies its look.
fn rooms(side: i32) -> impl Iterator<Item = (f32, f32, usize)> {
    (0..side * side).map(move |nth| {
        let (x, z) = (nth % side - side / 2, nth / side - side / 2);
        let variety = (x * 7 + z * 13).rem_euclid(1009) as usize;
        (x as f32 * ROOM, z as f32 * ROOM, variety)
    })
}

/// Twenty pieces for each room, as indices into [`PIECES`]. A room has the walls on two of its sides.
pub fn pieces(side: i32) -> impl Iterator<Item = (usize, Place)> {
    rooms(side).flat_map(|(x, z, variety)| {
        let offset = |nth: usize| 4.0 * (nth as f32 - 1.0);
        let floor = |nth: usize| {
            (
                (variety + nth) % 4,
                [offset(nth % 3), 0.0, offset(nth / 3)],
                0.0,
            )
        };
        let wall = |nth: usize| WALL + (variety + nth) % 3;
        let rest = [
            (wall(0), [-4.0, 0.0, -6.0], 0.0),
            (wall(1), [0.0, 0.0, -6.0], 0.0),
            (wall(2), [4.0, 0.0, -6.0], 0.0),
            (wall(3), [-6.0, 0.0, -4.0], FRAC_PI_2),
            (DOORWAY, [-6.0, 0.0, 0.0], FRAC_PI_2),
            (wall(4), [-6.0, 0.0, 4.0], FRAC_PI_2),
            (PILLAR, [-6.0, 0.0, -6.0], 0.0),
            (PROP + variety % 4, [4.2, 0.0, -4.2], 0.0),
            (PROP + (variety + 1) % 4, [-4.2, 0.0, 4.2], 0.0),
            (BANNER, [-4.0, 0.0, -6.0], 0.0),
            (TORCH, [0.0, 2.4, -5.5], 0.0),
        ];
        let room: Vec<_> = (0..9).map(floor).chain(rest).collect();
        (room.into_iter())
            .map(move |(model, at, turn)| (model, ([x + at[0], at[1], z + at[2]], turn)))
    })
}

/// The same with a doorway in both of a room's walls, so that every room can be reached.
pub fn joined_pieces(side: i32) -> impl Iterator<Item = (usize, Place)> {
    const PIECES_A_ROOM: usize = 20;
    const MIDDLE_OF_THE_NORTH_WALL: usize = 10;
    pieces(side)
        .enumerate()
        .map(|(nth, (model, place))| match nth % PIECES_A_ROOM {
            MIDDLE_OF_THE_NORTH_WALL => (DOORWAY, place),
            _ => (model, place),
        })
}

/// One by each torch of the middle 1,024 rooms.
pub fn lights() -> impl Iterator<Item = [f32; 3]> {
    rooms(32).map(|(x, z, _)| [x, 3.0, z - 4.5])
}

/// The [`SHADOWED_LIGHTS`] that are nearest to where the camera starts.
pub fn nearest_lights() -> Vec<[f32; 3]> {
    let eye = camera(false, 0).0;
    let distance = |at: &[f32; 3]| (at[0] - eye[0]).hypot(at[2] - eye[2]);
    let mut all: Vec<_> = lights().collect();
    all.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    all.truncate(SHADOWED_LIGHTS);
    all
}

/// Three knights run in a circle in each of the middle 100 rooms.
pub fn knight(nth: usize, step: u32) -> Place {
    let (x, z) = ((nth / 3 % 10) as f32 - 5.0, (nth / 30) as f32 - 5.0);
    let angle = nth as f32 * TAU / 3.0 + step as f32 / 60.0;
    let (sin, cos) = angle.sin_cos();
    ([x * ROOM + 3.0 * cos, 0.05, z * ROOM + 3.0 * sin], -angle)
}

/// How many seconds into its run a knight starts.
pub fn knight_start(nth: usize) -> f32 {
    (nth % 97) as f32 / 100.0
}

/// Where one of a step's bullets is, this many steps later.
pub fn bullet(nth: u32, age: u32) -> [f32; 3] {
    let (sin, cos) = (nth as f32 * TAU / BULLETS_A_STEP as f32).sin_cos();
    let flown = age as f32 / 6.0;
    [-4.0 * ROOM + flown * cos, 1.2, flown * sin]
}

/// The camera's position and target: along a row of doorways, or from 40 m above it.
pub fn camera(over: bool, frame: u32) -> ([f32; 3], [f32; 3]) {
    let (sway, x) = ((frame as f32 / 120.0).sin(), -5.0 * ROOM - 4.5);
    match over {
        true => ([x, 40.0, sway], [x + 40.0, 0.0, 4.0 * sway]),
        false => ([x, 1.7, 0.5 * sway], [x + 40.0, 1.7, 4.0 * sway]),
    }
}

/// Through the doorways at 4 m/s, turning by up to 110° a second, so that few shadow maps can be kept.
pub fn walking_camera(frame: u32) -> ([f32; 3], [f32; 3]) {
    let seconds = frame as f32 / 60.0;
    let (x, (sin, cos)) = (
        -5.0 * ROOM - 6.5 + 4.0 * seconds,
        (1.2 * (1.6 * seconds).sin()).sin_cos(),
    );
    ([x, 1.7, 0.0], [x + cos, 1.7, sin])
}
