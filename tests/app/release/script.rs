//! What was done to [the game](super::game) while the release recorded it: every kind of input and
//! edit.

use std::time::Instant;

use safi::ecs::Owner;
use safi::prelude::*;
use safi::scene::{Document, SceneEdit, copy_entities};
use safi::serde_json::json;

pub(crate) fn named(world: &World, wanted: &str) -> Entity {
    let mut names = world.read::<(Entity, &Name)>().into_iter();
    let found = names.find(|(_, name)| name.as_str() == wanted);
    found.unwrap_or_else(|| panic!("no {wanted}")).0
}

struct Player {
    game: Runner,
    document: Document,
}

impl Player {
    fn step(&mut self, frames: u64) -> safi::Result<()> {
        for edit in self.document.take_edits() {
            self.game.edit(edit);
        }
        self.game.step(frames)?;
        self.document.update(self.game.engine_mut(), Instant::now());
        Ok(())
    }

    fn edit(&mut self, edit: SceneEdit) -> safi::Result<()> {
        self.document.edit("An edit", [edit]);
        self.step(1)
    }

    fn named(&self, name: &str) -> Entity {
        named(self.game.world(), name)
    }
}

pub(crate) fn play(game: Runner, assets: &std::path::Path) -> safi::Result<()> {
    let document = Document::new();
    let player = &mut Player { game, document };
    player.step(2)?;
    player.document.new_scene();
    player.step(1)?;
    let level = assets.join("level.scene.json");
    player.document.open(player.game.engine(), level)?;
    player.step(1)?;
    edit_the_scene(player)?;

    player.game.tap(Key::F1);
    player.step(20)?;
    let (entity, component) = (player.named("Hero"), "Health".to_owned());
    let (pointer, value) = ("/points".to_owned(), json!(55));
    player.edit(SceneEdit::Set {
        entity,
        component,
        pointer,
        value,
    })?;
    player.game.tap(Key::F8);
    player.step(1)?;
    player.document.keep(|_| true);
    player.step(1)?;

    player.game.edit(Edit::SetMode(Mode::Play)).press(Key::W);
    player.step(30)?;
    use_devices(player)?;
    edit_the_run(player)?;
    player.step(60)
}

fn edit_the_scene(player: &mut Player) -> safi::Result<()> {
    let (entity, parent) = (player.named("Lamp"), Some(player.named("Hero")));
    let component = || "Hidden".to_owned();
    let edits = [
        SceneEdit::Add {
            entity,
            component: component(),
        },
        SceneEdit::Remove {
            entity,
            component: component(),
        },
        SceneEdit::Rename {
            entity,
            name: "Torch".into(),
        },
        SceneEdit::Reparent { entity, parent },
        SceneEdit::Create {
            name: "Pillar".into(),
            parent: None,
            components: vec![("Shape".into(), json!(Shape::cylinder(0.2, 2.0)))],
        },
        SceneEdit::Duplicate(vec![entity]),
        SceneEdit::Paste {
            text: copy_entities(player.game.world(), &[entity])?,
            parent: None,
        },
        SceneEdit::Delete(vec![player.named("Stack")]),
    ];
    edits.into_iter().try_for_each(|edit| player.edit(edit))?;
    for take_back in [Document::undo, Document::redo, Document::undo] {
        take_back(&mut player.document);
        player.step(1)?;
    }
    Ok(())
}

fn use_devices(player: &mut Player) -> safi::Result<()> {
    player.game.click("Add a ball")?;
    player.step(3)?;
    player.game.tap(Key::Space).tap(GamepadButton::South);
    for event in [
        InputEvent::MouseMotion(vec2(3.0, -2.0)),
        InputEvent::Wheel(Vec2::Y),
        InputEvent::Cursor(Some(vec2(400.0, 300.0))),
        InputEvent::Axis(GamepadAxis::RightTrigger, 0.5),
        InputEvent::FocusLost,
    ] {
        player.game.send(event);
        player.step(2)?;
    }
    Ok(())
}

fn edit_the_run(player: &mut Player) -> safi::Result<()> {
    let (hero, pillar) = (player.named("Hero"), player.named("Pillar"));
    let (owner, component) = (Owner::Entity(pillar), || "Color".to_owned());
    for edit in [
        Edit::SetComponent {
            owner,
            component: component(),
            json: r#"{"r": 0.5}"#.into(),
        },
        Edit::RemoveComponent {
            owner,
            component: component(),
        },
        Edit::SetField {
            owner: Owner::World,
            component: "PhysicsSettings".into(),
            pointer: "/gravity/1".into(),
            json: "-5".into(),
        },
        Edit::SetParent {
            child: pillar,
            parent: Some(hero),
        },
        Edit::Despawn(pillar),
        Edit::EnableSystem {
            name: "walk".into(),
            on: false,
        },
        Edit::Custom {
            kind: "bonus".into(),
            data: "7".into(),
        },
        Edit::Step,
        Edit::SetScale(2.0),
        Edit::SetMode(Mode::Play),
    ] {
        player.game.edit(edit);
        player.step(1)?;
    }
    Ok(())
}
