//! A level built with the mouse in a real window.

use safi::assets::DrawList;
use safi::engine::GlobalTransform;
use safi::prelude::*;
use safi::scene::Overrides;
use serde_json::json;

use crate::desktop::{on_a_desktop, tick_until, xdotool};

/// The picture and the tiles of Assets, in the default layout at 1280×720.
const PICTURE: [Vec2; 2] = [vec2(224.0, 96.0), vec2(733.0, 467.0)];
const FLOOR: &str = "42 490";
const TABLE: &str = "180 490";
const WALL: &str = "42 580";

fn write_scene(name: &str, components: serde_json::Value) {
    let scene = json!({"version": 1, "entities": [{"id": "it", "name": name.to_uppercase(), "components": components}]});
    std::fs::create_dir_all("assets").unwrap();
    std::fs::write(format!("assets/{name}.scene.json"), scene.to_string()).unwrap();
}

fn list(runner: &Runner) -> &DrawList {
    runner.world().singleton().unwrap()
}

fn drawn(runner: &Runner) -> usize {
    list(runner).batches().map(|batch| batch.len()).sum()
}

struct Builder(Runner);

impl Builder {
    fn start() -> Self {
        let options =
            RunOptions::from_args("game --size 1280x720 --quality low".split(' ')).unwrap();
        let mut runner = App::new()
            .assets("assets")
            .scene("level.scene.json")
            .start(options)
            .unwrap();
        runner.step(10).unwrap();
        xdotool("windowfocus --sync WINDOW");
        Self(runner)
    }

    fn act(&mut self, actions: &[&str]) {
        for words in actions {
            xdotool(&words.replace("mousemove", "mousemove --window WINDOW"));
            self.0.step(3).unwrap();
        }
    }

    fn over(&self, x: f32, y: f32, z: f32) -> String {
        let at = PICTURE[0]
            + list(&self.0)
                .camera
                .project(vec3(x, y, z), PICTURE[1])
                .unwrap();
        format!("mousemove {:.0} {:.0}", at.x, at.y)
    }

    /// Drags a piece in from Assets, and waits for its preview.
    fn place(&mut self, tile: &str, x: f32, z: f32) {
        let before = drawn(&self.0);
        self.act(&[
            &format!("mousemove {tile}"),
            "mousedown 1",
            &self.over(x, 0.0, z),
        ]);
        tick_until(&mut self.0, |runner| drawn(runner) > before);
        self.act(&["mouseup 1"]);
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|[x, z]| self.over(x, 0.0, z));
        self.act(&[&from, "mousedown 1", &to, "mouseup 1"]);
    }

    /// Where the pieces of one kind are on the ground, sorted.
    fn places(&self, name: &str) -> Vec<[f32; 2]> {
        let all = self
            .0
            .world()
            .read::<(&Name, &GlobalTransform)>()
            .into_iter();
        let mut places: Vec<_> = all
            .filter(|one| one.0.as_str() == name)
            .map(|one| one.1.position().xz().to_array())
            .collect();
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        places
    }
}

#[test]
fn two_furnished_rooms_meet_on_the_grid_and_come_back_from_their_file() {
    on_a_desktop(|| {
        for (name, size, middle) in [
            ("floor", vec3(2.0, 0.2, 2.0), -0.1),
            ("table", vec3(1.0, 0.6, 1.0), 0.3),
            ("wall", vec3(2.0, 1.0, 0.2), 0.5),
        ] {
            write_scene(
                name,
                json!({"Shape": Shape::cuboid(size.x, size.y, size.z), "Transform": Transform::at(0.0, middle, 0.0)}),
            );
        }
        write_scene(
            "level",
            json!({"Camera": {}, "Transform": Transform::at(3.0, 12.0, 7.0).looking_at(vec3(3.0, 0.0, 1.0))}),
        );
        let mut user = Builder::start();
        user.act(&[&user.over(0.0, 0.0, 0.0), "key y"]);
        user.place(FLOOR, 0.1, -0.1);
        user.act(&["key p"]);
        user.drag([0.0, 0.0], [2.2, 1.9]);
        user.act(&["key Escape"]);
        user.place(WALL, 0.1, -1.1);
        user.act(&["key p"]);
        user.drag([2.0, -1.0], [2.0, -1.0]);
        user.act(&["key r"]);
        user.drag([-1.1, 0.1], [-1.0, 2.1]);
        user.act(&["key Escape"]);
        user.place(TABLE, 1.1, 0.9);

        user.act(&["key q"]);
        user.drag([-2.5, -2.5], [3.5, 3.5]);
        user.act(&["key ctrl+shift+p", "type room", "key Return"]);
        let world = user.0.world();
        let room = world
            .read::<(&Name, &Transform)>()
            .into_iter()
            .find(|one| one.0.as_str() == "room")
            .unwrap()
            .1
            .position;
        user.act(&["key p"]);
        user.drag([room.x + 4.1, room.z], [room.x + 4.1, room.z]);
        user.act(&["key Escape", &user.over(5.0, 0.6, 1.3), "click 1", "key u"]);
        // The new room is selected, so that click has chosen its table.
        user.act(&[
            &user.over(4.55, 0.6, 0.55),
            "mousedown 1",
            &user.over(6.1, 0.0, 2.1),
            "mouseup 1",
            "key ctrl+s",
        ]);
        user.0.finish().unwrap();

        let user = Builder::start();
        let tiles: Vec<_> = [0.0, 2.0, 4.0, 6.0]
            .iter()
            .flat_map(|&x| [[x, 0.0], [x, 2.0]])
            .collect();
        assert_eq!(user.places("FLOOR"), tiles);
        let walls = [[-1.0, 0.0], [-1.0, 2.0], [0.0, -1.0], [2.0, -1.0]];
        assert_eq!(
            user.places("WALL"),
            [walls, walls.map(|[x, z]| [x + 4.0, z])].concat()
        );
        assert_eq!(user.places("TABLE"), [[1.0, 1.0], [6.0, 2.0]]);
        assert_eq!(user.0.world().read::<&Overrides>().iter().count(), 1);
    });
}
