#include "check.h"

typedef struct Score {
    int value;
} Score;
static ECS_COMPONENT_DECLARE(Score);

static ecs_entity_t phase_after(ecs_entity_t parent) {
    return ecs_entity(world, {.add = ecs_ids(EcsPhase, ecs_dependson(parent))});
}

TEST(pipelines_run_in_order_whatever_the_order_of_creation) {
    ecs_entity_t phases[] = {EcsPreFrame,   EcsOnLoad,     EcsPostLoad,     EcsPreUpdate,  EcsOnUpdate,
                             EcsOnValidate, EcsPostUpdate, SafiFixedUpdate, SafiGamePhase, EcsPreStore,
                             SafiLate,      EcsOnStore,    EcsPostFrame};
    const char *marks[] = {"a", "b", "c", "d", "e", "f", "g", "F", "G", "h", "i", "j", "k"};
    for (int nth = 12; nth >= 0; nth--) {
        marker(phases[nth], marks[nth]);
    }
    tick(STEP);
    RAN("abcdefghijk");
    play();
    tick(2 * STEP);
    RAN("abcdefgFFGhijk");
    CHECK(!ecs_get_target(world, SafiFixedUpdate, EcsDependsOn, 0));
    CHECK(!ecs_get_target(world, SafiGamePhase, EcsDependsOn, 0));
}

TEST(pipelines_follow_systems_that_come_and_go) {
    play();
    ecs_entity_t a = marker(SafiFixedUpdate, "a"), b = marker(SafiFixedUpdate, "b");
    tick(STEP);
    RAN("ab");
    ecs_enable(world, a, false);
    tick(STEP);
    RAN("b");
    ecs_enable(world, a, true);
    marker(SafiFixedUpdate, "c");
    ecs_delete(world, b);
    marker(SafiFixedUpdate, "d"); /* It takes b's id, but not b's place. */
    tick(STEP);
    RAN("acd");
    ecs_enable(world, SafiFixedUpdate, false);
    tick(STEP);
    RAN("");
}

static ecs_entity_t victim;
static void DisableInSecondStep(ecs_iter_t *it) {
    if (safi_time_steps(it->world) == 2) {
        ecs_enable(it->world, victim, false);
    }
}

TEST(pipelines_finish_a_step_in_which_a_system_is_disabled) {
    play();
    victim = marker(SafiFixedUpdate, "v");
    on(SafiFixedUpdate, DisableInSecondStep);
    CHECK(safi_system_after_name(world, marker(SafiFixedUpdate, "z"), "physics"));
    tick(3 * STEP);
    RAN("vzvzz");
}

TEST(pipelines_hold_custom_phases) {
    play();
    ecs_entity_t late_step = phase_after(SafiFixedUpdate), tools = phase_after(EcsOnUpdate);
    marker(phase_after(tools), "3");
    marker(EcsOnValidate, "4");
    marker(late_step, "6");
    marker(tools, "2");
    marker(SafiFixedUpdate, "5");
    marker(EcsOnUpdate, "1");
    ecs_set_name(world, marker(ecs_new_w_id(world, EcsPhase), "x"), "Stranded");
    tick(2 * STEP);
    RAN("12345656");
}

static float seen_dt[4];
static void NoteVariable(ecs_iter_t *it) { seen_dt[0] = it->delta_time; }
static void NoteFixed(ecs_iter_t *it) { seen_dt[1] = it->delta_time; }
static void NoteGame(ecs_iter_t *it) { seen_dt[2] = it->delta_time; }
static void NoteRender(ecs_iter_t *it) { seen_dt[3] = it->delta_time; }

TEST(pipelines_give_their_own_dt) {
    on(EcsOnUpdate, NoteVariable);
    on(SafiFixedUpdate, NoteFixed);
    on(SafiGamePhase, NoteGame);
    on(EcsOnStore, NoteRender);
    play();
    tick(0.025);
    CHECK(seen_dt[0] == 0.025f && seen_dt[1] == 1.0f / 60 && seen_dt[2] == 0.025f && seen_dt[3] == 0.025f);
    tick(0);
    CHECK(seen_dt[0] == 0 && seen_dt[2] == 0 && seen_dt[3] == 0);
    CHECK(safi_time_set_scale(world, 0.5));
    tick(0.05);
    CHECK(seen_dt[0] == 0.05f && seen_dt[1] == 1.0f / 60 && seen_dt[2] == 0.025f && seen_dt[3] == 0.05f);
}

TEST(pipelines_can_be_run_by_hand_in_a_bare_world) {
    ecs_entity_t fixed = safi_ecs_fixed_pipeline(), phase = SafiFixedUpdate;
    marker(SafiFixedUpdate, "app");
    world = safi_ecs_create();
    CHECK(fixed == safi_ecs_fixed_pipeline() && phase == SafiFixedUpdate);
    const SafiTime *time = ecs_singleton_get(world, SafiTime);
    CHECK(time->fixed_delta == 1.0f / 60 && time->frame_count == 0);
    CHECK(ecs_singleton_get(world, SafiEditorState)->mode == SAFI_EDITOR_MODE_EDIT);
    marker(EcsOnUpdate, "v");
    ecs_entity_t first = marker(SafiFixedUpdate, "f");
    marker(SafiGamePhase, "g");
    marker(EcsOnStore, "r");
    on(SafiFixedUpdate, NoteFixed);
    ecs_run_pipeline(world, safi_ecs_render_pipeline(), 0);
    ecs_run_pipeline(world, fixed, 0.25f);
    ecs_run_pipeline(world, safi_ecs_game_pipeline(), 0);
    ecs_run_pipeline(world, safi_ecs_variable_pipeline(), 0);
    RAN("rfgv");
    CHECK(seen_dt[1] == 0.25f);
    ecs_entity_t second = marker(SafiFixedUpdate, "2");
    ecs_run_pipeline(world, fixed, 0.01f);
    CHECK(safi_system_before(world, second, first));
    ecs_run_pipeline(world, fixed, 0.01f);
    ecs_delete(world, second);
    ecs_run_pipeline(world, fixed, 0.01f);
    RAN("f22ff");
    safi_ecs_destroy(world);
    world = app.world;
    play();
    tick(STEP);
    RAN("app");
}

static void AddScore(ecs_iter_t *it) { ecs_set(it->world, ecs_new(it->world), Score, {1}); }
static void CountScores(ecs_iter_t *it) {
    sprintf(trail + strlen(trail), "%d", ecs_count(it->world, Score));
}

TEST(pipelines_see_what_the_one_before_deferred) {
    ECS_COMPONENT_DEFINE(world, Score);
    play();
    on(EcsOnUpdate, AddScore);
    on(SafiFixedUpdate, CountScores);
    on(SafiFixedUpdate, AddScore);
    on(SafiGamePhase, CountScores);
    tick(2 * STEP);
    RAN("123");
}

TEST(pipelines_count_timers_in_their_own_time) {
    ecs_set_interval(world, marker(SafiFixedUpdate, "f"), 0.05f);
    ecs_set_interval(world, marker(EcsOnUpdate, "v"), 0.1f);
    ecs_set_rate(world, marker(SafiGamePhase, "g"), 2, 0);
    ticks(6, 2 * STEP);
    RAN("vv");
    play();
    ticks(6, 2 * STEP);
    RAN("fgvfgfvfg");
}

TEST(pipelines_wait_for_startup_systems_that_run_once) {
    ECS_COMPONENT_DEFINE(world, Score);
    marker(EcsPreFrame, "u");
    on(SafiStartup, AddScore);
    on(SafiStartup, CountScores);
    ticks(2, STEP);
    RAN("1uu");
    marker(SafiStartup, "s");
    marker(EcsOnStart, "t");
    ticks(2, STEP);
    RAN("stuu");
}

TEST(pipelines_obey_constraints_and_refuse_impossible_ones) {
    ecs_entity_t a = marker(EcsOnUpdate, "a"), b = marker(EcsOnUpdate, "b"), c = marker(EcsOnUpdate, "c");
    ecs_set_name(world, a, "Alpha");
    CHECK(safi_system_after(world, a, b) && safi_system_before(world, c, b));
    REFUSED(safi_system_after(world, c, a), "Alpha");
    REFUSED(safi_system_after(world, a, a), "cycle");
    REFUSED(safi_system_after(world, a, marker(EcsOnStore, "r")), "OnStore");
    REFUSED(safi_system_after(world, a, ecs_new(world)), "no system");
    REFUSED(safi_system_before(world, 0, a), "does not exist");
    REFUSED(safi_system_after_name(world, a, "nobody"), "nobody");
    tick(STEP);
    RAN("cbar");
    ecs_delete(world, b);
    tick(STEP);
    RAN("acr");
}

static void AddSystem(ecs_iter_t *it) {
    ecs_entity_t entity = ecs_entity(it->world, {.add = ecs_ids(ecs_dependson(EcsOnStore))});
    ecs_system(it->world, {.entity = entity, .callback = Mark, .ctx = "n"});
}

TEST(pipelines_take_a_system_that_a_startup_system_adds) {
    ecs_entity_t entity = ecs_entity(world, {.add = ecs_ids(ecs_dependson(SafiStartup))});
    ecs_system(world, {.entity = entity, .callback = AddSystem, .immediate = true});
    ticks(2, STEP);
    RAN("nn");
}

static void AddFixedSystem(ecs_iter_t *it) {
    if (ecs_singleton_get(it->world, SafiTime)->frame_count == 2) {
        ecs_entity_t entity = ecs_entity(it->world, {.add = ecs_ids(ecs_dependson(SafiFixedUpdate))});
        ecs_system(it->world, {.entity = entity, .callback = Mark, .ctx = "f"});
    }
}

TEST(pipelines_take_their_first_c_system_in_mid_frame) {
    ecs_entity_t entity = ecs_entity(world, {.add = ecs_ids(ecs_dependson(EcsOnUpdate))});
    ecs_system(world, {.entity = entity, .callback = AddFixedSystem, .immediate = true});
    play();
    ticks(3, STEP);
    RAN("ff");
}

TEST(pipelines_survive_flecs_tidying_up) {
    marker(SafiFixedUpdate, "f");
    ecs_delete(world, spawn_at(0, 0, 0));
    play();
    tick(STEP);
    ecs_shrink(world);
    ecs_entity_t entity = spawn_at(0, 2, 0);
    tick(STEP);
    RAN("ff");
    CHECK(height_of(entity) == 2 && safi_time_steps(world) == 2);
}

static void Raise(ecs_iter_t *it) {
    SafiTransform *transform = ecs_field(it, SafiTransform, 0);
    for (int i = 0; i < it->count; i++) {
        transform[i].position[1] += 1;
    }
}

TEST(pipelines_run_multi_threaded_systems) {
    ecs_set_threads(world, 2);
    ecs_entity_t first = spawn_at(0, 0, 0), last = spawn_at(0, 10, 0);
    ecs_system(world, {.entity = ecs_entity(world, {.add = ecs_ids(ecs_dependson(SafiFixedUpdate))}),
                       .query.terms = {{.id = ecs_id(SafiTransform)}},
                       .callback = Raise,
                       .multi_threaded = true});
    play();
    ticks(2, 2 * STEP);
    CHECK(height_of(first) == 4 && height_of(last) == 14);
}
