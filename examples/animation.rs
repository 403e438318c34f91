//! Idle to run by speed, a punch with the upper body, and footsteps. Hold W to run and press Space to
//! punch. R lets the figure go limp, and stands it up again.

#[path = "support/puppet.rs"]
mod puppet;

use safi::prelude::*;

fn set_up(assets: &Assets, mut commands: Commands) {
    let gait = Motion::blend("speed", [(0.0, "Idle"), (1.5, "Walk"), (5.0, "Run")]);
    let legs = AnimationLayer::new("legs").state("move", gait);
    let arms = AnimationLayer::new("arms")
        .masked("spine")
        .one_shot("punch", "Punch");
    let graph = AnimationGraph::new([legs, arms])
        .with_event("step", "Walk", [0.25, 0.75])
        .with_event("step", "Run", [0.15, 0.45]);
    let model = Model::new(assets.add_model("puppet", puppet::puppet()));
    commands.spawn((
        Name::new("Puppet"),
        model,
        Color::ORANGE,
        Animator::new(assets.add("puppet.anim", graph)),
        Transform::IDENTITY,
    ));

    commands.spawn((
        Shape::cuboid(20.0, 1.0, 20.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    commands.spawn((
        Camera::default(),
        Transform::at(-3.0, 1.6, 2.5).looking_at(Vec3::Y * 0.8),
    ));
}

fn control(
    input: Input,
    dt: Dt,
    mut figures: Query<(Entity, &mut Animator, Option<&Ragdoll>)>,
    mut commands: Commands,
) {
    for (figure, animator, ragdoll) in &mut figures {
        let change = if input.held(Key::W) { 4.0 } else { -6.0 } * dt.seconds();
        animator.set(
            "speed",
            (animator.get("speed").unwrap_or(0.0) + change).clamp(0.0, 5.0),
        );
        if input.pressed(Key::Space) {
            animator.trigger("punch");
        }
        match ragdoll {
            _ if !input.pressed(Key::R) => {}
            None => {
                _ = commands
                    .entity(figure)
                    .insert(Ragdoll::thrown(vec3(0.0, 1.0, -1.5)))
            }
            Some(_) => _ = commands.entity(figure).remove::<Ragdoll>(),
        }
    }
}

fn kick_up_dust(mut events: EventReader<AnimationEvent>, mut commands: Commands) {
    for _ in events.read().filter(|event| event.name == "step") {
        let mut dust = Particles::burst(12, 0.4)
            .with_sizes([0.08, 0.2])
            .then_despawn();
        (dust.speed, dust.blend) = (0.6, ParticleBlend::Lit);
        commands.spawn((dust, Transform::at(0.0, 0.05, 0.2)));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, (control, kick_up_dust))
        .run()
}
