/* Where systems run, and in what order. */
#ifndef SAFI_ECS_PHASES_H
#define SAFI_ECS_PHASES_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A system joins a phase by depending on it, as on flecs's own:
 *
 *     ECS_SYSTEM(world, Move, SafiFixedUpdate, SafiTransform);
 *
 * A phase of your own runs behind the one that it depends on. These ids are set when the first world
 * is made, and hold in every world. */

extern ecs_entity_t SafiStartup;     /* once, first in the next tick; EcsOnStart is the same */
extern ecs_entity_t SafiFixedUpdate; /* each fixed step, in Play */
extern ecs_entity_t SafiGamePhase;   /* each frame in Play, after the steps */
extern ecs_entity_t SafiLate;        /* between EcsPreStore and EcsOnStore, for the picture only */

/* Hooks. */
extern ecs_entity_t SafiRunStart; /* at the first Play of a run, before its first step */
extern ecs_entity_t SafiRunStop;  /* at Stop, before the world is put back */
extern ecs_entity_t SafiEnterEdit, SafiEnterPlay, SafiEnterPaused;
extern ecs_entity_t SafiExitEdit, SafiExitPlay, SafiExitPaused;

/* Within a phase, systems run in the order of their creation unless these say otherwise. They
 * return false, and change nothing, for a cycle or an order that the phases contradict. */
bool safi_system_after(ecs_world_t *world, ecs_entity_t system, ecs_entity_t other);
bool safi_system_before(ecs_world_t *world, ecs_entity_t system, ecs_entity_t other);

/* The same against a system or set by its name in --schedule, such as the Rust system "physics". */
bool safi_system_after_name(ecs_world_t *world, ecs_entity_t system, const char *name);
bool safi_system_before_name(ecs_world_t *world, ecs_entity_t system, const char *name);

#ifdef __cplusplus
}
#endif

#endif
