/* Runs the tests whose names hold the argument, or all. */
#include "check.h"

SafiApp app;
ecs_world_t *world;
char trail[4096];

static struct {
    const char *name;
    void (*run)(void);
} tests[128];
static int test_count, failures;
static const char *current;

void add_test(const char *name, void (*run)(void)) {
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds && failures++ < 40) {
        fprintf(stderr, "FAILED %s\n  %s:%d: %s\n  trail: %.200s\n  last error: %s\n", current, file,
                line, condition, trail, safi_last_error());
    }
}

void restart(SafiAppDesc desc) {
    safi_app_shutdown(&app);
    desc.headless = true;
    CHECK(safi_app_init(&app, &desc));
    world = safi_app_world(&app);
    trail[0] = 0;
}

void tick(double seconds) { CHECK(safi_app_tick_dt(&app, seconds)); }

void ticks(int count, double seconds) {
    while (count--) {
        tick(seconds);
    }
}

void play(void) { safi_editor_set_mode(world, SAFI_EDITOR_MODE_PLAY); }

void tap(SafiButton button) { CHECK(safi_app_press(&app, button) && safi_app_release(&app, button)); }

void Mark(ecs_iter_t *it) { strncat(trail, it->ctx, sizeof trail - strlen(trail) - 1); }

static ecs_entity_t add_system(ecs_entity_t phase, ecs_iter_action_t callback, const char *ctx) {
    ecs_entity_t entity = ecs_entity(world, {.add = ecs_ids(ecs_dependson(phase))});
    return ecs_system(world, {.entity = entity, .callback = callback, .ctx = (void *)ctx});
}

ecs_entity_t on(ecs_entity_t phase, ecs_iter_action_t callback) {
    return add_system(phase, callback, "");
}

ecs_entity_t marker(ecs_entity_t phase, const char *mark) { return add_system(phase, Mark, mark); }

ecs_entity_t spawn_at(float x, float y, float z) {
    SafiTransform transform = safi_transform_at(x, y, z);
    ecs_entity_t entity = ecs_new(world);
    ecs_set_ptr(world, entity, SafiTransform, &transform);
    return entity;
}

float height_of(ecs_entity_t entity) {
    float matrix[16] = {0};
    CHECK(safi_world_matrix(world, entity, matrix));
    return matrix[13];
}

int main(int argc, char **argv) {
    int ran = 0;
    for (int nth = 0; nth < test_count; nth++) {
        current = tests[nth].name;
        if (argc < 2 || strstr(current, argv[1])) {
            printf("%s\n", current);
            fflush(stdout);
            restart((SafiAppDesc){0});
            tests[nth].run();
            ran++;
        }
    }
    safi_app_shutdown(&app);
    return failures > 0 || ran == 0;
}
