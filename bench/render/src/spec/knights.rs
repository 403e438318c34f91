//! Knights that blend a walk with a run, and attack with the upper body.

/// Each clip's name, and its number in the file.
pub const WALK: (&str, usize) = ("Walking_A", 72);
pub const RUN: (&str, usize) = super::dungeon::RUN;
pub const ATTACK: (&str, usize) = ("1H_Melee_Attack_Chop", 0);
pub const UPPER_BODY: &str = "spine";

/// Each knight's place, the run's share of its gait, and its speed.
pub fn all() -> impl Iterator<Item = ([f32; 3], f32, f32)> {
    super::foxes().map(|(place, variety)| (place, 0.2 + 0.6 * variety, 0.8 + 0.4 * variety))
}
