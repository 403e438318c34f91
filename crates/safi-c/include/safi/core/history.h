/* Going back in time. Call these between ticks. */
#ifndef SAFI_CORE_HISTORY_H
#define SAFI_CORE_HISTORY_H

#include <safi/core/app.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SafiSnapshot SafiSnapshot;

/* Add this tag to a component to keep its values out of snapshots, saves, Stop and rewinding, or to
 * an entity without Safi's components to have them leave it alone. An observer that has it also fires
 * while the world is being put back; others do not. */
extern ecs_entity_t SafiTransient;

/* Copies everything that decides the future: entities with their flecs ids, components (yours
 * through their copy hooks), singletons, timers, the clock, input and physics. */
SafiSnapshot *safi_app_snapshot(SafiApp *app);

/* Goes back to a snapshot of this app, any number of times. That ends a --record, which holds
 * only what frames did; safi_app_rewind does not. */
bool safi_app_restore(SafiApp *app, const SafiSnapshot *snapshot);

/* Frees a snapshot, before or after shutdown. NULL is allowed. */
void safi_snapshot_free(SafiSnapshot *snapshot);

/* Goes back to the end of a fixed step of this run, or the nearest that it has. The next tick plays
 * on from there. It needs history: see SafiAppDesc. */
bool safi_app_rewind(SafiApp *app, uint64_t step);

/* How many futures rewinds have left in this run. */
size_t safi_app_future_count(SafiApp *app);

/* Goes to the end of one of those, counted from the oldest, and plays on from there. The future
 * that it replaces joins the list. */
bool safi_app_return_to_future(SafiApp *app, size_t index);

typedef enum SafiCondition {
    SAFI_CONDITION_CHANGES,
    /* A number, or any part of a vector, reaches or passes `value` from either side. */
    SAFI_CONDITION_CROSSES,
    SAFI_CONDITION_BECOMES_NAN
} SafiCondition;

/* One write to a field. Its texts last until the next call of safi_app_find. */
typedef struct SafiChange {
    uint64_t frame;
    uint64_t step;
    const char *system;
    /* As JSON, or NULL if the field was not there. */
    const char *before;
    const char *after;
} SafiChange;

/* Finds the latest write in this run that meets a condition, or with `forward` the first after the
 * moment that an earlier search went to. `field` is such as "Player/Transform.position.y". The game
 * goes to the end of that frame and stands still, until safi_app_rewind or a change of mode. If there
 * is no such write, `change->system` is NULL. It needs history. */
bool safi_app_find(SafiApp *app, const char *field, SafiCondition condition, double value, bool forward, SafiChange *change);

/* A fingerprint of the count of steps, Safi's components, and those of yours that are described. */
uint64_t safi_app_checksum(SafiApp *app);

#ifdef __cplusplus
}
#endif

#endif
