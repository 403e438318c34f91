/* Rigid bodies, characters and queries. Physics steps last in SafiFixedUpdate.
 * Every other setting, from mass and layers to mesh colliders and motors, is a field of "Body",
 * "Collider", "Joint" or "Character" for safi_set_json(). Vectors are in world space. */
#ifndef SAFI_PHYSICS_PHYSICS_H
#define SAFI_PHYSICS_PHYSICS_H

#include <safi/render/looks.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SafiBodyKind {
    SAFI_BODY_DYNAMIC,   /* physics moves it */
    SAFI_BODY_KINEMATIC, /* you move it, and it pushes others */
    SAFI_BODY_FIXED
} SafiBodyKind;

/* Makes the entity a body at rest. It collides as its collider, or else its shape or model. */
bool safi_set_body(ecs_world_t *world, ecs_entity_t entity, SafiBodyKind kind);

/* Gives it a collider, which belongs to the nearest body at or above it, and with none is fixed. A
 * sensor only reports contacts. */
bool safi_set_collider(ecs_world_t *world, ecs_entity_t entity, SafiShape shape, bool sensor);

/* Sets gravity, at first 9.81 m/s/s downwards. */
bool safi_set_gravity(ecs_world_t *world, const float gravity[3]);

/* A body's velocity, in metres and radians a second. */
bool safi_body_velocity(const ecs_world_t *world, ecs_entity_t entity, float linear[3],
                        float angular[3]);

/* Sets it; NULL keeps that part. */
bool safi_body_set_velocity(ecs_world_t *world, ecs_entity_t entity, const float linear[3],
                            const float angular[3]);

/* Pushes for the next step, at a point or with NULL at the centre of mass. */
bool safi_body_add_force(ecs_world_t *world, ecs_entity_t entity, const float force[3],
                         const float point[3]);

/* Twists for the next step. */
bool safi_body_add_torque(ecs_world_t *world, ecs_entity_t entity, const float torque[3]);

/* Kicks once, at a point or with NULL at the centre of mass. */
bool safi_body_apply_impulse(ecs_world_t *world, ecs_entity_t entity, const float impulse[3],
                             const float point[3]);

/* Ground that is centred on the entity, from `rows` rows of heights that start at the least X and Z. */
bool safi_set_height_field(ecs_world_t *world, ecs_entity_t entity, float width, float depth,
                           const float *heights, uint32_t columns, uint32_t rows);

/* The bit of a layer that the singleton "safi.PhysicsLayers" names, or 0. */
uint32_t safi_physics_layer(const ecs_world_t *world, const char *name);

/* Makes a child of a vehicle a wheel, whose centre is at `mount` with its spring pressed flat. */
bool safi_set_wheel(ecs_world_t *world, ecs_entity_t entity, const float mount[3], float radius,
                    bool steers);
/* Sets a vehicle's controls, and makes a dynamic body one. Throttle and steering go from -1 to 1. */
bool safi_vehicle_drive(ecs_world_t *world, ecs_entity_t entity, float throttle, float steering,
                        float brake);

typedef enum SafiJointKind {
    SAFI_JOINT_FIXED,
    SAFI_JOINT_BALL,
    SAFI_JOINT_HINGE,
    SAFI_JOINT_SLIDER,
    SAFI_JOINT_ROPE,
    SAFI_JOINT_SPRING
} SafiJointKind;

typedef struct SafiJointDesc {
    SafiJointKind kind;
    ecs_entity_t target;      /* the other body; 0 is the world */
    float anchor[3];          /* in the entity's space */
    float target_anchor[3];   /* in the target's */
    float axis[3];            /* of a hinge or slider, in the entity's space */
    float length;             /* of a rope or spring */
    float stiffness, damping; /* of a spring */
} SafiJointDesc;

/* Joins a body to another. */
bool safi_set_joint(ecs_world_t *world, ecs_entity_t entity, const SafiJointDesc *desc);

/* Makes the entity a walker that climbs slopes and steps, and falls. It collides as its collider or
 * shape, or else as a capsule 1.8 m high. */
bool safi_set_character(ecs_world_t *world, ecs_entity_t entity);

/* Sets its speed over the ground. */
bool safi_character_walk(ecs_world_t *world, ecs_entity_t entity, const float velocity[3]);

/* Sets its upward speed. */
bool safi_character_jump(ecs_world_t *world, ecs_entity_t entity, float speed);

/* Whether it stood on something after the last step. */
bool safi_character_is_grounded(const ecs_world_t *world, ecs_entity_t entity);

/* What pressed it against something that would not give way in the last step, or 0. */
ecs_entity_t safi_character_crushed_by(const ecs_world_t *world, ecs_entity_t entity);

/* Two colliders began or ceased to touch. */
typedef struct SafiContact {
    ecs_entity_t a, b; /* 0 for one that has been deleted */
    float point[3];
    float normal[3];
    float speed; /* at which they met */
    bool began;
    bool sensor;
} SafiContact;

/* For a fixed or game system: the contacts since its pipeline last ran, the same for each of its
 * systems. Stores at most `capacity`, and returns how many there are. */
size_t safi_contacts(const ecs_world_t *world, SafiContact *contacts, size_t capacity);

/* What a query may find. All zero, or NULL, means every solid collider. */
typedef struct SafiFilter {
    uint32_t layers;     /* a mask; 0 is all */
    bool sensors;        /* find them too */
    ecs_entity_t except; /* a collider or body to pass through */
} SafiFilter;

typedef struct SafiHit {
    ecs_entity_t entity; /* the collider's */
    ecs_entity_t body;
    float distance;
    float point[3];
    float normal[3];
} SafiHit;

/* Queries work in any mode. These two return whether they hit something. */
bool safi_cast_ray(ecs_world_t *world, const float origin[3], const float direction[3],
                   float max_distance, const SafiFilter *filter, SafiHit *hit);
bool safi_cast_shape(ecs_world_t *world, SafiShape shape, const SafiTransform *start,
                     const float direction[3], float max_distance, const SafiFilter *filter,
                     SafiHit *hit);

/* The colliders that a shape overlaps. Stores at most `capacity`, and returns how many there are. */
size_t safi_overlaps(ecs_world_t *world, SafiShape shape, const SafiTransform *place,
                     const SafiFilter *filter, ecs_entity_t *entities, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
