/* A game that keeps its state in most of the ways that flecs offers. With LATER it is a later build of
 * itself. It prints what it has come to, for comparing runs. */
#include <safi/safi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef LATER
ECS_ENUM(Mood, {Bored, Furious, Calm});
#define Angry Furious
#else
ECS_ENUM(Mood, {Calm, Angry});
#endif

#ifdef LATER
ECS_STRUCT(Fighter, {
    int32_t armour;
    ecs_entity_t target;
    double life;
    Mood mood;
    char name[16];
    float wounds[4];
});
ECS_STRUCT(Weather, { float wind; });
#else
ECS_STRUCT(Fighter, {
    float health;
    Mood mood;
    ecs_entity_t target;
    char name[8];
    float wounds[3];
    uint8_t luck;
});
#endif
ECS_STRUCT(Score, {
    uint64_t seed;
    int32_t rounds;
    char *leader;
});
ECS_STRUCT(Grudge, { int16_t depth; });

#ifdef LATER
#define health life
static ECS_CTOR(Fighter, it, { *it = (Fighter){.armour = 7}; })
#endif

static ecs_entity_t hero, goblin, stunned, burning;

static uint32_t roll(ecs_world_t *world) {
    Score *score = ecs_singleton_get_mut(world, Score);
    score->seed = score->seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(score->seed >> 33);
}

/* Its rolls depend on the order of tables and rows. */
static void Fight(ecs_iter_t *it) {
    Fighter *fighter = ecs_field(it, Fighter, 0);
    for (int i = 0; i < it->count; i++) {
        ecs_entity_t self = it->entities[i];
        uint32_t luck = roll(it->world);
        fighter[i].wounds[luck % 3] += 0.1f;
        fighter[i].health -= (float)(luck % 7) / 9;
        fighter[i].mood = luck % 2 ? Angry : Calm;
        ecs_entity_t state = luck % 4 ? stunned : burning;
        if (luck % 11 == 0) {
            ecs_has_id(it->world, self, state) ? ecs_remove_id(it->world, self, state) : ecs_add_id(it->world, self, state);
        }
        if (self != hero && fighter[i].health < 0) {
            ecs_delete(it->world, self);
        } else if (self != hero && luck % 29 == 0) {
            ecs_set_pair(it->world, self, Grudge, fighter[i].target, {(int16_t)(luck % 100)});
        }
    }
}

static void Summon(ecs_iter_t *it) {
    ecs_world_t *world = it->world;
    Score *score = ecs_singleton_get_mut(world, Score);
    score->leader = ++score->rounds % 2 ? "left" : "right";
    ecs_entity_t new = ecs_new_w_pair(world, EcsIsA, goblin);
    ecs_set(world, new, Fighter, {.health = 15, .target = hero, .name = "grunt"});
    if (roll(world) % 3) {
        SafiTransform place = safi_transform_at((float)(roll(world) % 9) / 9, 3, 0);
        ecs_set_ptr(world, new, SafiTransform, &place);
        safi_set_shape(world, new, safi_sphere(0.3f));
        safi_set_body(world, new, SAFI_BODY_DYNAMIC);
    } else {
        ecs_add_pair(world, new, EcsChildOf, hero);
    }
}

int main(int argc, char **argv) {
    SafiApp app;
    SafiAppDesc desc = {.game_id = "arena", .data_folder = "data", .no_editor = true, .argc = argc, .argv = argv};
    desc.bug_report_key = "F12";
    if (!safi_app_init(&app, &desc)) {
        puts(safi_last_error());
        return app.exit_code;
    }
    ecs_world_t *world = app.world;
#ifdef LATER
    ecs_entity_t frozen = ecs_entity(world, {.name = "Frozen"});
    for (int shift = 0; shift < 20; shift++) {
        ecs_new(world);
    }
    ECS_META_COMPONENT(world, Weather);
    ecs_singleton_set(world, Weather, {2.5f});
    safi_app_migrate_field(&app, 1, "Fighter", "health", "life");
    safi_app_migrate_name(&app, 1, "Hero", "Champion");
    safi_app_migrate_name(&app, 1, "Mood.Angry", "Mood.Furious");
    const char *hero_name = "Champion";
#else
    const char *hero_name = "Hero";
#endif
    ECS_META_COMPONENT(world, Mood);
    ECS_META_COMPONENT(world, Fighter);
    ECS_META_COMPONENT(world, Score);
    ECS_META_COMPONENT(world, Grudge);
#ifdef LATER
    ecs_set_hooks(world, Fighter, {.ctor = ecs_ctor(Fighter)});
#endif
    stunned = ecs_entity(world, {.name = "Stunned"});
    burning = ecs_entity(world, {.name = "Burning"});
    goblin = ecs_entity(world, {.name = "Goblin", .add = ecs_ids(EcsPrefab)});
    ecs_set(world, goblin, Grudge, {3});
    ecs_singleton_set(world, Score, {.seed = 1});
    hero = ecs_entity(world, {.name = hero_name});
    ecs_set(world, hero, Fighter, {.health = 1000, .name = "hero"});
    safi_set_shape(world, hero, safi_cuboid(9, 1, 9));
    safi_set_body(world, hero, SAFI_BODY_FIXED);
    ECS_SYSTEM(world, Fight, SafiFixedUpdate, Fighter);
    ECS_SYSTEM(world, Summon, SafiFixedUpdate, 0);
    ecs_set_interval(world, ecs_id(Summon), 0.11f);

    safi_app_run(&app);

    const Score *score = ecs_singleton_get(world, Score);
    const Fighter *own = ecs_get(world, hero, Fighter);
    int hunters = 0;
    unsigned long long ids = 0;
    for (ecs_iter_t it = ecs_each(world, Fighter); ecs_each_next(&it);) {
        for (int i = 0; i < it.count; i++) {
            ids = ids * 31 + it.entities[i];
            hunters += ecs_field(&it, Fighter, 0)[i].target == hero && ecs_has_pair(world, it.entities[i], EcsIsA, goblin);
        }
    }
    printf("state: %d rounds, %s leads, %s has %.3f and %.3f, %d hunters, %d stunned\n", score->rounds,
           score->leader ? score->leader : "nobody", own->name, (double)own->health, (double)own->wounds[2],
           hunters, ecs_count_id(world, stunned));
    printf("exactly: %llx, ids %llx\n", (unsigned long long)safi_app_checksum(&app), ids);
#ifdef LATER
    printf("new: armour %d, wind %.1f, tag %d\n", own->armour, (double)ecs_singleton_get(world, Weather)->wind,
           ecs_is_alive(world, frozen));
#endif
    safi_app_shutdown(&app);
    return app.exit_code;
}
