#include "check.h"

static const SafiTime *now(void) { return ecs_singleton_get(world, SafiTime); }

static void CheckOvershoot(ecs_iter_t *it) {
    const SafiTime *time = ecs_singleton_get(it->world, SafiTime);
    CHECK(time->fixed_overshoot >= 0 && time->fixed_overshoot < time->fixed_delta);
}

static void MarkTime(ecs_iter_t *it) {
    const SafiTime *time = ecs_singleton_get(it->world, SafiTime);
    sprintf(trail + strlen(trail), "%d:%.2f/%.2f ", (int)time->frame_count, time->elapsed, time->fixed_elapsed);
}

TEST(time_is_current_in_every_pipeline) {
    restart((SafiAppDesc){.fixed_dt = 0.1f});
    on(EcsOnLoad, MarkTime);
    on(SafiFixedUpdate, MarkTime);
    on(EcsOnStore, MarkTime);
    play();
    tick(0.25);
    RAN("1:0.25/0.00 1:0.25/0.10 1:0.25/0.20 1:0.25/0.20 ");
    CHECK(now()->delta == 0.25f && NEAR(now()->fixed_overshoot, 0.05));
}

TEST(time_has_defaults_and_refuses_bad_values) {
    CHECK(now()->fixed_delta == 1.0f / 60 && app.fixed_max_steps == 4);
    marker(EcsOnUpdate, "v");
    const float bad[] = {-1, NAN, INFINITY};
    for (int nth = 0; nth < 3; nth++) {
        SafiApp other;
        REFUSED(safi_app_init(&other, &(SafiAppDesc){.headless = true, .fixed_dt = bad[nth]}), "cannot be");
        CHECK(other.world == NULL && other.exit_code == 1);
        REFUSED(safi_app_tick_dt(&app, bad[nth]), "safi_app_tick_dt");
        REFUSED(safi_time_set_scale(world, bad[nth]), "cannot be");
    }
    SafiApp other;
    REFUSED(safi_app_init(&other, &(SafiAppDesc){.headless = true, .fixed_max_steps = -1}), "fixed_max_steps");
    tick(STEP);
    RAN("v");
    CHECK(now()->frame_count == 1 && app.exit_code == 0);
}

TEST(time_caps_the_steps_and_counts_what_it_drops) {
    marker(SafiFixedUpdate, "f");
    play();
    tick(4.5 * STEP);
    RAN("ffff");
    CHECK(NEAR(now()->fixed_overshoot, STEP / 2) && safi_time_dropped(world) == 0);
    tick(1.0);
    RAN("ffff");
    CHECK(NEAR(now()->fixed_overshoot, 0) && NEAR(safi_time_dropped(world), 1 - 3.5 * STEP));
    app.fixed_max_steps = 2;
    tick(1.0);
    RAN("ff");
}

TEST(time_does_not_catch_up_after_a_pause) {
    marker(SafiFixedUpdate, "f");
    play();
    tick(0.9 * STEP);
    safi_editor_set_mode(world, SAFI_EDITOR_MODE_PAUSED);
    tick(10);
    play();
    tick(0.9 * STEP);
    RAN("");
}

TEST(time_counts_whole_steps_at_any_rate) {
    const int rates[] = {30, 75, 144};
    for (int nth = 0; nth < 3; nth++) {
        restart((SafiAppDesc){0});
        on(SafiFixedUpdate, CheckOvershoot);
        on(EcsOnStore, CheckOvershoot);
        play();
        ticks(10 * rates[nth], 1.0f / rates[nth]);
        CHECK(safi_time_steps(world) == 600 && now()->fixed_elapsed == 10 && now()->elapsed == 10);
    }
    restart((SafiAppDesc){.fixed_dt = 1.0f / 120});
    play();
    for (uint64_t frame = 1; frame <= 500; frame++) {
        tick(now()->fixed_delta);
        CHECK(safi_time_steps(world) == frame);
    }
    ticks(100, now()->fixed_delta / 2);
    CHECK(safi_time_steps(world) == 550);
}

TEST(time_keeps_its_precision_after_a_month) {
    tick(30 * 86400.0);
    tick(0.001);
    CHECK(fabs(safi_time_elapsed(world) - 2592000.001) < 1e-8 && now()->delta == 0.001f);
}

TEST(time_follows_the_wall_clock_unless_told_otherwise) {
    ecs_sleepf(0.05);
    CHECK(safi_app_tick(&app));
    ecs_sleepf(0.03);
    CHECK(safi_app_tick(&app) && now()->delta >= 0.03f);

    char *arguments[] = {"game", "--fps", "50", "--play", "--frames", "10"};
    restart((SafiAppDesc){.argc = 6, .argv = arguments});
    safi_app_run(&app);
    CHECK(now()->frame_count == 10 && now()->elapsed == 0.2f && safi_time_steps(world) == 12);
}

TEST(time_scale_changes_the_pace_and_the_cap) {
    play();
    CHECK(safi_time_set_scale(world, 8) && safi_time_scale(world) == 8);
    tick(STEP);
    CHECK(safi_time_steps(world) == 8 && now()->delta == 1.0f / 60 && now()->fixed_delta == 1.0f / 60);
    CHECK(safi_time_set_scale(world, 0));
    tick(1);
    CHECK(safi_time_steps(world) == 8);
}

TEST(flecs_time_scale_is_safis) {
    play();
    ecs_set_time_scale(world, 3);
    tick(STEP);
    CHECK(safi_time_steps(world) == 3 && safi_time_scale(world) == 3);
    CHECK(safi_time_set_scale(world, 2));
    tick(STEP);
    CHECK(safi_time_steps(world) == 5 && ecs_get_world_info(world)->time_scale == 2);
    ecs_set_time_scale(world, 3);
    tick(STEP);
    CHECK(safi_time_steps(world) == 8);
}

TEST(a_rewind_keeps_the_future_that_it_left) {
    restart((SafiAppDesc){.history_bytes = 1 << 24});
    play();
    for (int frame = 0; frame < 30; frame++) tick(STEP);
    CHECK(safi_app_future_count(&app) == 0 && !safi_app_return_to_future(&app, 0));
    CHECK(safi_app_rewind(&app, 10));
    tick(STEP);
    CHECK(safi_app_future_count(&app) == 1 && safi_app_return_to_future(&app, 0));
    tick(STEP);
    CHECK(safi_time_steps(world) == 31);
}

static void SlowDown(ecs_iter_t *it) {
    if (safi_time_steps(it->world) == 5) ecs_set_time_scale(it->real_world, 0.5f);
}

TEST(a_systems_time_scale_rewinds) {
    restart((SafiAppDesc){.history_bytes = 1 << 24});
    ECS_SYSTEM(world, SlowDown, SafiFixedUpdate, 0);
    play();
    for (int frame = 0; frame < 9; frame++) tick(STEP);
    CHECK(safi_time_steps(world) == 7 && safi_time_set_scale(world, 1));
    for (int frame = 0; frame < 5; frame++) tick(STEP);
    CHECK(safi_app_rewind(&app, 10));
    tick(STEP);
    CHECK(safi_time_scale(world) == 1);
    CHECK(safi_app_rewind(&app, 6));
    tick(STEP);
    CHECK(safi_time_scale(world) == 0.5);
}
