//! The default look: large enough to read from a sofa, and legible over any picture.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2};

const ACCENT: Color32 = Color32::from_rgb(46, 110, 214);

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(14.0)),
            (TextStyle::Body, FontId::proportional(19.0)),
            (TextStyle::Button, FontId::proportional(19.0)),
            (TextStyle::Heading, FontId::proportional(32.0)),
            (TextStyle::Monospace, FontId::monospace(18.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(10.0, 8.0);
        style.spacing.button_padding = vec2(14.0, 7.0);
        style.spacing.interact_size.y = 36.0;
        style.spacing.slider_width = 140.0;
        style.spacing.icon_width = 20.0;
        style.spacing.icon_width_inner = 12.0;
        style.spacing.icon_spacing = 8.0;

        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(235);
        for (widget, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(52, 59, 76)),
            (&mut widgets.hovered, Color32::from_rgb(74, 85, 110)),
            (&mut widgets.open, Color32::from_rgb(74, 85, 110)),
            (&mut widgets.active, ACCENT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            widget.bg_stroke = Stroke::NONE;
            widget.fg_stroke = Stroke::new(1.5, Color32::WHITE);
            widget.corner_radius = CornerRadius::same(7);
        }
    });
}

pub(crate) fn plate() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(14, 17, 26, 175))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(16, 10))
}

pub(crate) fn card() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(22, 26, 37, 245))
        .stroke(Stroke::new(1.0, Color32::from_white_alpha(24)))
        .corner_radius(14)
        .inner_margin(24)
}
