//! How a plugin adds panels and widgets. They wait in the engine for an editor to show them.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use egui::Ui;
use safi_core::ecs::{self, Component};
use safi_core::{Engine, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::inspector::custom::{self, PluginWidgets, WidgetContext};
use crate::panel::Panel;
use crate::panel_info::PanelInfo;
use crate::panels::BuiltInPanels;

/// Clones share the panels, so an editor can show them while they read the engine.
#[derive(Clone, Default)]
pub(crate) struct PluginPanels(Vec<(PanelInfo, Rc<RefCell<dyn Panel>>)>);

impl PluginPanels {
    pub(crate) fn infos(&self) -> impl Iterator<Item = &PanelInfo> {
        self.0.iter().map(|(info, _)| info)
    }

    pub(crate) fn borrow_all(&self) -> Vec<RefMut<'_, dyn Panel>> {
        self.0.iter().map(|(_, panel)| panel.borrow_mut()).collect()
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for safi_core::Engine {}
}

/// Adds panels and Inspector widgets to an [`Engine`]. None of it is part of the simulation, and
/// none of it runs without an editor.
///
/// A widget is a function that changes a copy of the value. The Inspector turns the parts that
/// changed into edits for every selected entity, and makes a whole drag one step of undo. A change
/// counts only while the user is working in the widget. If several widgets fit, the last one added
/// is used; one that panics gives way to the usual rows.
pub trait EditorExt: sealed::Sealed {
    /// Adds a panel to the dock and the View menu. It is an error if another has its id.
    fn add_panel(&mut self, panel: impl Panel) -> Result<()>;

    /// Shows a component or a singleton with `show`, in place of all its rows.
    fn add_component_widget<C: Component + Serialize + DeserializeOwned>(
        &mut self,
        show: impl Fn(&mut Ui, &mut C, &mut WidgetContext<'_>) + 'static,
    );

    /// Shows one field of a component with `show`, beside its label.
    ///
    /// `path` is the field's name in scene files, such as `speed`, or for a nested field such as
    /// `senses/range`. For an `Option`, `T` may be its content's type. It is an error if `C` is a
    /// struct that has no field with the path's first name.
    fn add_field_widget<
        C: Component + DeserializeOwned,
        T: Serialize + DeserializeOwned + 'static,
    >(
        &mut self,
        path: &str,
        show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
    ) -> Result<()>;

    /// Shows every field of type `T` with `show`, in any component, beside its label.
    ///
    /// The Inspector knows types through serde. It recognises a struct by its fields, an enum by
    /// its variants, and a tuple struct or a newtype around a string by its name. Any other `T`,
    /// such as a newtype around a number, is an error.
    fn add_type_widget<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
    ) -> Result<()>;
}

impl EditorExt for Engine {
    fn add_panel(&mut self, panel: impl Panel) -> Result<()> {
        let (info, built_in) = (panel.info(), BuiltInPanels::default().infos());
        let added = self.extension_mut::<PluginPanels>();
        if let Some(other) = (built_in.iter().chain(added.infos())).find(|p| p.id == info.id) {
            return Err(refusal(format!(
                "the {} panel cannot be added: the {} panel already has the id `{}`",
                info.title, other.title, info.id
            )));
        }
        added.0.push((info, Rc::new(RefCell::new(panel))));
        Ok(())
    }

    fn add_component_widget<C: Component + Serialize + DeserializeOwned>(
        &mut self,
        show: impl Fn(&mut Ui, &mut C, &mut WidgetContext<'_>) + 'static,
    ) {
        let widget = custom::for_component(show);
        self.extension_mut::<PluginWidgets>().0.push(widget.into());
    }

    fn add_field_widget<
        C: Component + DeserializeOwned,
        T: Serialize + DeserializeOwned + 'static,
    >(
        &mut self,
        path: &str,
        show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
    ) -> Result<()> {
        let widget = custom::for_field::<C, T>(path, show).map_err(refusal)?;
        self.extension_mut::<PluginWidgets>().0.push(widget.into());
        Ok(())
    }

    fn add_type_widget<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
    ) -> Result<()> {
        let widget = custom::for_type(show).map_err(refusal)?;
        self.extension_mut::<PluginWidgets>().0.push(widget.into());
        Ok(())
    }
}

fn refusal(message: String) -> Error {
    ecs::Error::Failed(message.into()).into()
}
