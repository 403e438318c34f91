#include "check.h"

static void lay_ground(void) {
    CHECK(safi_set_collider(world, spawn_at(0, -0.5f, 0), safi_cuboid(20, 1, 20), false));
    play();
}

static void MarkEvents(ecs_iter_t *it) {
    SafiAnimationEvent events[4];
    for (size_t nth = 0, count = safi_animation_events(it->world, events, 4); nth < count; nth++) {
        strcat(trail, events[nth].name);
    }
}

TEST(characters_an_animator_changes_state_and_sends_events) {
    const char *graph =
        "{\"version\": 1, \"events\": [{\"name\": \"hello\", \"clip\": \"Wave\", \"at\": [0.1]}],"
        " \"layers\": [{\"name\": \"all\", \"states\": [{\"name\": \"still\"},"
        " {\"name\": \"wave\", \"motion\": {\"Clip\": \"Wave\"}, \"speed\": \"pace\"}],"
        " \"transitions\": [{\"to\": \"wave\", \"when\": [{\"Trigger\": \"greet\"}]}]}]}";
    REFUSED(safi_add_animation_graph(world, "bad", "{\"version\": 9}"), "version 9");
    CHECK(safi_add_animation_graph(world, "robot", graph));
    ecs_entity_t robot = spawn_at(0, 0, 0);
    CHECK(safi_set_model(world, robot, NULL) && safi_set_animator(world, robot, "safi:robot"));
    on(SafiFixedUpdate, MarkEvents);
    play();
    ticks(3, STEP);
    CHECK(safi_animator_is_in(world, robot, "all", "still"));
    CHECK(safi_animator_set(world, robot, "pace", 1) && safi_animator_trigger(world, robot, "greet"));
    ticks(20, STEP);
    RAN("hello");
    CHECK(safi_animator_play(world, robot, "still", 0));
    tick(STEP);
    CHECK(safi_animator_is_in(world, robot, "all", "still"));
    float matrix[16];
    REFUSED(safi_node_matrix(world, robot, "tail", matrix), "tail");
    CHECK(safi_node_matrix(world, robot, "Head", matrix) && matrix[13] > 1);
}

TEST(characters_an_agent_walks_round_a_wall) {
    lay_ground();
    CHECK(safi_set_collider(world, spawn_at(0, 1, 0), safi_cuboid(1, 2, 6), false));
    float from[3] = {-4, 0, 0}, to[3] = {4, 0, 0}, nowhere[3] = {40, 0, 0};
    SafiWaypoint corners[8];
    CHECK(safi_find_path(world, from, to, corners, 8) >= 4 && fabsf(corners[1].position[2]) > 3);
    REFUSED(safi_find_path(world, from, nowhere, NULL, 0), "near the goal");
    ecs_entity_t agent = spawn_at(-4, 0.9f, 0);
    CHECK(safi_set_json(world, agent, "Character", NULL, "{}") && safi_agent_go_to(world, agent, to, 6));
    ticks(150, STEP);
    CHECK(safi_agent_status(world, agent) == SAFI_NAV_ARRIVED);
    CHECK(safi_agent_follow(world, agent, spawn_at(-6, 0, 0), 6));
    ticks(2, STEP);
    CHECK(safi_agent_status(world, agent) == SAFI_NAV_MOVING && safi_agent_stop(world, agent));
    tick(STEP);
    CHECK(safi_agent_status(world, agent) == SAFI_NAV_IDLE);
}

static void MarkPlayers(ecs_iter_t *it) {
    uint32_t joined, left, present = safi_players(it->world, &joined, &left);
    sprintf(trail + strlen(trail), "%u%u%u%d%d ", present, joined, left,
            safi_player_pressed(it->world, 0, "jump"), safi_player_pressed(it->world, 1, "jump"));
}

TEST(characters_players_are_told_apart) {
    CHECK(safi_action_bind(world, "jump", SAFI_KEY_SPACE) && safi_player_rebind(world, 1, "jump", SAFI_GAMEPAD_EAST));
    on(SafiFixedUpdate, MarkPlayers);
    play();
    CHECK(safi_app_player_connect(&app, 1, true) && safi_app_player_button(&app, 1, SAFI_GAMEPAD_EAST, true));
    ticks(2, STEP);
    CHECK(safi_seats(world) == 3);
    CHECK(safi_app_player_connect(&app, 1, false));
    tap(SAFI_KEY_SPACE);
    tick(STEP);
    RAN("22001 20000 00210 ");
    CHECK(safi_player_rumble(world, 1, 1, 0.2f));
    REFUSED(safi_player_rumble(world, 16, 1, 0.2f), "no player 16");
}

TEST(characters_a_car_drives_on_a_height_field) {
    float heights[6] = {0}, velocity[3];
    CHECK(safi_set_height_field(world, spawn_at(0, 0, 0), 50, 50, heights, 2, 3));
    ecs_entity_t car = spawn_at(0, 1, 0);
    CHECK(safi_set_shape(world, car, safi_cuboid(1.6f, 0.5f, 3)) && safi_set_body(world, car, SAFI_BODY_DYNAMIC));
    for (int nth = 0; nth < 4; nth++) {
        float mount[3] = {nth % 2 ? 0.8f : -0.8f, -0.1f, nth < 2 ? -1.0f : 1.0f};
        ecs_entity_t wheel = spawn_at(0, 0, 0);
        ecs_add_pair(world, wheel, EcsChildOf, car);
        CHECK(safi_set_wheel(world, wheel, mount, 0.4f, nth < 2));
    }
    CHECK(safi_vehicle_drive(world, car, 1, 0, 0));
    play();
    ticks(90, STEP);
    CHECK(safi_body_velocity(world, car, velocity, NULL) && velocity[2] < -5);

    CHECK(safi_set_json(world, 0, "safi.PhysicsLayers", NULL, "{\"names\": [\"default\", \"car\"]}"));
    CHECK(safi_physics_layer(world, "car") == 2);
    REFUSED(safi_physics_layer(world, "boat"), "boat");
}
