//! How the marble handles.

use safi::prelude::*;

/// A jump counts if it is pressed this long after leaving the ground, or before reaching it.
const JUMP_GRACE: f32 = 0.12;

/// The player. Its handling can be tuned in the Inspector while the game runs.
#[derive(Component, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marble {
    pub(crate) top_speed: f32,
    /// How quickly it takes up the speed that the stick asks for.
    pub(crate) grip: f32,
    pub(crate) air_grip: f32,
    pub(crate) jump_speed: f32,
}

impl Default for Marble {
    fn default() -> Self {
        Self {
            top_speed: 9.0,
            grip: 2.4,
            air_grip: 0.8,
            jump_speed: 7.6,
        }
    }
}

/// What the marble is rolling on, and what it has been told.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(internal)]
pub(crate) struct Footing {
    /// The body under it, and that body's velocity.
    pub(crate) ground: Option<(Entity, Vec3)>,
    may_jump_for: f32,
    wants_jump_for: f32,
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    let world = engine.world_mut();
    world.init_singleton::<Footing>();
    world
        .init_singleton::<Bindings>()
        .bind("roll", Binding::wasd())
        .bind("roll", Binding::arrows())
        .bind("roll", Binding::left_stick())
        .bind("jump", Key::Space)
        .bind("jump", GamepadButton::South);
    engine.add_system(Phase::FixedUpdate, (feel_ground, steer, jump))?;
    Ok(())
}

fn feel_ground(
    physics: Physics,
    footing: &mut Footing,
    marbles: Query<(Entity, &mut Body), With<Marble>>,
) {
    for (marble, body) in marbles {
        let under = physics
            .touching(marble)
            .into_iter()
            .find(|touch| touch.normal.y > 0.6);
        let ground = under.map(|touch| (touch.body, physics.velocity_at(touch.body, touch.point)));
        // A real ball would roll off a platform that speeds up. This one is carried.
        if let (Some((before, was)), Some((now, is))) = (footing.ground, ground)
            && before == now
        {
            body.velocity += (is - was).with_y(0.0);
        }
        footing.ground = ground;
    }
}

fn steer(
    actions: Actions,
    footing: &Footing,
    race: &crate::rules::Race,
    marbles: Query<(&Marble, &mut Body)>,
) {
    let stick = if race.finished {
        Vec2::ZERO
    } else {
        actions.vector("roll")
    };
    for (marble, body) in marbles {
        let wanted = vec3(stick.x, 0.0, -stick.y) * marble.top_speed;
        let push = match footing.ground {
            Some((_, carried)) => (wanted + carried - body.velocity) * marble.grip,
            None => (wanted - body.velocity) * marble.air_grip,
        };
        body.add_force(push.with_y(0.0) * body.mass);
    }
}

fn jump(
    dt: Dt,
    actions: Actions,
    footing: &mut Footing,
    mut audio: Audio,
    marbles: Query<(&Marble, &mut Body)>,
) {
    for (marble, body) in marbles {
        let wind_down = |left: f32, renewed| {
            if renewed {
                JUMP_GRACE
            } else {
                (left - dt.seconds()).max(0.0)
            }
        };
        // Contacts are a step old, so it still touches the ground just after taking off.
        let standing = footing
            .ground
            .is_some_and(|(_, carried)| body.velocity.y - carried.y < 0.7 * marble.jump_speed);
        footing.may_jump_for = wind_down(footing.may_jump_for, standing);
        footing.wants_jump_for = wind_down(footing.wants_jump_for, actions.pressed("jump"));
        if footing.may_jump_for > 0.0 && footing.wants_jump_for > 0.0 {
            body.velocity.y = body.velocity.y.max(0.0) + marble.jump_speed;
            *footing = Footing::default();
            audio.play("jump");
        }
    }
}
