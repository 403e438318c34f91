//! Asks for a path in the asset folder, and does what it was wanted for.

use egui::{Context, RichText};
use safi_core::{AssetPath, AssetRoot};
use safi_document::SceneEdit;
use safi_level::SceneError;
use safi_visual::MaterialFile;
use serde_json::json;

use super::modal::{CANCEL, modal};
use crate::arrange::set;
use crate::asset_files::split;
use crate::command::Naming;
use crate::context::EditorContext;
use crate::{theme, widgets};

pub(super) struct NameDialog {
    purpose: Naming,
    path: String,
    problem: Option<String>,
}

impl NameDialog {
    pub(super) fn new(purpose: Naming, path: String) -> Self {
        Self {
            purpose,
            path,
            problem: None,
        }
    }

    /// Says whether it is done with.
    pub(super) fn show(&mut self, ctx: &Context, cx: &mut EditorContext) -> bool {
        let origin = cx
            .selection
            .primary()
            .map(|one| cx.name_of(one))
            .unwrap_or_default();
        let origin = format!(
            "An instance takes the place of the selection. Its origin is that of {origin}."
        );
        let (title, verb, ending, advice) = match self.purpose {
            Naming::Prefab => ("Make a prefab", "Make", ".scene.json", origin.as_str()),
            Naming::Material(_) => (
                "Share the material",
                "Share",
                ".material.json",
                "Drop the file on anything that is to look the same.",
            ),
            Naming::Folder => (
                "New folder",
                "Make",
                "",
                "The path counts from the asset folder.",
            ),
            Naming::Move(_) => (
                "Rename or move",
                "Move",
                "",
                "The scenes and materials that name it are mended. Your code is not.",
            ),
        };
        let answer = modal(ctx, title, &[verb, CANCEL], |ui| {
            ui.weak(advice);
            let field =
                ui.add(widgets::line_edit(&mut self.path).suffix(RichText::new(ending).weak()));
            if ui.memory(|memory| memory.focused().is_none()) {
                let (name, count) = (split(&self.path).1, self.path.chars().count());
                let start = count - name.chars().count();
                widgets::focus_and_select_part(
                    &field,
                    start..start + name.split('.').next().unwrap_or(name).chars().count(),
                );
            }
            field.accessible_name("Path");
            self.problem
                .as_ref()
                .inspect(|problem| _ = ui.colored_label(theme::AMBER, *problem));
        });
        if answer == Some(verb) {
            self.problem = self
                .obey(cx, self.path.trim().trim_end_matches(ending), ending)
                .err()
                .map(|error| error.to_string());
            cx.edited = true;
            return self.problem.is_none();
        }
        answer.is_some()
    }

    fn obey(&self, cx: &mut EditorContext, typed: &str, ending: &str) -> Result<(), SceneError> {
        let path = AssetPath::new(&format!("{typed}{ending}"));
        let (file, refuse) = (path.under(AssetRoot::of(cx.world())), |cause: &str| {
            Err(SceneError::Refused(cause.to_owned()))
        });
        if typed.is_empty() || typed.ends_with('/') {
            return refuse("Give it a name.");
        } else if typed.contains([':', '*', '?', '"', '<', '>', '|', '#']) {
            return refuse(r#"A name cannot hold any of : * ? " < > | #"#);
        } else if path.as_str().starts_with(['/', '.']) {
            return refuse("It must be in the asset folder, and not start with a dot.");
        } else if file.exists() {
            return refuse(&format!("{path} exists already."));
        }
        match &self.purpose {
            Naming::Prefab => cx
                .document
                .make_prefab(cx.engine, cx.selection.all(), &path),
            Naming::Folder => std::fs::create_dir_all(&file)
                .map_err(|cause| SceneError::Write { path: file, cause }),
            Naming::Move(from) => cx
                .document
                .move_file(cx.engine, &AssetPath::new(from), &path),
            &Naming::Material(entity) => {
                let (shared, component) = (MaterialFile::new(&path), "Material".to_owned());
                let text = shared.text_for(&cx.world().get(entity).cloned().unwrap_or_default());
                let edits = [
                    SceneEdit::Remove { entity, component },
                    set(entity, "safi.MaterialFile", "", json!(shared)),
                ];
                cx.document.edit_with_file(
                    cx.engine,
                    cx.label("Share the material of", &[entity]),
                    &path,
                    &text,
                    edits,
                )
            }
        }
    }
}
