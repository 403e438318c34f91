#include "check.h"

static void Pause(ecs_iter_t *it) { safi_editor_set_mode(it->world, SAFI_EDITOR_MODE_PAUSED); }
static void PlayBySingleton(ecs_iter_t *it) {
    ecs_singleton_set(it->world, SafiEditorState, {SAFI_EDITOR_MODE_PLAY});
}

TEST(modes_gate_the_game_however_they_are_set) {
    marker(SafiFixedUpdate, "f");
    marker(SafiGamePhase, "g");
    CHECK(safi_editor_get_mode(world) == SAFI_EDITOR_MODE_EDIT);
    tick(STEP);
    RAN("");
    ecs_singleton_get_mut(world, SafiEditorState)->mode = SAFI_EDITOR_MODE_PLAY;
    tick(STEP);
    RAN("fg");
    ecs_singleton_set(world, SafiEditorState, {SAFI_EDITOR_MODE_PAUSED});
    tick(STEP);
    ecs_singleton_set(world, SafiEditorState, {(SafiEditorMode)77});
    tick(STEP);
    play();
    ecs_singleton_remove(world, SafiEditorState);
    tick(STEP);
    RAN("");
    play();
    tick(STEP);
    RAN("fg");
}

TEST(modes_are_read_once_after_the_variable_pipeline) {
    marker(SafiFixedUpdate, "f");
    marker(SafiGamePhase, "g");
    ecs_entity_t starter = on(EcsOnUpdate, PlayBySingleton);
    on(SafiFixedUpdate, Pause);
    tick(2 * STEP);
    RAN("ffg");
    ecs_delete(world, starter);
    tick(STEP);
    RAN("");
}

static void MarkPress(ecs_iter_t *it) {
    strcat(trail, safi_input_pressed(it->world, SAFI_KEY_W) ? "W" : "-");
}

TEST(modes_leave_input_and_transforms_working) {
    on(EcsOnUpdate, MarkPress);
    ecs_entity_t parent = spawn_at(0, 1, 0), child = spawn_at(0, 2, 0);
    ecs_add_pair(world, child, EcsChildOf, parent);
    tap(SAFI_KEY_W);
    ticks(2, STEP);
    RAN("W-");
    CHECK(height_of(child) == 3);
}

TEST(modes_freeze_and_resume_a_fall_at_the_same_speed) {
    ecs_entity_t cube = spawn_at(0, 50, 0);
    CHECK(safi_set_shape(world, cube, safi_cuboid(1, 1, 1)) && safi_set_body(world, cube, SAFI_BODY_DYNAMIC));
    tap(SAFI_KEY_F1);
    ticks(20, STEP);
    float unbroken = height_of(cube);
    tap(SAFI_KEY_F8);
    tick(STEP);
    CHECK(unbroken < 49.6f && height_of(cube) == 50);
    const SafiTime *time = ecs_singleton_get(world, SafiTime);
    CHECK(time->fixed_elapsed == 0 && time->frame_count == 21);

    tap(SAFI_KEY_F1);
    ticks(10, STEP);
    float frozen = height_of(cube);
    tap(SAFI_KEY_F1);
    ticks(5, STEP);
    CHECK(height_of(cube) == frozen);
    tap(SAFI_KEY_F1);
    ticks(10, STEP);
    CHECK(height_of(cube) == unbroken);
}

TEST(modes_have_hooks) {
    marker(SafiFixedUpdate, "f");
    marker(SafiEnterPlay, "(P");
    marker(SafiExitPlay, "P)");
    marker(SafiEnterPaused, "(Z");
    marker(SafiExitPaused, "Z)");
    marker(SafiEnterEdit, "(E");
    marker(SafiExitEdit, "E)");
    marker(SafiRunStart, "[");
    marker(SafiRunStop, "]");
    marker(SafiStartup, "s");
    play();
    tick(STEP);
    play();
    tick(STEP);
    RAN("sE)[(Pff");
    ecs_singleton_set(world, SafiEditorState, {SAFI_EDITOR_MODE_PAUSED});
    tick(STEP);
    safi_editor_stop(world);
    tick(STEP);
    RAN("P)(ZZ)](E");
}

static void MarkStepLength(ecs_iter_t *it) { strcat(trail, it->delta_time == 1.0f / 60 ? "g" : "?"); }

TEST(modes_step_exactly_once) {
    marker(SafiFixedUpdate, "f");
    on(SafiGamePhase, MarkStepLength);
    safi_editor_step(world);
    ticks(2, 1.0);
    tap(SAFI_KEY_F10);
    tick(0);
    RAN("fgfg");
    CHECK(safi_editor_get_mode(world) == SAFI_EDITOR_MODE_PAUSED);
}

TEST(modes_take_requests_between_ticks_in_order) {
    play();
    ticks(5, STEP);
    safi_editor_stop(world);
    play();
    tick(STEP);
    CHECK(safi_time_steps(world) == 1);
    ecs_singleton_set(world, SafiEditorState, {SAFI_EDITOR_MODE_PAUSED});
    safi_editor_step(world);
    ticks(2, STEP);
    CHECK(safi_time_steps(world) == 2);
}

TEST(modes_start_in_play_without_the_editor) {
    restart((SafiAppDesc){.no_editor = true});
    marker(SafiFixedUpdate, "f");
    tap(SAFI_KEY_F1);
    tick(STEP);
    RAN("f");
}
