//! A HUD, and a pause menu with settings and save slots.
//! What they do is input, so `--record` and `--replay` cover it.

use safi::prelude::*;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Settings {
    turns_a_second: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct AddCube;

fn hud(hud: &Hud<AddCube>) {
    hud.panel(Align2::LEFT_TOP, |ui| {
        ui.heading(format!("Cubes: {}", hud.world().read::<&Shape>().len()));
        if ui.button("Add one").clicked() {
            hud.send(AddCube);
        }
    });
    hud.panel(Align2::CENTER_BOTTOM, |ui| {
        ui.label("Escape opens the menu")
    });
}

fn pause_menu(hud: &Hud) {
    if hud.action_pressed("pause") {
        hud.toggle_pause();
    }
    if !hud.player_paused() {
        return;
    }
    hud.menu("Paused", |ui| {
        if ui.button("Resume").clicked() {
            hud.toggle_pause();
        }
        let (mut settings, mut window) =
            (hud.get::<Settings>().clone(), *hud.get::<WindowOptions>());
        ui.add(egui::Slider::new(&mut settings.turns_a_second, 0.0..=1.0).text("Spin"));
        ui.checkbox(&mut window.fullscreen, "Full screen");
        hud.set(settings);
        hud.set(window);
        hud.rebind_button(ui, "Add", "add");
        if ui.button("Save").clicked() {
            let cubes = hud.world().read::<&Shape>().len();
            let is_first = hud
                .saves()
                .list()
                .first()
                .is_none_or(|newest| newest.name != "first");
            hud.save_game(
                if is_first { "first" } else { "second" },
                &format!("Cubes: {cubes}"),
            );
        }
        for slot in hud.saves().list() {
            if hud.slot_button(ui, slot).clicked() {
                hud.load_game(&slot.name);
            }
        }
        if ui.button("Quit").clicked() {
            hud.quit();
        }
    });
}

fn add_camera(mut commands: Commands) {
    let eye = Transform::at(0.0, 3.0, 8.0).looking_at(Vec3::Y);
    commands.spawn((Camera::default(), eye));
}

fn add_cubes(
    mut clicks: EventReader<AddCube>,
    actions: Actions,
    cubes: Query<&Shape>,
    rng: &mut Rng,
    mut commands: Commands,
) {
    if clicks.clear() || actions.pressed("add") || cubes.is_empty() {
        let place = Transform::at(
            rng.range(-2.0..2.0),
            rng.range(0.0..2.0),
            rng.range(-2.0..2.0),
        );
        commands.spawn((Shape::cube(0.7), Color::rgb(0.9, rng.f32(), 0.3), place));
    }
}

fn spin(dt: Dt, settings: &Settings, mut cubes: Query<&mut Transform, With<Shape>>) {
    for mut transform in &mut cubes {
        transform.rotate_y(std::f32::consts::TAU * settings.turns_a_second * dt.seconds());
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .title("Menu")
        .mode(Mode::Play)
        .keep_settings()
        .setting(Settings {
            turns_a_second: 0.2,
        })
        .bind("add", Key::Space)
        .bind("pause", Key::Escape)
        .bind("pause", GamepadButton::Start)
        .add_system(Phase::Startup, add_camera)
        .add_system(Phase::FixedUpdate, (add_cubes, spin))
        .add_ui(hud)
        .add_ui(pause_menu)
        .run()
}
