/* Levels and prefabs. Both are scene files, whose paths count from the assets folder. */
#ifndef SAFI_ECS_LEVELS_H
#define SAFI_ECS_LEVELS_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These three only ask. In a window the game goes on while the level loads; then it enters in one
 * frame, and a SafiLevelEvent answers. Ask from a system, so that it rewinds and replays. */

/* Replaces every level by this one. Entities without Safi's components stay, and so do those that are
 * carried over. */
bool safi_level_change(ecs_world_t *world, const char *path);

/* Adds a level beside the others, unless it is there. */
bool safi_level_add(ecs_world_t *world, const char *path);

/* Deletes the entities of an added level. */
bool safi_level_remove(ecs_world_t *world, const char *path);

/* The level that was last opened or changed to; NULL if there is none. The text is valid until the
 * next call of this function on this thread. */
const char *safi_level_current(const ecs_world_t *world);

/* Whether a level is on its way. If so, `progress` gets the share of its files that have come. */
bool safi_level_loading(const ecs_world_t *world, float *progress);

typedef enum SafiLevelEventKind {
    SAFI_LEVEL_ENTERED,
    SAFI_LEVEL_ADDED,
    SAFI_LEVEL_REMOVED,
    SAFI_LEVEL_FAILED /* nothing has changed, and the log says why */
} SafiLevelEventKind;

typedef struct SafiLevelEvent {
    SafiLevelEventKind kind;
    const char *path;
} SafiLevelEvent;

/* The answers that have come since the caller's pipeline last ran. In a render system and between
 * ticks they are those of the variable pipeline. Stores at most `capacity`, and returns how many
 * there are. The texts are valid until the next call of this function on this thread. */
size_t safi_level_events(const ecs_world_t *world, SafiLevelEvent *events, size_t capacity);

/* Keeps an entity and its descendants through changes of level. */
bool safi_carry_over(ecs_world_t *world, ecs_entity_t entity);

/* Has a singleton keep its value through them, even if their files store one. Call it before the
 * first tick. */
bool safi_carry_over_singleton(ecs_world_t *world, const char *component);

/* Makes an entity an instance of a prefab, with all its parts. It waits for the file, unless that was
 * preloaded. Inside a system the parts are there for the next system.
 *
 * `overrides` is NULL, or JSON as in scene files: parts, their components, and pointers to fields.
 *     {"Lid": {"Transform": {"/position/1": 2}}, "Lock": null} */
bool safi_set_prefab(ecs_world_t *world, ecs_entity_t entity, const char *path, const char *overrides);

/* An instance's part, by its id in the prefab's file or else its name. For a part of a nested prefab,
 * join them with a slash. */
ecs_entity_t safi_prefab_part(const ecs_world_t *world, ecs_entity_t instance, const char *part);

#ifdef __cplusplus
}
#endif

#endif
