/* A world with Safi's components, phases and four pipelines. */
#ifndef SAFI_ECS_ECS_H
#define SAFI_ECS_ECS_H

#include <safi/core/base.h>
#include <safi/core/time.h>
#include <safi/ecs/components.h>
#include <safi/ecs/phases.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A world without an app: nothing ticks it, so step it with ecs_run_pipeline(). Never call
 * ecs_progress() or ecs_fini() on a world of Safi's, or set its binding context. */
ecs_world_t *safi_ecs_create(void);

/* Frees a world from safi_ecs_create(). Given any other, or from inside a system, it does nothing. */
void safi_ecs_destroy(ecs_world_t *world);

/* The pipelines, in the order of a tick. Their ids are the same in every world. Running one by hand
 * runs its systems in any mode, and leaves the clock alone. */
ecs_entity_t safi_ecs_variable_pipeline(void); /* EcsPreFrame to EcsPostUpdate; every frame */
ecs_entity_t safi_ecs_fixed_pipeline(void);    /* SafiFixedUpdate; each step, in Play */
ecs_entity_t safi_ecs_game_pipeline(void);     /* SafiGamePhase; every frame, in Play */
ecs_entity_t safi_ecs_render_pipeline(void);   /* EcsPreStore to EcsPostFrame; every frame */

#ifdef __cplusplus
}
#endif

#endif
