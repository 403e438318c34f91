//! The tabs of the open scenes, and the view that each keeps.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::AssetRoot;
use safi_core::ecs::Entity;
use safi_core::glam::Vec4;
use safi_core::store::AssetStore;
use safi_document::SceneTab;
use safi_level::{Prefab, space_of};
use safi_visual::tool;

use super::orbit::OrbitCamera;
use crate::command::Command;
use crate::context::EditorContext;
use crate::previews::{Part, Sketch};
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

const HEIGHT: f32 = 28.0;
const WIDEST: f32 = 170.0;
/// The metres round an instance in which its level is shown behind its prefab, and how faintly.
const SURROUNDINGS: f32 = 60.0;
const DIMMED: Vec4 = Vec4::new(0.22, 0.25, 0.32, 1.0);

#[derive(Default)]
struct TabView {
    camera: Option<OrbitCamera>,
    selection: Vec<Entity>,
    /// For a prefab that is edited in place: the file of the scene that it was opened from, and how that looks.
    surroundings: Option<(Option<PathBuf>, Sketch)>,
    /// The height of that scene's ground in this one.
    ground: f32,
}

#[derive(Default)]
pub(crate) struct SceneTabs {
    current: Option<SceneTab>,
    /// By file, since a tab's id changes when it is read afresh.
    views: HashMap<Option<PathBuf>, TabView>,
    /// The passes until a new tab's scene has its models, and can be framed.
    until_framing: u8,
}

impl SceneTabs {
    /// The level round the prefab that is being edited.
    pub(crate) fn surroundings(&self) -> Option<&Sketch> {
        Some(
            &self
                .views
                .get(&self.current.as_ref()?.path)?
                .surroundings
                .as_ref()?
                .1,
        )
    }

    pub(super) fn ground(&self) -> f32 {
        let view = self
            .current
            .as_ref()
            .and_then(|tab| self.views.get(&tab.path));
        view.map_or(0.0, |view| view.ground)
    }

    /// The tab to go to when this one closes.
    pub(crate) fn next_after_closing(&self, cx: &EditorContext) -> Option<u64> {
        let (mut others, own) = (
            cx.document.tabs(),
            self.current
                .as_ref()
                .and_then(|tab| self.views.get(&tab.path)),
        );
        others.retain(|tab| !tab.is_current);
        let origin = own.and_then(|own| own.surroundings.as_ref());
        let origin = origin.and_then(|(path, _)| others.iter().find(|tab| tab.path == *path));
        origin.or(others.last()).map(|tab| tab.id)
    }

    /// Opens an instance's prefab so that it stands where the instance does, with the level round it.
    pub(crate) fn edit_in_place(
        &mut self,
        cx: &mut EditorContext,
        instance: Entity,
        camera: OrbitCamera,
    ) -> Option<()> {
        let world = cx.engine.world();
        let (file, from_world) = (
            world
                .get::<Prefab>(instance)?
                .path
                .under(AssetRoot::of(world)),
            space_of(world, Some(instance)).inverse(),
        );
        let is_its_own = |entity| {
            world
                .hierarchy()
                .ancestors(entity)
                .chain([entity])
                .any(|one| one == instance)
        };
        let parts =
            tool::instances(world)
                .filter(|one| !is_its_own(one.0))
                .map(|(_, batch, index)| Part {
                    mesh: batch.mesh().clone(),
                    material: batch.material().clone(),
                    pose: from_world * tool::pose_of(batch, index),
                    tint: batch.instances()[index].tint * DIMMED,
                });
        let sketch =
            Sketch::new(parts.filter(|part| part.pose.translation.length() < SURROUNDINGS));
        let view = TabView {
            camera: from_world.is_finite().then(|| camera.in_space(from_world)),
            selection: Vec::new(),
            ground: Some(from_world.translation.y)
                .filter(|y| y.is_finite())
                .unwrap_or(0.0),
            surroundings: Some((cx.document.path().map(PathBuf::from), sketch)),
        };
        let known = cx.document.tab_of(&file).and_then(|tab| tab.path);
        let opened = cx.document.open_tab(cx.engine, &file);
        cx.attempt(opened)?;
        self.views.insert(Some(known.unwrap_or(file)), view);
        Some(())
    }

    /// Swaps the camera and the selection when another scene has come to the front. Says whether one has.
    pub(crate) fn follow(&mut self, cx: &mut EditorContext, camera: &mut OrbitCamera) -> bool {
        let is_loading = cx
            .world()
            .singleton::<AssetStore>()
            .is_some_and(|store| !store.loading().is_empty());
        if self.until_framing > 0 && !is_loading {
            self.until_framing -= 1;
            cx.commands
                .extend((self.until_framing == 0).then_some(Command::FrameSelection));
        }
        let tabs = cx.document.tabs();
        let entered = tabs.iter().find(|tab| tab.is_current);
        let left = std::mem::replace(&mut self.current, entered.cloned());
        let Some((left, entered)) = left
            .zip(entered)
            .filter(|(left, entered)| left.id != entered.id)
        else {
            return false;
        };
        let stays_open = tabs.iter().any(|tab| tab.id == left.id);
        if stays_open {
            let own = self.views.entry(left.path.clone()).or_default();
            (own.camera, own.selection) = (Some(*camera), cx.selection.all().to_vec());
        }
        self.views
            .retain(|path, _| tabs.iter().any(|tab| tab.path == *path));
        let own = self.views.entry(entered.path.clone()).or_default();
        cx.selection.set(std::mem::take(&mut own.selection));
        match own.camera.take() {
            Some(own) => *camera = own,
            None => self.until_framing = if stays_open { 3 } else { 0 },
        }
        true
    }

    /// Shows the tabs, if there are several, and gives the room that is left.
    pub(super) fn strip(&self, ui: &mut Ui, cx: &mut EditorContext, room: Rect) -> Rect {
        let tabs = cx.document.tabs();
        if tabs.len() < 2 {
            return room;
        }
        let (top, rest) = room.split_top_bottom_at_y(room.top() + HEIGHT);
        let width = WIDEST.min((top.width() - 8.0) / tabs.len() as f32);
        for (nth, tab) in tabs.iter().enumerate() {
            let mut rect = Rect::from_min_size(
                top.min + vec2(4.0 + width * nth as f32, 4.0),
                vec2(width - 3.0, HEIGHT - 4.0),
            );
            let name = tab
                .path
                .as_ref()
                .and_then(|path| path.file_name())
                .map_or("Untitled".into(), |name| name.to_string_lossy());
            let name = name.trim_end_matches(".scene.json");
            let response = ui.interact(rect, ui.make_persistent_id(tab.id), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::selected(Role::Tab, true, tab.is_current, format!("Scene {name}"))
            });
            let fill = if tab.is_current {
                theme::SELECTED
            } else if response.hovered() {
                theme::HOVER
            } else {
                theme::RAISED
            };
            ui.painter().rect_filled(rect, theme::ROUND, fill);
            if tab.is_current {
                let close = widgets::strip_from_right(ui, rect.shrink(1.0))
                    .add(IconButton::new(icons::CLOSE, "Close the tab"));
                cx.commands
                    .extend(close.clicked().then_some(Command::CloseTab));
                rect.max.x = close.rect.left();
            }
            let text = format!("{}{name}", if tab.is_dirty { "•  " } else { "" });
            widgets::text(
                ui,
                rect.shrink2(vec2(9.0, 0.0)),
                &text,
                theme::body(),
                if tab.is_current {
                    theme::STRONG
                } else {
                    theme::TEXT
                },
            );
            cx.commands
                .extend(response.clicked().then_some(Command::SwitchTab(tab.id)));
        }
        rest
    }
}
