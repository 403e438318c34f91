//! Colours, fonts and spacing.

use std::sync::Arc;

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow,
    Stroke, Style, TextStyle, Theme, vec2,
};

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

// Surfaces, darkest first.
pub(crate) const BACKDROP: Color32 = hex(0x131519);
pub(crate) const WELL: Color32 = hex(0x16181d);
pub(crate) const PANEL: Color32 = hex(0x20232a);
pub(crate) const RAISED: Color32 = hex(0x2b2f38);
pub(crate) const HOVER: Color32 = hex(0x383d49);
pub(crate) const SELECTED: Color32 = hex(0x2b4a78);

pub(crate) const STRONG: Color32 = hex(0xf2f4f8);
pub(crate) const TEXT: Color32 = hex(0xd3d7df);
pub(crate) const WEAK: Color32 = hex(0x959cab);
pub(crate) const FAINT: Color32 = hex(0x606877);

pub(crate) const ACCENT: Color32 = hex(0x62a0ff);
pub(crate) const GREEN: Color32 = hex(0x52c985);
pub(crate) const AMBER: Color32 = hex(0xf2b84b);
pub(crate) const RED: Color32 = hex(0xf26d6d);
pub(crate) const ICE: Color32 = hex(0x7fd8f0);
pub(crate) const VIOLET: Color32 = hex(0xb79cff);
/// The two sides of a what-if, which the colour-blind can tell apart too.
pub(crate) const OLD_FUTURE: Color32 = hex(0xff8a4c);
pub(crate) const NEW_FUTURE: Color32 = hex(0x3fe0ff);
/// X, Y, Z and W.
pub(crate) const AXES: [Color32; 4] = [hex(0xf0616d), hex(0x8bcf4f), hex(0x559cf5), WEAK];

/// The height of a field, a button and a row of a list.
pub(crate) const ROW: f32 = 22.0;
pub(crate) const ROUND: CornerRadius = CornerRadius::same(4);

fn bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

pub(crate) fn body() -> FontId {
    FontId::proportional(12.5)
}

pub(crate) fn small() -> FontId {
    FontId::proportional(11.0)
}

pub(crate) fn bold() -> FontId {
    FontId::new(12.5, bold_family())
}

pub(crate) fn icon() -> FontId {
    FontId::proportional(15.0)
}

/// Whether the context has the theme. If not, it has it from the next pass on.
pub(crate) fn ensure(ctx: &Context) -> bool {
    let ready = ctx.fonts(|fonts| fonts.definitions().families.contains_key(&bold_family()));
    if !ready {
        ctx.set_fonts(fonts());
        ctx.set_theme(Theme::Dark);
        ctx.all_styles_mut(restyle);
        ctx.request_discard("the editor's fonts");
        ctx.request_repaint();
    }
    ready
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let files: [(&str, &'static [u8]); 4] = [
        ("regular", include_bytes!("../fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("../fonts/Inter-SemiBold.otf")),
        ("icons", include_bytes!("../fonts/Phosphor.ttf")),
        ("filled", include_bytes!("../fonts/Phosphor-Fill.ttf")),
    ];
    for (name, bytes) in files {
        let mut data = FontData::from_static(bytes);
        if matches!(name, "icons" | "filled") {
            // Centres them on Inter's letters.
            data.tweak.y_offset_factor = 0.06;
        }
        fonts.font_data.insert(name.into(), Arc::new(data));
    }
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, face) in [
        (FontFamily::Proportional, "regular"),
        (bold_family(), "bold"),
    ] {
        let own = [face, "icons", "filled"].map(String::from);
        fonts
            .families
            .insert(family, [&own[..], &fallbacks].concat());
    }
    fonts
}

fn restyle(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, FontId::new(15.0, bold_family())),
        (TextStyle::Monospace, FontId::monospace(11.5)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    style.animation_time = 0.08;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(7.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(6);
    spacing.combo_height = 360.0;
    spacing.tooltip_width = 380.0;
    spacing.icon_width = 15.0;
    spacing.scroll = ScrollStyle::floating();
    spacing.scroll.bar_width = 7.0;
    spacing.scroll.floating_allocated_width = 6.0;
    spacing.scroll.dormant_handle_opacity = 0.25;

    let visuals = &mut style.visuals;
    let look = |fill, edge, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, edge),
        corner_radius: ROUND,
        fg_stroke: Stroke::new(1.4, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = look(PANEL, RAISED, TEXT);
    visuals.widgets.inactive = look(RAISED, Color32::TRANSPARENT, TEXT);
    visuals.widgets.inactive.bg_fill = WELL;
    visuals.widgets.hovered = look(HOVER, Color32::TRANSPARENT, STRONG);
    visuals.widgets.active = look(SELECTED, Color32::TRANSPARENT, STRONG);
    visuals.widgets.open = look(HOVER, Color32::TRANSPARENT, STRONG);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, hex(0xcfe2ff));
    visuals.weak_text_color = Some(WEAK);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = AMBER;
    visuals.error_fg_color = RED;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.extreme_bg_color = WELL;
    visuals.faint_bg_color = hex(0x24272f);
    visuals.slider_trailing_fill = true;
    visuals.popup_shadow = Shadow {
        offset: [0, 4],
        blur: 16,
        spread: 0,
        color: Color32::from_black_alpha(110),
    };
    visuals.window_shadow = visuals.popup_shadow;
}

pub(crate) fn dock(style: &Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.dock_area_padding = Some(Margin::symmetric(3, 0));
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.separator.width = 3.0;
    dock.separator.extra = 40.0;
    dock.separator.color_idle = BACKDROP;
    dock.separator.color_hovered = SELECTED;
    dock.separator.color_dragged = ACCENT;
    dock.tab_bar.bg_fill = BACKDROP;
    dock.tab_bar.hline_color = PANEL;
    dock.tab_bar.height = 26.0;
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    dock.overlay.selection_color = ACCENT.gamma_multiply(0.3);
    let tab = &mut dock.tab;
    tab.tab_body.bg_fill = PANEL;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    tab.tab_body.inner_margin = Margin::same(6);
    for (look, fill, text) in [
        (&mut tab.active, PANEL, TEXT),
        (&mut tab.active_with_kb_focus, PANEL, STRONG),
        (&mut tab.focused, PANEL, STRONG),
        (&mut tab.focused_with_kb_focus, PANEL, STRONG),
        (&mut tab.hovered, PANEL, STRONG),
        (&mut tab.inactive, BACKDROP, WEAK),
        (&mut tab.inactive_with_kb_focus, WELL, TEXT),
    ] {
        look.bg_fill = fill;
        look.outline_color = fill;
        look.text_color = text;
        look.corner_radius = CornerRadius {
            sw: 0,
            se: 0,
            ..ROUND
        };
    }
    dock
}
