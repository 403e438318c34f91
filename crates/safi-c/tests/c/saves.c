#define _POSIX_C_SOURCE 200809L
#include "check.h"

ECS_ENUM(Element, {Fire = 1, Ice = 5});
ECS_STRUCT(Spell, {
    float power;
    Element element;
    uint8_t charges;
    bool ready;
    ecs_entity_t target;
    char word[6];
    int16_t reach[2];
});
ECS_STRUCT(Scroll, { char *text; });
ECS_STRUCT(Comfort, {
    float sensitivity;
    bool invert;
});

static ECS_DTOR(Scroll, it, { free(it->text); })
static ECS_COPY(Scroll, to, from, {
    free(to->text);
    to->text = from->text ? strdup(from->text) : NULL;
})
static ECS_MOVE(Scroll, to, from, {
    free(to->text);
    to->text = from->text;
    from->text = NULL;
})

static char folder[64];
static const char *first_scene;

/* Starts the same game again, as a new process would. A first start gets a new folder. */
static void start(bool is_first) {
    if (is_first) {
        CHECK(mkdtemp(strcpy(folder, "folderXXXXXX")) != NULL);
    }
    restart((SafiAppDesc){.data_folder = folder, .assets = folder, .history_bytes = 1 << 24, .scene = first_scene});
    first_scene = NULL;
    ecs_id(Element) = ecs_id(Spell) = ecs_id(Scroll) = ecs_id(Comfort) = 0;
    ECS_META_COMPONENT(world, Element);
    ECS_META_COMPONENT(world, Spell);
    ECS_META_COMPONENT(world, Scroll);
    ECS_META_COMPONENT(world, Comfort);
    ecs_set_hooks(world, Scroll, {.dtor = ecs_dtor(Scroll), .copy = ecs_copy(Scroll), .move = ecs_move(Scroll)});
}

static void write_asset(const char *name, const char *text) {
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool json_is(ecs_entity_t entity, const char *component, const char *pointer, const char *expected) {
    char json[256] = "";
    safi_get_json(world, entity, component, pointer, json, sizeof json);
    return strcmp(json, expected) == 0 || !fprintf(stderr, "it is %s\n", json);
}

static SafiSaveEvent answer(void) {
    SafiSaveEvent event = {SAFI_SAVE_FAILED, "", "no answer"};
    for (int left = 3; left > 0 && (tick(STEP), safi_save_events(world, &event, 1) == 0); left--) {
    }
    return event;
}

TEST(described_components_are_json_and_count_in_checksums) {
    start(true);
    ecs_entity_t wizard = spawn_at(0, 0, 0), plain = ecs_entity(world, {.name = "Plain"});
    ecs_set(world, wizard, Spell, {0.1f, Ice, 255, true, plain, "zap", {-1, 2}});
    CHECK(json_is(wizard, "Spell", NULL,
                  "{\"power\":0.1,\"element\":\"Ice\",\"charges\":255,\"ready\":true,"
                  "\"target\":{\"flecs\":\"Plain\"},\"word\":\"zap\",\"reach\":[-1,2]}"));
    uint64_t before = safi_app_checksum(&app);
    CHECK(safi_set_json(world, wizard, "Spell", "/reach/1", "-300"));
    const Spell *spell = ecs_get(world, wizard, Spell);
    CHECK(spell->reach[1] == -300 && spell->target == plain && spell->power == 0.1f && spell->element == Ice);
    CHECK(safi_app_checksum(&app) != before);
    ecs_get_mut(world, wizard, Spell)->reach[1] = 2;
    CHECK(safi_app_checksum(&app) == before);
    ecs_set(world, plain, Spell, {.power = 1});
    CHECK(safi_app_checksum(&app) != before);

    REFUSED(safi_set_json(world, wizard, "Spell", "/charges", "256"), "`charges`: 256 is not from 0 to 255");
    REFUSED(safi_set_json(world, wizard, "Spell", "/element", "\"Mud\""), "`Mud` is not one of Fire, Ice");
    REFUSED(safi_set_json(world, wizard, "Spell", "/word", "\"kaboom\""), "room for 5 bytes");
    REFUSED(safi_set_json(world, wizard, "Spell", NULL, "{\"powr\": 1}"), "there is no field `/powr`");
    CHECK(safi_set_json(world, wizard, "Scroll", NULL, "{\"text\": \"old\"}"));
    CHECK(safi_set_json(world, wizard, "Scroll", "/text", "\"new\""));
    CHECK(strcmp(ecs_get(world, wizard, Scroll)->text, "new") == 0);
    CHECK(safi_remove(world, wizard, "Spell") && !ecs_has(world, wizard, Spell));
    CHECK(safi_set_json(world, 0, "Comfort", NULL, "{\"invert\": true}") && ecs_singleton_get(world, Comfort)->invert);

    ecs_delete(world, ecs_id(Comfort));
    tick(0);
    REFUSED(safi_set_json(world, 0, "Comfort", NULL, "{}"), "no component called `Comfort`");
}

TEST(described_components_leave_safis_names_alone) {
    ecs_entity_t own = ecs_struct(world, {.entity = ecs_entity(world, {.name = "Body"}),
                                          .members = {{.name = "limbs", .type = ecs_id(ecs_i32_t)}}});
    ecs_entity_t crab = spawn_at(0, 0, 0);
    CHECK(safi_set_json(world, crab, "game.Body", NULL, "{\"limbs\": 10}"));
    CHECK(*(const int32_t *)ecs_get_id(world, crab, own) == 10);
    CHECK(safi_set_json(world, crab, "Body", NULL, "{\"mass\": 2}"));
}

TEST(saves_come_back_in_a_new_world_and_rewind) {
    start(true);
    play();
    tick(STEP);
    ecs_entity_t wizard = spawn_at(0, 4, 0), team = ecs_new(world);
    ecs_add_id(world, wizard, team);
    ecs_set(world, wizard, Scroll, {"kept"});
    ecs_set(world, wizard, Spell, {.power = NAN, .target = wizard});
    CHECK(safi_save_game(world, "one", "The tower"));
    SafiSaveEvent event = answer();
    CHECK(event.kind == SAFI_SAVE_SAVED && strcmp(event.slot, "one") == 0);

    start(false);
    SafiSlot slot = {0};
    CHECK(safi_save_slots(world, &slot, 1) == 1 && !slot.error && strcmp(slot.label, "The tower") == 0);
    play();
    ticks(5, STEP);
    CHECK(safi_load_game(world, "one") && answer().kind == SAFI_SAVE_LOADED);
    CHECK(ecs_is_alive(world, wizard) && ecs_has_id(world, wizard, team) && height_of(wizard) == 4);
    CHECK(strcmp(ecs_get(world, wizard, Scroll)->text, "kept") == 0);
    CHECK(isnan(ecs_get(world, wizard, Spell)->power) && ecs_get(world, wizard, Spell)->target == wizard);
    CHECK(safi_app_rewind(&app, 3) && ecs_count(world, Scroll) == 0);

    CHECK(safi_delete_save(world, "one") && answer().kind == SAFI_SAVE_DELETED);
    CHECK(safi_load_game(world, "one") && answer().kind == SAFI_SAVE_FAILED);
    CHECK(safi_save_slots(world, NULL, 0) == 0);
}

TEST(saves_name_what_they_cannot_hold) {
    typedef struct {
        float a, b;
    } Bare, Half;
    typedef struct {
        void *file;
    } Handle;
    ECS_COMPONENT(world, Bare);
    ECS_COMPONENT(world, Half);
    ECS_COMPONENT(world, Handle);
    ecs_struct(world, {.entity = ecs_id(Half), .members = {{.name = "a", .type = ecs_id(ecs_f32_t)}}});
    ecs_struct(world, {.entity = ecs_id(Handle), .members = {{.name = "file", .type = ecs_id(ecs_uptr_t)}}});
    ecs_entity_t holder = ecs_new(world);
    ecs_set(world, holder, Bare, {0, 0});
    ecs_set(world, holder, Half, {0, 0});
    ecs_set(world, holder, Handle, {NULL});
    REFUSED(safi_app_save_file(&app, "refused.save"), "`Bare`: flecs has no description of it");
    CHECK(strstr(safi_last_error(), "`Half`: its description leaves out") != NULL);
    CHECK(strstr(safi_last_error(), "`Handle`: its field `file`: it is a pointer") != NULL);
    REFUSED(safi_app_load_file(&app, "refused.save"), "refused.save");
}

static int answers_seen;
static void save_in_second_step(ecs_iter_t *it) {
    CHECK(safi_time_steps(it->world) != 2 || safi_save_game(it->world, "auto", NULL));
    answers_seen += (int)safi_save_events(it->world, NULL, 0);
}

static void double_power(ecs_world_t *loaded, void *context) {
    ecs_singleton_get_mut(loaded, Spell)->power *= *(float *)context;
}

TEST(saves_are_asked_for_by_systems_and_migrate) {
    start(true);
    ecs_singleton_set(world, Spell, {.power = 4});
    on(SafiFixedUpdate, save_in_second_step);
    play();
    ticks(4, 2 * STEP);
    CHECK(answers_seen == 1);

    start(false);
    float factor = 2;
    CHECK(safi_app_migrate(&app, 1, double_power, &factor));
    CHECK(safi_load_game(world, "auto") && answer().kind == SAFI_SAVE_LOADED);
    CHECK(ecs_singleton_get(world, Spell)->power == 8);
}

static void rebind_jump(ecs_iter_t *it) {
    SafiButton button;
    if (safi_input_any_pressed(it->world, &button)) {
        safi_action_rebind(it->world, "jump", button);
    }
}

static void start_with_settings(bool is_first) {
    start(is_first);
    REFUSED(safi_app_keep_setting(&app, "Comfort"), "`Comfort` is missing");
    ecs_singleton_set(world, Comfort, {is_first ? 1.0f : 3.0f, false});
    CHECK(safi_action_bind(world, "jump", SAFI_KEY_SPACE));
    CHECK(safi_app_keep_setting(&app, "Comfort") && safi_app_keep_settings(&app));
    tick(0);
}

TEST(settings_outlast_stop_and_the_program) {
    start_with_settings(true);
    REFUSED(safi_app_keep_settings(&app), "before the first tick");
    play();
    tick(STEP);
    ecs_singleton_get_mut(world, Comfort)->invert = true;
    on(EcsOnUpdate, rebind_jump);
    tap(SAFI_MOUSE_RIGHT);
    CHECK(safi_set_json(world, 0, "WindowOptions", "/fullscreen", "true"));
    tick(STEP);
    safi_editor_stop(world);
    tick(0);
    CHECK(ecs_singleton_get(world, Comfort)->invert);

    start_with_settings(false);
    CHECK(json_is(0, "Comfort", NULL, "{\"sensitivity\":3.0,\"invert\":true}"));
    CHECK(json_is(0, "WindowOptions", "/fullscreen", "true"));
    CHECK(safi_app_press(&app, SAFI_MOUSE_RIGHT));
    tick(0);
    CHECK(safi_action_held(world, "jump"));
}

static void charge_and_rewind(ecs_iter_t *it) {
    Spell *spell = ecs_singleton_get_mut(it->world, Spell);
    ecs_singleton_get_mut(it->world, Comfort)->sensitivity += 1;
    if (++spell->charges == 12) {
        CHECK(safi_set_json(it->world, 0, "safi.Rewind", "/back", "0.1"));
    }
}

TEST(gameplay_rewinds_all_but_what_is_kept) {
    start(true);
    REFUSED(safi_app_keep_through_rewinds(&app, "Spell"), "`Spell` is missing");
    ecs_singleton_set(world, Spell, {0});
    ecs_singleton_set(world, Comfort, {0});
    CHECK(safi_set_json(world, 0, "safi.Rewind", NULL, "{\"seconds\": 1}"));
    CHECK(safi_app_keep_through_rewinds(&app, "Spell"));
    on(SafiFixedUpdate, charge_and_rewind);
    play();
    ticks(7, 2 * STEP);
    CHECK(ecs_singleton_get(world, Spell)->charges == 14 && safi_time_steps(world) == 8);
    CHECK(ecs_singleton_get(world, Comfort)->sensitivity == 8);
}

static void go_down(ecs_iter_t *it) {
    SafiLevelEvent event;
    if (safi_level_events(it->world, &event, 1) == 1) {
        strcat(trail, event.kind == SAFI_LEVEL_ENTERED ? event.path : "?");
    } else if (safi_time_steps(it->world) == 2) {
        CHECK(safi_level_change(it->world, "cellar.scene.json") && safi_level_loading(it->world, NULL));
    }
}

TEST(levels_and_prefabs_hold_described_components) {
    start(true);
    write_asset("chest.scene.json",
                "{\"version\": 1, \"entities\": [{\"id\": \"lid\", \"components\": {\"Transform\": {},"
                "\"Spell\": {\"power\": 2, \"target\": \"lock\"}}}, {\"id\": \"lock\", \"components\": {}}]}");
    write_asset("cellar.scene.json",
                "{\"version\": 2, \"singletons\": {\"Comfort\": {\"sensitivity\": 9}}, \"entities\": [{\"id\": \"rat\","
                "\"components\": {\"Name\": \"Rat\", \"Scroll\": {\"text\": \"squeak\"}}}]}");
    ecs_entity_t chest = ecs_new(world), left_behind = spawn_at(0, 0, 0), plain = ecs_new(world);
    REFUSED(safi_set_prefab(world, chest, "missing.scene.json", NULL), "missing.scene.json");
    CHECK(safi_set_prefab(world, chest, "chest.scene.json", "{\"lid\": {\"Spell\": {\"/charges\": 3}}}"));
    const Spell *spell = ecs_get(world, safi_prefab_part(world, chest, "lid"), Spell);
    CHECK(spell->power == 2 && spell->charges == 3 && spell->target == safi_prefab_part(world, chest, "lock"));
    REFUSED(safi_prefab_part(world, chest, "hinge"), "no part `hinge`");
    CHECK(safi_carry_over(world, chest) && safi_level_current(world) == NULL);
    on(SafiFixedUpdate, go_down);
    play();
    ticks(5, STEP);
    RAN("cellar.scene.json");
    CHECK(strcmp(safi_level_current(world), "cellar.scene.json") == 0);
    CHECK(ecs_is_alive(world, chest) && ecs_is_alive(world, plain) && !ecs_is_alive(world, left_behind));
    CHECK(strcmp(ecs_get(world, safi_find(world, "Rat"), Scroll)->text, "squeak") == 0);
    CHECK(ecs_singleton_get(world, Comfort)->sensitivity == 9);

    CHECK(safi_level_add(world, "chest.scene.json"));
    tick(STEP);
    CHECK(ecs_count(world, Spell) == 2 && safi_level_remove(world, "chest.scene.json"));
    tick(STEP);
    CHECK(ecs_count(world, Spell) == 1);
    CHECK(safi_app_rewind(&app, 1) && ecs_is_alive(world, left_behind) && ecs_count(world, Scroll) == 0);

    first_scene = "cellar.scene.json";
    start(false);
    tick(0);
    CHECK(strcmp(ecs_get(world, safi_find(world, "Rat"), Scroll)->text, "squeak") == 0);
}
