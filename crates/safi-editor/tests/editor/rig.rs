//! An editor on an engine, ticked once for each pass.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use safi_assets::DrawList;
use safi_core::ecs::{Bundle, Component, Entity, World};
use safi_core::glam::{Vec2, Vec3};
use safi_core::{Engine, Error, Frame, Name};
use safi_editor::{Editor, EditorOutput, Request, Workspace};
use safi_scene::{Document, Timeline};

pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;

pub(crate) struct Host {
    pub(crate) engine: Engine,
    pub(crate) editor: Editor,
    pub(crate) document: Document,
    pub(crate) timeline: Timeline,
    pub(crate) output: EditorOutput,
    pub(crate) requests: Vec<Request>,
    /// For the next frame.
    pub(crate) edits: Vec<safi_core::Edit>,
    /// The editor survives a panic in a panel, so the rig has to look for one.
    pub(crate) may_panic: bool,
}

impl Host {
    pub(crate) fn new() -> Self {
        let mut engine = Engine::new();
        safi_assets::install(&mut engine).unwrap();
        engine.add_plugin(safi_animation::AnimationPlugin).unwrap();
        safi_physics::install(&mut engine).unwrap();
        safi_scene::install(&mut engine).unwrap();
        let mut timeline = Timeline::new();
        timeline
            .keep_history(Some(Timeline::DEFAULT_BUDGET))
            .unwrap();
        Self {
            engine,
            editor: Editor::new(),
            document: Document::new(),
            timeline,
            output: EditorOutput::default(),
            requests: Vec::new(),
            edits: Vec::new(),
            may_panic: false,
        }
    }

    pub(crate) fn spawn(&mut self, name: &str, components: impl Bundle) -> Entity {
        self.engine.world_mut().spawn((Name::new(name), components))
    }

    pub(crate) fn start(self) -> Rig {
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0));
        let mut rig = Rig(builder
            .with_step_dt(1.0 / 60.0)
            .build_ui_state(Self::frame, self));
        rig.settle();
        rig
    }

    fn frame(ui: &mut egui::Ui, host: &mut Self) {
        let workspace = Workspace::new(&mut host.engine, &mut host.document);
        host.output = host.editor.show(ui, workspace.timeline(&mut host.timeline));
        host.requests.append(&mut host.output.requests);
        let mut frame = Frame::at_fps(60);
        frame.edits.append(&mut host.edits);
        frame.edits.append(&mut host.output.edits);
        match host.timeline.tick(&mut host.engine, frame) {
            Ok(_) => {}
            Err(safi_scene::TimelineError::Engine(Error::Fault(fault))) => {
                host.editor.show_fault(&fault)
            }
            Err(error) => panic!("{error}"),
        }
        host.editor.decorate(host.engine.world_mut());
    }
}

pub(crate) struct Rig(pub(crate) Harness<'static, Host>);

impl Rig {
    pub(crate) fn host(&mut self) -> &mut Host {
        self.0.state_mut()
    }

    pub(crate) fn world(&self) -> &World {
        self.0.state().engine.world()
    }

    pub(crate) fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.world().get::<T>(entity).unwrap().clone()
    }

    pub(crate) fn find(&self, name: &str) -> Option<Entity> {
        let mut named = self.world().read::<(Entity, &Name)>().into_iter();
        named
            .find(|(_, own)| own.as_str() == name)
            .map(|(entity, _)| entity)
    }

    pub(crate) fn selection(&self) -> &[Entity] {
        self.0.state().editor.selection()
    }

    pub(crate) fn draw_list(&self) -> &DrawList {
        self.world().singleton().unwrap()
    }

    pub(crate) fn settle(&mut self) {
        self.0.run_steps(3);
        assert!(self.0.state().may_panic || !self.shows("panel panicked"));
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub(crate) fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.0.get_by_label(label)
    }

    #[track_caller]
    pub(crate) fn at(&self, label: &str) -> Pos2 {
        self.node(label).rect().center()
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.click_at(self.at(label), Modifiers::NONE);
    }

    pub(crate) fn click_at(&mut self, at: Pos2, modifiers: Modifiers) {
        self.0
            .input_mut()
            .events
            .push(Event::ModifiersChanged(modifiers));
        self.hover(at);
        self.button(at, PointerButton::Primary, true);
        self.button(at, PointerButton::Primary, false);
        self.0
            .input_mut()
            .events
            .push(Event::ModifiersChanged(Modifiers::NONE));
        // Time passes, or the next click would make this one a double click.
        self.0.input_mut().time = Some(self.0.ctx.time() + 1.0);
        self.settle();
    }

    pub(crate) fn right_click(&mut self, at: Pos2, item: &str) {
        self.hover(at);
        self.button(at, PointerButton::Secondary, true);
        self.button(at, PointerButton::Secondary, false);
        self.settle();
        self.click(item);
    }

    pub(crate) fn hover(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.0.step();
    }

    pub(crate) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.0.ctx.input(|input| input.modifiers);
        self.0.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
        self.0.step();
    }

    /// Presses at `from`, and moves to `to` over five frames.
    pub(crate) fn pull(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.hover(from);
        self.button(from, button, true);
        for frame in 1..=5 {
            self.hover(from.lerp(to, frame as f32 / 5.0));
        }
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(PointerButton::Primary, from, to);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(CTRL, Key::A);
        self.write(text);
        self.key(Key::Enter);
    }

    /// Where a point of the world is on the screen.
    pub(crate) fn pixel(&self, point: Vec3) -> Pos2 {
        let rect = self.0.state().output.viewport.unwrap();
        let size = Vec2::new(rect.width(), rect.height());
        let at = self.draw_list().camera.project(point, size).unwrap();
        rect.min + vec2(at.x, at.y)
    }

    pub(crate) fn scene_text(&self) -> String {
        safi_scene::scene_text(self.world(), "level.scene.json").unwrap()
    }
}
