/* Paths through the level, and agents that walk them. For settings, costs and links, set
 * "safi.NavSettings", "safi.NavArea" and "safi.NavLink" with safi_set_json. */
#ifndef SAFI_PHYSICS_NAVIGATION_H
#define SAFI_PHYSICS_NAVIGATION_H

#include <safi/ecs/components.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SafiWaypoint {
    float position[3];
    ecs_entity_t link; /* the link that leads here, or 0 */
} SafiWaypoint;

/* The corners of a way, with both ends. Stores at most `capacity`, and returns how many there are.
 * With no way it returns 0, and safi_last_error says why. It works in any mode. */
size_t safi_find_path(ecs_world_t *world, const float from[3], const float to[3],
                      SafiWaypoint *waypoints, size_t capacity);

/* These steer the entity's character, and make it an agent if it is none. */
bool safi_agent_go_to(ecs_world_t *world, ecs_entity_t entity, const float destination[3],
                      float speed);
bool safi_agent_follow(ecs_world_t *world, ecs_entity_t entity, ecs_entity_t target, float speed);
/* Gives up its goal. */
bool safi_agent_stop(ecs_world_t *world, ecs_entity_t entity);

typedef enum SafiNavStatus {
    SAFI_NAV_IDLE,
    SAFI_NAV_MOVING,
    SAFI_NAV_ARRIVED,
    SAFI_NAV_FAILED, /* safi_last_error says why */
    SAFI_NAV_BLOCKED /* it has a path, but something is in its way */
} SafiNavStatus;

/* What an agent did in the last step. */
SafiNavStatus safi_agent_status(const ecs_world_t *world, ecs_entity_t entity);

#ifdef __cplusplus
}
#endif

#endif
