/* Animation graphs, which play on the fixed clock. For inverse kinematics and ragdolls, set
 * "safi.TwoBoneIk", "safi.LookAt" and "safi.Ragdoll" with safi_set_json. */
#ifndef SAFI_RENDER_ANIMATION_H
#define SAFI_RENDER_ANIMATION_H

#include <safi/ecs/components.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a graph that is not in a file, from the text of one. Its path is "safi:" and the name.
 * Add each name once, before the first tick: a running game does not see a replacement. */
bool safi_add_animation_graph(ecs_world_t *world, const char *name, const char *json);
/* Plays the graph at this path on the entity's model. */
bool safi_set_animator(ecs_world_t *world, ecs_entity_t entity, const char *graph);

/* Sets one of the graph's parameters. */
bool safi_animator_set(ecs_world_t *world, ecs_entity_t entity, const char *parameter, float value);
/* Makes the conditions that wait for this trigger hold in the next step. */
bool safi_animator_trigger(ecs_world_t *world, ecs_entity_t entity, const char *trigger);
/* Fades to a state, whatever the transitions say. */
bool safi_animator_play(ecs_world_t *world, ecs_entity_t entity, const char *state,
                        float fade_seconds);
/* Whether a layer is in this state, or is fading to it. */
bool safi_animator_is_in(const ecs_world_t *world, ecs_entity_t entity, const char *layer,
                         const char *state);

/* Where a node of an animator's model was after the last step: a column-major matrix into the world. */
bool safi_node_matrix(const ecs_world_t *world, ecs_entity_t entity, const char *node,
                      float matrix[16]);

typedef struct SafiAnimationEvent {
    ecs_entity_t entity;
    const char *name; /* valid until the next call of safi_animation_events */
} SafiAnimationEvent;

/* In a fixed or game system, the marked times that clips have passed since its pipeline last ran.
 * Stores at most `capacity`, and returns how many there are. */
size_t safi_animation_events(const ecs_world_t *world, SafiAnimationEvent *events, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
