#include "check.h"

TEST(misuse_of_null_and_of_numbers_is_explained) {
    ecs_entity_t entity = ecs_new(world);
    REFUSED(safi_app_init(NULL, NULL), "safi_app_init: `app` is null");
    REFUSED(safi_app_tick(NULL), "null");
    REFUSED(safi_app_world(NULL), "null");
    safi_app_run(NULL);
    safi_app_shutdown(NULL);
    safi_ecs_destroy(NULL);
    safi_snapshot_free(NULL);
    safi_editor_set_mode(NULL, SAFI_EDITOR_MODE_PLAY);
    REFUSED(safi_editor_get_mode(NULL), "`world` is null");
    REFUSED(safi_system_after(NULL, 1, 2), "null");
    REFUSED(safi_set_json(world, entity, NULL, NULL, "1"), "`component` is null");
    REFUSED(safi_find(world, "\xff"), "UTF-8");
    REFUSED(safi_play_sound(world, NULL, NULL), "`desc` is null");
    REFUSED(safi_input_held(world, (SafiButton)200), "200 is not a SafiButton");
    REFUSED(safi_set_shape(world, entity, safi_sphere(NAN)), "size");
    REFUSED(safi_set_shape(world, ecs_id(SafiTime), safi_sphere(1)), "component");
    REFUSED(safi_body_apply_impulse(world, entity, (float[]){0, 1, 0}, NULL), "has no Body");
    REFUSED(safi_load_model(world, "missing.glb", NULL, NULL), "missing.glb");
    REFUSED(safi_open_scene(world, "missing.scene.json"), "missing.scene.json");
    safi_editor_set_mode(world, (SafiEditorMode)9);
    REFUSED(safi_editor_get_mode(world), "9 is not");
    ecs_delete(world, entity);
    REFUSED(safi_set_body(world, entity, SAFI_BODY_FIXED), "does not exist");

    ecs_world_t *plain = ecs_mini();
    REFUSED(safi_time_set_scale(plain, 2), "safi_ecs_create");
    safi_ecs_destroy(plain);
    ecs_fini(plain);
    tick(STEP);
}

static void Reenter(ecs_iter_t *it) {
    REFUSED(safi_app_tick(&app), "inside a system");
    REFUSED(safi_app_snapshot(&app), "inside a system");
    safi_app_shutdown(&app);
    safi_ecs_destroy(it->real_world);
    strcat(trail, app.world ? "r" : "?");
}

TEST(misuse_from_inside_a_system_does_nothing) {
    on(EcsOnUpdate, Reenter);
    tick(STEP);
    ecs_run_pipeline(world, safi_ecs_variable_pipeline(), 0);
    RAN("rr");
    CHECK(app.exit_code == 0);
}

TEST(misuse_after_shutdown_does_nothing) {
    SafiApp copy = app, garbage;
    memset(&garbage, 0x5a, sizeof garbage);
    safi_app_shutdown(&app);
    CHECK(app.world == NULL);
    safi_app_shutdown(&app);
    safi_app_shutdown(&copy);
    REFUSED(safi_app_tick(&copy), "shut down");
    REFUSED(safi_app_tick(&garbage), "not initialised");
    ecs_world_t *bare = safi_ecs_create();
    safi_ecs_destroy(bare);
    safi_ecs_destroy(bare);
}

TEST(misuse_of_the_command_line_gives_its_exit_code) {
    SafiApp other;
    char *wrong[] = {"game", "--frames", "many"}, *help[] = {"game", "--help"};
    REFUSED(safi_app_init(&other, &(SafiAppDesc){.argc = 3, .argv = wrong}), "--frames");
    CHECK(other.exit_code == 2);
    REFUSED(safi_app_init(&other, &(SafiAppDesc){.argc = 2, .argv = help}), "--headless");
    CHECK(other.exit_code == 0);
    REFUSED(safi_app_init(&other, &(SafiAppDesc){.argc = 2}), "argv");
}

static void Quit(ecs_iter_t *it) { ecs_quit(it->world); }

TEST(apps_that_live_together_stay_apart) {
    SafiApp second;
    CHECK(safi_app_init(&second, &(SafiAppDesc){.headless = true}));
    marker(SafiFixedUpdate, "1");
    play();
    world = second.world;
    marker(SafiFixedUpdate, "2");
    on(SafiGamePhase, Quit);
    play();
    tick(STEP);
    CHECK(!safi_app_tick_dt(&second, STEP) && second.exit_code == 0);
    safi_app_shutdown(&second);
    tick(STEP);
    RAN("121");
}
