#define _POSIX_C_SOURCE 200809L
#include "check.h"

#include <time.h>

static uint32_t seen_late, seen_in_step;

static void Come(ecs_iter_t *it) {
    uint32_t joined;
    safi_players(it->world, &joined, NULL);
    seen_in_step = safi_local_players(it->world);
    for (uint32_t player = 0; player < 2; player++) {
        if (joined >> player & 1) {
            SafiTransform place = safi_transform_at((float)player, 0, 0);
            ecs_set_ptr(it->world, ecs_new(it->world), SafiTransform, &place);
        }
    }
}

static void Walk(ecs_iter_t *it) {
    SafiTransform *places = ecs_field(it, SafiTransform, 0);
    for (int nth = 0; nth < it->count; nth++) {
        places[nth].position[2] += safi_player_held(it->world, (uint32_t)places[nth].position[0], "go");
    }
}

static void Look(ecs_iter_t *it) { seen_late = safi_local_players(it->world); }

static void set_up(void) {
    CHECK(safi_action_bind(world, "go", SAFI_KEY_W));
    on(SafiFixedUpdate, Come);
    on(SafiLate, Look);
    ecs_system(world, {.entity = ecs_entity(world, {.name = "Walk", .add = ecs_ids(ecs_dependson(SafiFixedUpdate))}),
                       .query.terms = {{ecs_id(SafiTransform)}},
                       .callback = Walk});
    play();
    tick(STEP);
}

static float furthest(ecs_world_t *in) {
    float most = 0;
    ecs_iter_t it = ecs_each(in, SafiTransform);
    while (ecs_each_next(&it)) {
        for (int nth = 0; nth < it.count; nth++) {
            most = fmaxf(most, (ecs_field(&it, SafiTransform, 0))[nth].position[2]);
        }
    }
    return most;
}

static SafiMatchStatus status_of(ecs_world_t *in) {
    SafiMatchStatus status = {0};
    CHECK(safi_match_status(in, &status));
    return status;
}

/* The network is the real one, so this waits for the outcome. */
#define UNTIL(condition)                                                                           \
    for (int tries = 0; !(condition) && (CHECK(tries < 6000), tries++ < 6000);) {                  \
        CHECK(safi_app_tick_dt(&host, STEP));                                                      \
        tick(STEP);                                                                                \
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);                                   \
    }

TEST(online_two_apps_play_over_loopback) {
    SafiAppDesc desc = {.headless = true, .data_folder = "online-data", .version = "1"};
    restart(desc);
    set_up();
    SafiApp host = app;
    app = (SafiApp){0};
    restart(desc);
    set_up();

    CHECK(safi_match_host(host.world, "0", &(SafiMatchOptions){.name = "Ada"}));
    UNTIL(status_of(host.world).invite);
    CHECK(safi_match_join(world, status_of(host.world).invite, &(SafiMatchOptions){.name = "Bo"}));
    /* The roster can arrive before the seat, and until then the client watches every player. */
    UNTIL(safi_player_name(world, 1) && seen_late != 0xffff);
    CHECK(strcmp(safi_player_name(world, 0), "Ada") == 0 && status_of(world).state == SAFI_MATCH_JOINED);
    CHECK(seen_late == 2 && seen_in_step == 0xffff && safi_local_players(host.world) == 1);

    CHECK(safi_app_press(&app, SAFI_KEY_W) && safi_match_say(world, "hello"));
    SafiChatLine line;
    UNTIL(furthest(host.world) > 30 && safi_match_chat(host.world, &line, 1));
    CHECK(strcmp(line.name, "Bo") == 0 && strcmp(line.text, "hello") == 0);
    CHECK(status_of(world).desyncs == 0 && status_of(world).rollbacks > 0);

    CHECK(safi_match_leave(host.world));
    UNTIL(status_of(world).ended);
    CHECK(strstr(status_of(world).ended, "host has ended") && status_of(world).recording);
    CHECK(furthest(world) == 0);
    safi_app_shutdown(&host);
}
