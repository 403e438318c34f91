/* Transforms, and other components by name. */
#ifndef SAFI_ECS_COMPONENTS_H
#define SAFI_ECS_COMPONENTS_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An entity's place relative to its parent, which a ChildOf pair sets. Use it like any flecs
 * component; every write is seen, with or without ecs_modified(). ecs_add() gives the identity,
 * whereas a field left out of an initialiser is zero: start from safi_transform_at(). */
typedef struct SafiTransform {
    unsigned : 32; /* padding, which initialisers skip */
    float position[3];
    float rotation[4] __attribute__((aligned(16))); /* x, y, z, w; aligned for cglm */
    float scale[3];
} SafiTransform;

extern ECS_COMPONENT_DECLARE(SafiTransform);

/* At a position, unturned and at its own size. */
static inline SafiTransform safi_transform_at(float x, float y, float z) {
    SafiTransform transform = {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
    return transform;
}

/* Turns a transform to face a point, upright. */
bool safi_transform_look_at(SafiTransform *transform, const float target[3]);

/* Moves an entity in a fixed step without its being drawn on the way. */
bool safi_teleport(ecs_world_t *world, ecs_entity_t entity, const float position[3]);

/* The matrix from the entity's space to the world's, column by column. Inside a system it is as of
 * the start of the pipeline or step. */
bool safi_world_matrix(const ecs_world_t *world, ecs_entity_t entity, float matrix[16]);

/* The first entity with this name in the editor, such as one from a scene. An entity that has one
 * of Safi's components goes by its flecs name there. */
ecs_entity_t safi_find(const ecs_world_t *world, const char *name);

/* Replaces the entities that have Safi's components with those of a scene file, whose path counts
 * from the assets folder. */
bool safi_open_scene(ecs_world_t *world, const char *path);

/* Starts to load a scene that a Prefab will name later. In a window, the first instance of a file
 * that was not preloaded gets its contents some frames late. */
bool safi_preload_scene(ecs_world_t *world, const char *path);

/* These reach every component that the Inspector shows, in the form that scene files have. Entity 0
 * stands for the world's singletons. `pointer` is a JSON pointer to one field, such as "/mass" or
 * "/velocity/1", or NULL for the whole. A link to an entity is its id as a decimal string. */

/* Changes a field, or adds or replaces the whole, whose missing fields get their defaults. */
bool safi_set_json(ecs_world_t *world, ecs_entity_t entity, const char *component,
                   const char *pointer, const char *json);

/* Like snprintf, writes at most `size` bytes, the last a zero, and returns the full length. */
size_t safi_get_json(const ecs_world_t *world, ecs_entity_t entity, const char *component,
                     const char *pointer, char *buffer, size_t size);

/* Takes a component off, if it is there. */
bool safi_remove(ecs_world_t *world, ecs_entity_t entity, const char *component);

#ifdef __cplusplus
}
#endif

#endif
