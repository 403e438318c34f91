/* What flecs offers beyond components, through a save and into a new world. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"

ECS_STRUCT(Life, { float points; });
ECS_STRUCT(Label, { char *text; });

static ecs_entity_t named(const char *name) { return ecs_entity(world, {.name = name}); }

/* A new world, in which `shift` entities that the saving one lacked have moved all later ids. */
static void begin(int shift) {
    restart((SafiAppDesc){.game_id = "flecs", .data_folder = ".", .no_editor = true});
    while (shift--) {
        ecs_new(world);
    }
    ecs_id(Life) = ecs_id(Label) = 0;
    ECS_META_COMPONENT(world, Life);
    ECS_META_COMPONENT(world, Label);
}

static void save(void) { CHECK(safi_app_save_file(&app, "flecs.save")); }

static void load(void) {
    SafiSaveEvent event;
    CHECK(safi_app_load_file(&app, "flecs.save"));
    tick(0);
    CHECK(safi_save_events(world, &event, 1) == 1 && event.kind == SAFI_SAVE_LOADED);
    ticks(2, STEP);
}

TEST(saved_tags_keep_their_traits_and_their_own_state) {
    ecs_entity_t red, quest, unit;
    for (int loads = 0; loads < 2; loads++) {
        begin(0);
        red = named("Red"), quest = named("Quest"), unit = named("Unit");
        ecs_add_id(world, quest, EcsOneOf);
        tick(STEP);
        if (!loads) {
            ecs_entity_t blue = named("teams.Blue"), owner = named("Owner");
            ecs_add_id(world, owner, EcsExclusive);
            ecs_add_pair(world, unit, owner, blue);
            ecs_add_pair(world, unit, quest, ecs_new_w_pair(world, EcsChildOf, quest));
            ecs_add_id(world, unit, red);
            ecs_add_id(world, unit, blue);
            ecs_set(world, red, Life, {42});
            ecs_set(world, blue, Life, {7});
            save();
        }
    }
    ecs_entity_t bullet = ecs_new(world);
    ecs_set(world, bullet, Label, {NULL});
    load();
    ecs_entity_t blue = ecs_lookup(world, "teams.Blue"), owner = ecs_lookup(world, "Owner");
    CHECK(ecs_get(world, red, Life)->points == 42 && ecs_get(world, blue, Life)->points == 7);
    CHECK(ecs_has_id(world, owner, EcsExclusive) && ecs_has_pair(world, unit, owner, blue));
    CHECK(ecs_get_parent(world, ecs_get_target(world, unit, quest, 0)) == quest);
    CHECK(ecs_count(world, Label) == 0);
}

TEST(saved_prefab_slots_are_filled) {
    ecs_entity_t engine, ship = 0;
    for (int loads = 0; loads < 2; loads++) {
        begin(0);
        ecs_entity_t prefab = ecs_entity(world, {.name = "Ship", .add = ecs_ids(EcsPrefab)});
        engine = ecs_entity(world, {.name = "Engine", .parent = prefab, .add = ecs_ids(EcsPrefab)});
        ecs_add_pair(world, engine, EcsSlotOf, prefab);
        tick(STEP);
        if (!loads) {
            ship = ecs_new_w_pair(world, EcsIsA, prefab);
            ecs_set(world, ecs_get_target(world, ship, engine, 0), Life, {3});
            save();
        }
    }
    load();
    CHECK(ecs_get(world, ecs_get_target(world, ship, engine, 0), Life)->points == 3);
}

static ECS_COPY(Label, to, from, {
    free(to->text);
    to->text = from->text ? strdup(from->text) : NULL;
})
static void free_labels(ecs_iter_t *it) {
    for (int i = 0; i < it->count; i++) {
        free(ecs_field(it, Label, 0)[i].text);
    }
}
static void do_nothing(ecs_iter_t *it) { (void)it; }

TEST(saved_and_edited_values_go_through_their_hooks) {
    begin(0);
    ecs_set_hooks(world, Label, {.copy = ecs_copy(Label), .on_remove = free_labels});
    ecs_set_hooks(world, Life, {.on_replace = do_nothing});
    ecs_entity_t one = spawn_at(0, 0, 0), other = spawn_at(0, 0, 0);
    CHECK(safi_set_json(world, one, "Label", NULL, "{\"text\": \"same\"}"));
    CHECK(safi_set_json(world, other, "Label", NULL, "{\"text\": \"same\"}"));
    CHECK(ecs_get(world, one, Label)->text != ecs_get(world, other, Label)->text);
    CHECK(safi_set_json(world, one, "Life", NULL, "{\"points\": 5}"));
    save();
    ecs_delete(world, one);
    load();
    CHECK(ecs_get(world, one, Life)->points == 5 && strcmp(ecs_get(world, one, Label)->text, "same") == 0);
}

TEST(saved_worlds_leave_a_later_builds_setup_whole) {
    ecs_entity_t likes, unit, hud = 0;
    for (int later = 0; later < 2; later++) {
        begin(3 * later);
        likes = named("Likes"), unit = named("Unit");
        ecs_set_tick_source(world, marker(SafiFixedUpdate, "t"), ecs_set_interval(world, 0, 0.1f));
        if (later) {
            ecs_add_id(world, likes, EcsExclusive);
            hud = named("Hud");
            ecs_add(world, hud, SafiTransform);
            ecs_query(world, {.terms = {{.id = ecs_childof(hud)}}, .cache_kind = EcsQueryCacheAuto});
        } else {
            ecs_add_id(world, ecs_id(Life), EcsCanToggle);
            ecs_set(world, unit, Life, {9});
            ecs_enable_component(world, unit, Life, false);
            save();
        }
    }
    load();
    CHECK(ecs_has_id(world, likes, EcsExclusive) && ecs_get(world, unit, Life)->points == 9);
    CHECK(ecs_lookup(world, "Hud") == hud && !ecs_has(world, hud, SafiTransform));
    ticks(6, STEP);
    RAN("t");
}
