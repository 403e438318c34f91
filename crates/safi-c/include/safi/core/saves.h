/* Save games, settings and bug reports.
 *
 * A save holds the whole world. Each of your components in it needs a description in flecs's
 * reflection, such as ECS_META_COMPONENT gives, or else the SafiTransient tag. Define them all, and
 * your tags and prefabs, before the first tick: that is when --load-game takes effect. */
#ifndef SAFI_CORE_SAVES_H
#define SAFI_CORE_SAVES_H

#include <safi/core/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These four only ask. The work is done after the frame, in order, and a SafiSaveEvent answers. A
 * slot's name is any text of 1 to 64 characters. */

/* Saves the game in place of what the slot holds. `label` is for a menu to show, and may be NULL. */
bool safi_save_game(ecs_world_t *world, const char *slot, const char *label);

/* Goes on, in Play, from what the slot holds. */
bool safi_load_game(ecs_world_t *world, const char *slot);

bool safi_delete_save(ecs_world_t *world, const char *slot);

/* Writes the last minute as a recording. It needs SafiAppDesc's bug_report_key. */
bool safi_report_bug(ecs_world_t *world);

typedef enum SafiSaveEventKind {
    SAFI_SAVE_SAVED,
    SAFI_SAVE_LOADED,
    SAFI_SAVE_DELETED,
    SAFI_SAVE_REPORTED,
    SAFI_SAVE_FAILED /* the game and the slot are as they were */
} SafiSaveEventKind;

typedef struct SafiSaveEvent {
    SafiSaveEventKind kind;
    const char *slot;    /* "" for a bug report */
    const char *message; /* why it failed, or the path of a bug report; otherwise "" */
} SafiSaveEvent;

/* The answers that have come since the caller's pipeline last ran. In a render system and between
 * ticks they are those of the variable pipeline. Stores at most `capacity`, and returns how many
 * there are. The texts are valid until the next call of this function on this thread. */
size_t safi_save_events(const ecs_world_t *world, SafiSaveEvent *events, size_t capacity);

typedef struct SafiSlot {
    const char *name;
    const char *label;
    const char *error; /* why the file cannot be read, or NULL */
    double played;     /* seconds of fixed steps */
    uint64_t unix_milliseconds;
    int thumbnail_width, thumbnail_height; /* 0 if it was saved without a window */
    const uint8_t *thumbnail;              /* sRGB, three bytes a pixel, from the top */
} SafiSlot;

/* The saves on the disk, newest first, for a menu. They are outside the simulation, so a replay may
 * see others. Stores at most `capacity`, and returns how many there are. The pointers are valid until
 * the next call of this function on this thread. */
size_t safi_save_slots(const ecs_world_t *world, SafiSlot *slots, size_t capacity);

/* Saves the game in this file now. */
bool safi_app_save_file(SafiApp *app, const char *path);

/* Loads this file in the next tick. It returns false for a file that is missing or damaged; one that
 * does not fit this build gives SAFI_SAVE_FAILED. */
bool safi_app_load_file(SafiApp *app, const char *path);

/* Migrations apply to each save from before `version`. New saves carry the highest version given, so
 * start at 1, and keep every migration. Fields that are new or gone need none. */

/* A component, a tag, a named entity or a constant such as "Mood.Angry" has another name now. */
bool safi_app_migrate_name(SafiApp *app, uint32_t version, const char *old_name, const char *new_name);

/* A field of a component has another name now. */
bool safi_app_migrate_field(SafiApp *app, uint32_t version, const char *component,
                            const char *old_name, const char *new_name);

/* Calls a function once such a save has been loaded. To change a field's type, keep the old component
 * defined, and move its values to a new one here. */
typedef void (*SafiMigration)(ecs_world_t *world, void *context);
bool safi_app_migrate(SafiApp *app, uint32_t version, SafiMigration migration, void *context);

/* Settings belong to the player: they outlast Stop, a load, a change of level and the program. Call
 * these two before the first tick, once the defaults are set. The player's values enter in the first
 * frame, after the startup systems. */

/* Keeps the bindings, the volumes, the graphics and the choice of full screen. */
bool safi_app_keep_settings(SafiApp *app);

/* Keeps a singleton of your own. It needs a description, and must have been set. */
bool safi_app_keep_setting(SafiApp *app, const char *component);

/* Has such a singleton stay as it is when gameplay goes back in time through `safi.Rewind`. Call it
 * before the first tick. */
bool safi_app_keep_through_rewinds(SafiApp *app, const char *component);

#ifdef __cplusplus
}
#endif

#endif
