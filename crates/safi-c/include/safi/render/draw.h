/* Drawing for this frame only, from a system on EcsOnStore. */
#ifndef SAFI_RENDER_DRAW_H
#define SAFI_RENDER_DRAW_H

#include <safi/render/looks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A thin line in the world. */
bool safi_draw_line(ecs_world_t *world, const float from[3], const float to[3], SafiColor color);

/* A lit solid in the world. */
bool safi_draw_shape(ecs_world_t *world, SafiShape shape, const SafiTransform *transform,
                     SafiColor color);

/* A lit mesh in the world. Keep the mesh from frame to frame, or it goes to the GPU each time. */
bool safi_draw_mesh(ecs_world_t *world, const SafiMesh *mesh, const SafiTransform *transform,
                    SafiColor color);

/* Text `size` points high, with its top left corner x and y points from the picture's. */
bool safi_draw_text(ecs_world_t *world, float x, float y, float size, SafiColor color,
                    const char *text);

/* Adds a TrueType or OpenType file from the assets for that text. Each character comes from the
 * first font added that has it, or else from the built-in one. Call it once for each, at startup. */
bool safi_add_font(ecs_world_t *world, const char *path);

/* A filled rectangle on the screen, in points. */
bool safi_draw_rect(ecs_world_t *world, float x, float y, float width, float height,
                    SafiColor color);

/* The text and rectangles that follow count from the top left of one camera's view. A camera of 0
 * goes back to the whole picture, where each frame begins; do that before your system returns. */
bool safi_draw_in_view(ecs_world_t *world, ecs_entity_t camera);

/* They count from a point in the world instead, and what is in front of it hides them. */
bool safi_draw_at_point(ecs_world_t *world, const float point[3]);

/* These two are for a system on SafiLate, such as a camera that follows a body. */

/* Where in the world the entity will be drawn: between its last two steps, if steps move it. It
 * depends on the frame rate, so keep it out of the game's state. */
bool safi_drawn_transform(const ecs_world_t *world, ecs_entity_t entity, SafiTransform *transform);

/* Draws the entity and its descendants at a pose in the world, without moving it. */
bool safi_draw_at(ecs_world_t *world, ecs_entity_t entity, const SafiTransform *pose);

#ifdef __cplusplus
}
#endif

#endif
