//! Emberdeep: a dungeon crawl for one to four players, on one screen or online.

mod camera;
mod combat;
mod effects;
mod foes;
mod hazards;
mod hero;
mod hourglass;
mod hud;
mod menus;
mod party;
mod quest;
mod rooms;
#[cfg(test)]
mod tests;

use safi::prelude::*;

/// The game that `main` runs and the tests play.
pub fn app() -> App {
    let knights = (
        party::come_and_go,
        party::gather,
        hero::act,
        party::revive,
        hero::step_audibly,
    );
    let dungeon = (
        rooms::wake_or_open,
        rooms::lower_gates,
        rooms::kindle,
        rooms::descend,
    );
    let dangers = (foes::act, hazards::fly, hazards::spread, hazards::stab);
    let blows = (
        combat::land_blows,
        foes::die,
        combat::break_pots,
        combat::take_hearts,
    );
    let looks = (
        combat::show_health,
        effects::fade,
        effects::flicker,
        camera::calm,
    );
    let story = (quest::enter, quest::keep_score, hourglass::turn);

    App::new()
        .title("Emberdeep")
        .game_id("emberdeep")
        .version(env!("CARGO_PKG_VERSION"))
        .scene(quest::CAMP)
        .mode(Mode::Play)
        .quality(Quality::Medium)
        .keep_settings()
        .bug_reports(Key::F12)
        .setting(camera::Comfort { shake: true })
        .singleton(camera::Tremor::default())
        .singleton(quest::Quest::default())
        .singleton(hourglass::Hourglass::default())
        .singleton(Rewind::new(hourglass::SECONDS))
        .keep_through_rewinds::<hourglass::Hourglass>()
        .bind("move", Binding::wasd())
        .bind("move", Binding::arrows())
        .bind("move", Binding::left_stick())
        .bind("attack", Key::J)
        .bind("attack", GamepadButton::West)
        .bind("dodge", Key::Space)
        .bind("dodge", GamepadButton::South)
        .bind("rewind", Key::R)
        .bind("rewind", GamepadButton::North)
        .bind("pause", Key::Escape)
        .bind("pause", GamepadButton::Start)
        .add_system(
            Phase::FixedUpdate,
            (knights, story, dungeon, dangers, blows, looks).chain(),
        )
        .add_system(
            Phase::Game,
            (
                quest::obey,
                quest::do_without_saves,
                quest::count_the_wait,
                hourglass::show,
            ),
        )
        .add_system(Phase::Late, camera::follow)
        .add_ui(hud::hud)
        .add_ui(menus::menus)
}
