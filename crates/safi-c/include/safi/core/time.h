/* The clock. */
#ifndef SAFI_CORE_TIME_H
#define SAFI_CORE_TIME_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A singleton to read: ecs_singleton_get(world, SafiTime). It is rounded from an exact clock in
 * each frame and step, so writing to it has no lasting effect. */
typedef struct SafiTime {
    float delta;           /* wall-clock seconds since the last frame */
    float elapsed;         /* wall-clock seconds since the start, with this frame's */
    uint64_t frame_count;  /* 1 in the first frame */
    float fixed_delta;     /* seconds in a fixed step */
    float fixed_elapsed;   /* seconds of steps so far, with the running one */
    float fixed_overshoot; /* seconds waiting for the next step; below fixed_delta */
} SafiTime;

extern ECS_COMPONENT_DECLARE(SafiTime);

/* Sets how fast the fixed and game pipelines' time passes, from 0 to 10,000. Steps keep their
 * length, so they give the same results at any speed. In an app, ecs_set_time_scale() does the
 * same from the next tick on; in a system, give it `it->real_world`. */
bool safi_time_set_scale(ecs_world_t *world, double scale);

/* That speed; 1 at first. */
double safi_time_scale(const ecs_world_t *world);

/* How many fixed steps have begun. */
uint64_t safi_time_steps(const ecs_world_t *world);

/* SafiTime.elapsed in double precision. */
double safi_time_elapsed(const ecs_world_t *world);

/* The seconds of game time lost because frames needed more than fixed_max_steps. */
double safi_time_dropped(const ecs_world_t *world);

#ifdef __cplusplus
}
#endif

#endif
