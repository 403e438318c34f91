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

/* Text `size` points high, with its top left corner x and y points from the picture's. */
bool safi_draw_text(ecs_world_t *world, float x, float y, float size, SafiColor color,
                    const char *text);

/* A filled rectangle on the screen, in points. */
bool safi_draw_rect(ecs_world_t *world, float x, float y, float width, float height,
                    SafiColor color);

#ifdef __cplusplus
}
#endif

#endif
