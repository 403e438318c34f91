//! The text on the screen, for tests.

use egui::epaint::{ClippedShape, Shape};
use egui::{Pos2, Rect};

/// Every piece of text that can be seen, and its middle, in the order drawn.
pub(crate) fn visible(shapes: &[ClippedShape]) -> Vec<(String, Pos2)> {
    let mut found = Vec::new();
    for clipped in shapes {
        collect(&clipped.shape, clipped.clip_rect, &mut found);
    }
    found
}

fn collect(shape: &Shape, clip: Rect, found: &mut Vec<(String, Pos2)>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| collect(shape, clip, found)),
        Shape::Text(text) => {
            let middle = text.galley.rect.translate(text.pos.to_vec2()).center();
            if clip.contains(middle) && !text.galley.text().is_empty() {
                found.push((text.galley.text().to_owned(), middle));
            }
        }
        _ => {}
    }
}
