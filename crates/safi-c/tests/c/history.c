#include "check.h"

typedef struct Note {
    char *text;
} Note;
typedef struct Count {
    int value;
} Count, Cache;
static ECS_COMPONENT_DECLARE(Note);
static ECS_COMPONENT_DECLARE(Count);
static ECS_COMPONENT_DECLARE(Cache);

static int notes_alive;
static void set_text(Note *note, const char *text) {
    char *copy = text ? strcpy(malloc(strlen(text) + 1), text) : NULL;
    notes_alive += (copy != NULL) - (note->text != NULL);
    free(note->text);
    note->text = copy;
}
static ECS_CTOR(Note, note, { note->text = NULL; })
static ECS_DTOR(Note, note, { set_text(note, NULL); })
static ECS_COPY(Note, to, from, { set_text(to, from->text); })
static ECS_MOVE(Note, to, from, {
    set_text(to, NULL);
    to->text = from->text;
    from->text = NULL;
})

static void define_components(void) {
    ECS_COMPONENT_DEFINE(world, Note);
    ECS_COMPONENT_DEFINE(world, Count);
    ECS_COMPONENT_DEFINE(world, Cache);
    ecs_set_hooks(world, Note,
                  {.ctor = ecs_ctor(Note), .dtor = ecs_dtor(Note), .copy = ecs_copy(Note), .move = ecs_move(Note)});
    ecs_add_id(world, ecs_id(Cache), SafiTransient);
}

static void stop(void) {
    safi_editor_stop(world);
    tick(0);
}

TEST(history_stop_brings_back_ids_names_pairs_and_values) {
    define_components();
    ECS_TAG(world, Likes);
    ecs_entity_t parent = spawn_at(0, 1, 0), child = spawn_at(0, 1, 0), plain = ecs_new(world);
    ecs_delete(world, plain);
    plain = ecs_entity(world, {.name = "Plain"});
    ecs_set_name(world, parent, "Parent");
    ecs_set_name(world, child, "Child");
    ecs_add_pair(world, child, EcsChildOf, parent);
    ecs_add_pair(world, plain, Likes, child);
    ecs_set(world, child, Note, {"first"});
    ecs_set(world, plain, Note, {"plain"});
    ecs_set(world, plain, Cache, {1});
    ecs_singleton_set(world, Count, {5});
    tick(0);
    uint64_t checksum = safi_app_checksum(&app);

    play();
    tick(STEP);
    ecs_entity_t system = marker(EcsOnUpdate, "s"), outsider = ecs_new_w_id(world, SafiTransient);
    ecs_query_t *query = ecs_query(world, {.terms = {{.id = ecs_id(Note)}}, .cache_kind = EcsQueryCacheAuto});
    ecs_observer(world, {.query.terms = {{.id = ecs_id(Note)}}, .events = {EcsOnAdd}, .callback = Mark, .ctx = "o"});
    ecs_delete(world, parent);
    ecs_entity_t newcomer = ecs_entity(world, {.name = "Parent"});
    ecs_set(world, newcomer, Note, {"new"});
    ecs_set(world, plain, Note, {"changed"});
    ecs_set(world, plain, Cache, {2});
    ecs_singleton_set(world, Count, {6});
    ecs_singleton_set(world, Note, {"singleton"});
    RAN("oo");
    stop();

    RAN("s");
    CHECK(safi_app_checksum(&app) == checksum);
    CHECK(!ecs_is_alive(world, newcomer) && ecs_is_alive(world, system) && ecs_is_alive(world, outsider));
    CHECK(ecs_lookup(world, "Parent.Child") == child && safi_find(world, "Child") == child);
    CHECK(ecs_has_pair(world, plain, Likes, child) && height_of(child) == 2);
    CHECK(strcmp(ecs_get(world, child, Note)->text, "first") == 0);
    CHECK(strcmp(ecs_get(world, plain, Note)->text, "plain") == 0);
    CHECK(ecs_get(world, plain, Cache)->value == 2);
    CHECK(ecs_singleton_get(world, Count)->value == 5 && !ecs_singleton_get(world, Note));
    CHECK(ecs_query_count(query).entities == 2);
    ecs_query_fini(query);
    ecs_add(world, parent, Note);
    RAN("o");
    restart((SafiAppDesc){0});
    CHECK(notes_alive == 0);
}

/* Spawns bodies and deletes the oldest, leaving ids and the order of rows in the trail. */
static void Rain(ecs_iter_t *it) {
    ecs_entity_t drop = ecs_new(it->world);
    SafiTransform place = safi_transform_at(0.1f * (safi_time_steps(it->world) % 3), 2, 0);
    ecs_set_ptr(it->world, drop, SafiTransform, &place);
    ecs_set(it->world, drop, Count, {0});
    safi_set_shape(it->world, drop, safi_sphere(0.3f));
    safi_set_body(it->world, drop, SAFI_BODY_DYNAMIC);
}

static void Age(ecs_iter_t *it) {
    Count *age = ecs_field(it, Count, 0);
    for (int i = 0; i < it->count; i++) {
        if (++age[i].value == 20) {
            sprintf(trail + strlen(trail), "%llx@%d ", (unsigned long long)it->entities[i], i);
            ecs_delete(it->world, it->entities[i]);
        }
    }
}

static void start_raining(void) {
    define_components();
    ecs_set_interval(world, on(SafiFixedUpdate, Rain), 0.07f);
    ECS_SYSTEM(world, Age, SafiFixedUpdate, Count);
    tick(0);
    play();
}

TEST(history_repeats_itself_after_stop_and_after_restore) {
    char first[sizeof trail];
    start_raining();
    ticks(33, STEP);
    SafiSnapshot *middle = safi_app_snapshot(&app);
    trail[0] = 0;
    ticks(40, STEP);
    uint64_t end = safi_app_checksum(&app);
    strcpy(first, trail);
    CHECK(strlen(first) > 40);

    CHECK(safi_app_restore(&app, middle) && safi_app_checksum(&app) != end);
    trail[0] = 0;
    ticks(40, STEP);
    RAN(first);
    CHECK(safi_app_checksum(&app) == end);

    stop();
    play();
    ticks(33, STEP);
    trail[0] = 0;
    ticks(40, STEP);
    RAN(first);
    CHECK(safi_app_checksum(&app) == end);

    restart((SafiAppDesc){0});
    REFUSED(safi_app_restore(&app, middle), "another world");
    safi_snapshot_free(middle);
}

TEST(history_rewinds_to_a_step_and_plays_on) {
    REFUSED(safi_app_rewind(&app, 0), "no history");
    restart((SafiAppDesc){.history_bytes = 64 << 20});
    start_raining();
    ticks(20, STEP);
    CHECK(safi_time_set_scale(world, 2));
    ticks(15, STEP);
    uint64_t middle = safi_app_checksum(&app);
    ticks(15, STEP);
    uint64_t end = safi_app_checksum(&app);
    CHECK(safi_app_rewind(&app, 50) && safi_time_steps(world) == 50 && safi_app_checksum(&app) == middle);
    ticks(15, STEP);
    CHECK(safi_app_checksum(&app) == end);
}

static void rise(ecs_iter_t *it) {
    for (int i = 0; i < it->count; i++) ecs_field(it, SafiTransform, 0)[i].position[1] += 1;
}

TEST(history_finds_the_write_that_crossed_a_value) {
    restart((SafiAppDesc){.history_bytes = 64 << 20});
    ecs_entity_t lift = ecs_entity(world, {.name = "Lift"});
    ecs_add(world, lift, SafiTransform);
    ecs_system(world, {.entity = ecs_entity(world, {.name = "rise", .add = ecs_ids(ecs_dependson(SafiFixedUpdate))}),
                       .query.terms = {{ecs_id(SafiTransform)}},
                       .callback = rise});
    play();
    ticks(90, STEP);
    SafiChange change;
    CHECK(safi_app_find(&app, "Lift/Transform.position.y", SAFI_CONDITION_CROSSES, 20.5, false, &change));
    CHECK(change.step == 21 && safi_time_steps(world) == 21 && strcmp(change.system, "rise") == 0);
    CHECK(strcmp(change.before, "20.0") == 0 && strcmp(change.after, "21.0") == 0);
    CHECK(safi_app_find(&app, "Lift/Transform.position", SAFI_CONDITION_BECOMES_NAN, 0, true, &change) && !change.system);
    REFUSED(safi_app_find(&app, "Nobody/Transform", SAFI_CONDITION_CHANGES, 0, true, &change), "no entity is named");
}

TEST(history_holds_sparse_components_toggles_and_instances) {
    define_components();
    ecs_add_id(world, ecs_id(Note), EcsSparse);
    ecs_add_id(world, ecs_id(Count), EcsCanToggle);
    ecs_entity_t prefab = ecs_new_w_id(world, EcsPrefab), part = ecs_entity(world, {.parent = prefab, .name = "Part"});
    ecs_add(world, part, SafiTransform);
    ecs_entity_t entity = ecs_new_w_pair(world, EcsIsA, prefab), own_part = ecs_lookup_child(world, entity, "Part");
    ecs_set(world, entity, Note, {"sparse"});
    ecs_set(world, entity, Count, {3});
    ecs_enable_component(world, entity, Count, false);
    SafiSnapshot *before = safi_app_snapshot(&app);
    ecs_delete(world, entity);
    CHECK(safi_app_restore(&app, before));
    safi_snapshot_free(before);
    CHECK(strcmp(ecs_get(world, entity, Note)->text, "sparse") == 0 && !ecs_is_enabled(world, entity, Count));
    CHECK(ecs_lookup_child(world, entity, "Part") == own_part && ecs_count_id(world, ecs_childof(entity)) == 1);
}
