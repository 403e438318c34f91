/* What the C tests share. Each test is a function that gets a new headless app. */
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <safi/safi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0 / 60)
#define NEAR(a, b) (fabs((double)(a) - (double)(b)) < 1e-4)

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
/* The call failed, with a message that holds this text. */
#define REFUSED(call, text) (CHECK(!(call)), CHECK(strstr(safi_last_error(), text) != NULL))
/* The marks of the systems that have run since the last look. */
#define RAN(expected) (CHECK(strcmp(trail, expected) == 0), trail[0] = 0)

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }           \
    static void name(void)

extern SafiApp app;
extern ecs_world_t *world;
extern char trail[4096];

void check(bool holds, const char *condition, const char *file, int line);
void add_test(const char *name, void (*run)(void));

/* Replaces the app with a headless one of these settings. */
void restart(SafiAppDesc desc);
void tick(double seconds);
void ticks(int count, double seconds);
void play(void);
void tap(SafiButton button);

/* A system without a query. */
ecs_entity_t on(ecs_entity_t phase, ecs_iter_action_t callback);
/* A system that adds `mark` to the trail. */
ecs_entity_t marker(ecs_entity_t phase, const char *mark);
void Mark(ecs_iter_t *it);
ecs_entity_t spawn_at(float x, float y, float z);
float height_of(ecs_entity_t entity);

#endif
