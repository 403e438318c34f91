/* The mode, which gates the fixed and game pipelines. */
#ifndef SAFI_EDITOR_EDITOR_STATE_H
#define SAFI_EDITOR_EDITOR_STATE_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SafiEditorMode {
    SAFI_EDITOR_MODE_EDIT = 0,
    SAFI_EDITOR_MODE_PLAY,
    SAFI_EDITOR_MODE_PAUSED
} SafiEditorMode;

/* A singleton. Writing to it is the same as safi_editor_set_mode(); without it the mode is Edit. */
typedef struct SafiEditorState {
    SafiEditorMode mode;
} SafiEditorState;

extern ECS_COMPONENT_DECLARE(SafiEditorState);

/* Sets the mode, and restores nothing. From a variable system, this and the two requests
 * below count in this frame; from a later one, in the next. */
void safi_editor_set_mode(ecs_world_t *world, SafiEditorMode mode);

/* The mode. */
SafiEditorMode safi_editor_get_mode(const ecs_world_t *world);

/* Plays one frame of exactly one fixed step, and then pauses (F10). */
void safi_editor_step(ecs_world_t *world);

/* Goes to Edit, and puts the world back as it was before the run (F8). */
void safi_editor_stop(ecs_world_t *world);

#ifdef __cplusplus
}
#endif

#endif
