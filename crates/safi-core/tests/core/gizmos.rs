use safi_core::ecs::{Component, Entity};
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoDrawing, GizmoPainter, GizmoScope, GizmoView};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::{Engine, Frame, Shape, Transform};

const INK: GizmoColor = GizmoColor::WHITE;

#[derive(Component, Clone)]
struct Post;

fn ends(engine: &Engine, gizmo: &Gizmo, scope: GizmoScope, selection: &[Entity]) -> Vec<Vec3> {
    let mut drawing = GizmoDrawing::default();
    let view = GizmoView::new(Vec3::ZERO, 1.0, selection);
    gizmo.draw(engine.world(), scope, view, &mut drawing);
    drawing.lines.iter().map(|line| line.to).collect()
}

fn painted(paint: impl Fn(&mut GizmoPainter) + Send + Sync + 'static) -> Vec<Vec3> {
    let gizmo = Gizmo::new("test/any", "Any", move |_, painter| paint(painter));
    ends(&Engine::new(), &gizmo, GizmoScope::All, &[])
}

#[test]
fn a_scope_picks_entities_and_each_draws_in_their_unscaled_space() {
    let mut engine = Engine::new();
    let world = engine.world_mut();
    let parent = world.spawn((Post, Transform::IDENTITY.with_scale(Vec3::splat(2.0))));
    let child = world.spawn((Post, Transform::at(1.0, 0.0, 0.0)));
    world.spawn((Post, Transform::at(9.0, 0.0, 0.0)));
    world.set_parent(child, Some(parent)).unwrap();
    engine.tick(&Frame::at_fps(60)).unwrap();
    let gizmo = Gizmo::new("test/posts", "Posts", |_, painter| {
        painter.each(|painter, _, _: &Post| painter.line(Vec3::ZERO, Vec3::Y, INK));
        painter.line(Vec3::ZERO, Vec3::Z, INK);
    });

    let family = [Vec3::new(2.0, 1.0, 0.0), Vec3::Y, Vec3::Z];
    assert_eq!(
        ends(&engine, &gizmo, GizmoScope::Selected, &[child, parent]),
        family
    );
    assert_eq!(
        ends(&engine, &gizmo, GizmoScope::Selected, &[parent]).len(),
        3
    );
    assert_eq!(ends(&engine, &gizmo, GizmoScope::Selected, &[]), []);
    assert_eq!(ends(&engine, &gizmo, GizmoScope::Off, &[parent]), []);
    assert_eq!(ends(&engine, &gizmo, GizmoScope::All, &[]).len(), 4);
}

#[test]
fn a_wire_shape_fills_the_solids_box() {
    for shape in [
        Shape::cuboid(1.0, 2.0, 3.0),
        Shape::sphere(2.0),
        Shape::capsule(0.5, 3.0),
        Shape::cylinder(1.0, 4.0),
        Shape::cone(1.0, 4.0),
    ] {
        let aside = Affine3A::from_translation(Vec3::X * 10.0);
        let points = painted(move |painter| painter.in_space(aside, |p| p.shape(shape, INK)));
        let far = (points.iter()).fold(Vec3::MIN, |far, point| far.max(*point));
        let expected = Vec3::X * 10.0 + shape.size() / 2.0;
        assert!(far.abs_diff_eq(expected, 1e-4), "{shape:?} reaches {far}");
    }
}

#[test]
fn what_is_not_finite_is_left_out() {
    let points = painted(|painter| {
        painter.path([Vec3::ZERO, Vec3::X, Vec3::NAN, Vec3::Y], INK);
        painter.circle(Vec3::ZERO, Vec3::ZERO, f32::INFINITY, INK);
        painter.arrow(Vec3::X, Vec3::X, INK);
    });
    assert_eq!(points, [Vec3::X]);
}

#[test]
fn a_gizmo_replaces_one_with_its_id() {
    let mut engine = Engine::new();
    for (id, title) in [("a", "First"), ("b", "Second"), ("a", "Third")] {
        engine.add_gizmo(Gizmo::new(id, title, |_, _| {}));
    }
    let titles: Vec<_> = engine.gizmos().iter().map(Gizmo::title).collect();
    assert_eq!(titles, ["Third", "Second"]);
}
