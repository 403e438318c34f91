#include "check.h"

static ecs_entity_t ground, ball;

static void drop_a_ball(void) {
    ground = spawn_at(0, -0.5f, 0), ball = spawn_at(0, 1, 0);
    CHECK(safi_set_collider(world, ground, safi_cuboid(20, 1, 20), false));
    CHECK(safi_set_shape(world, ball, safi_sphere(0.5f)) && safi_set_body(world, ball, SAFI_BODY_DYNAMIC));
    play();
}

static void MarkPresses(ecs_iter_t *it) {
    float motion[2];
    safi_input_mouse_motion(it->world, motion);
    sprintf(trail + strlen(trail), "%u%d%.0f ", safi_input_presses(it->world, SAFI_KEY_SPACE),
            safi_action_pressed(it->world, "jump"), motion[0]);
}

TEST(game_input_reaches_exactly_one_step) {
    CHECK(safi_action_bind(world, "jump", SAFI_KEY_SPACE));
    on(SafiFixedUpdate, MarkPresses);
    play();
    for (int frame = 0; frame < 2; frame++) {
        tap(SAFI_KEY_SPACE);
        CHECK(safi_app_move_mouse(&app, 3, 0));
        tick(STEP / 4);
    }
    tick(3 * STEP);
    RAN("216 000 000 ");
}

static void MarkMove(ecs_iter_t *it) {
    float move[2];
    safi_action_vector(it->world, "move", move);
    sprintf(trail + strlen(trail), "%.0f,%.0f ", move[0], move[1]);
}

TEST(game_actions_join_keys_and_sticks) {
    CHECK(safi_action_bind_cross(world, "move", SAFI_KEY_W, SAFI_KEY_A, SAFI_KEY_S, SAFI_KEY_D));
    CHECK(safi_action_bind_stick(world, "move", SAFI_AXIS_LEFT_STICK_X, SAFI_AXIS_LEFT_STICK_Y));
    on(EcsOnUpdate, MarkMove);
    safi_app_press(&app, SAFI_KEY_W);
    tick(STEP);
    safi_app_release(&app, SAFI_KEY_W);
    safi_app_move_axis(&app, SAFI_AXIS_LEFT_STICK_X, 1);
    tick(STEP);
    CHECK(safi_action_unbind(world, "move"));
    tick(STEP);
    RAN("0,1 1,0 0,0 ");
}

static void MarkLanding(ecs_iter_t *it) {
    SafiContact contacts[4];
    size_t count = safi_contacts(it->world, contacts, 4);
    for (size_t nth = 0; nth < count; nth++) {
        SafiHit hit;
        CHECK(contacts[nth].a + contacts[nth].b == ground + ball);
        CHECK(safi_cast_ray(it->world, (float[]){0, 9, 0}, (float[]){0, -1, 0}, 99, NULL, &hit) && hit.entity == ball);
        strcat(trail, contacts[nth].began ? "+" : "-");
    }
}

TEST(game_bodies_collide_and_report_it_once_a_pipeline) {
    drop_a_ball();
    on(SafiFixedUpdate, MarkLanding);
    on(SafiGamePhase, MarkLanding);
    ticks(20, 3 * STEP);
    RAN("++");
    CHECK(fabsf(height_of(ball) - 0.5f) < 0.02f);
    CHECK(safi_set_json(world, ball, "Body", "/mass", "2"));
    CHECK(safi_body_apply_impulse(world, ball, (float[]){0, 10, 0}, NULL));
    tick(STEP);
    float velocity[3];
    CHECK(safi_body_velocity(world, ball, velocity, NULL) && fabsf(velocity[1] - 5) < 0.3f);
}

TEST(game_a_preloaded_scene_needs_its_file_no_more) {
    FILE *file = fopen("wall.scene.json", "w");
    fputs("{\"version\": 1, \"entities\": [{\"id\": \"wall\", \"components\": {\"Transform\": {},"
          "\"Shape\": {\"Sphere\": {\"radius\": 1}}, \"Body\": {\"kind\": \"Fixed\"}}}]}", file);
    fclose(file);
    restart((SafiAppDesc){.assets = "."});
    CHECK(safi_preload_scene(world, "wall.scene.json"));
    play();
    tick(STEP);
    remove("wall.scene.json");
    CHECK(safi_set_json(world, spawn_at(0, 0, 0), "Prefab", NULL, "{\"path\": \"wall.scene.json\"}"));
    ticks(2, STEP);
    SafiHit hit;
    CHECK(safi_cast_ray(world, (float[]){0, 9, 0}, (float[]){0, -1, 0}, 99, NULL, &hit));
}

static void MarkHeight(ecs_iter_t *it) {
    strcat(trail, ecs_get(it->world, ball, SafiTransform)->position[1] < 1 ? "fell " : "still ");
}

TEST(game_systems_order_against_rust_systems) {
    drop_a_ball();
    CHECK(safi_system_after_name(world, on(SafiFixedUpdate, MarkHeight), "physics"));
    on(SafiFixedUpdate, MarkHeight);
    tick(STEP);
    RAN("still fell ");
}

TEST(game_queries_find_colliders_in_edit) {
    drop_a_ball();
    SafiHit hit;
    SafiTransform above = safi_transform_at(0, 5, 0), inside = safi_transform_at(0, 0.3f, 0);
    const float down[3] = {0, -1, 0};
    CHECK(safi_cast_ray(world, above.position, down, 10, &(SafiFilter){.except = ball}, &hit));
    CHECK(hit.entity == ground && NEAR(hit.distance, 5) && NEAR(hit.normal[1], 1));
    CHECK(safi_cast_shape(world, safi_sphere(0.5f), &above, down, 10, NULL, &hit) && fabsf(hit.distance - 3) < 0.01f);
    ecs_entity_t found[1];
    CHECK(safi_overlaps(world, safi_sphere(0.5f), &inside, NULL, found, 1) == 2);
    ecs_get_mut(world, ball, SafiTransform)->position[0] = 5;
    CHECK(safi_overlaps(world, safi_sphere(0.5f), &inside, NULL, found, 1) == 1 && found[0] == ground);
}

TEST(game_characters_walk_and_joints_hold) {
    drop_a_ball();
    ecs_entity_t hook = spawn_at(0, 3, 0), hero = spawn_at(3, 1, 0);
    CHECK(safi_set_body(world, hook, SAFI_BODY_FIXED) && safi_set_character(world, hero));
    CHECK(safi_set_joint(world, ball, &(SafiJointDesc){.kind = SAFI_JOINT_ROPE, .target = hook, .length = 2}));
    for (int step = 0; step < 30; step++) {
        CHECK(safi_character_walk(world, hero, (float[]){2, 0, 0}));
        tick(STEP);
    }
    CHECK(fabsf(height_of(ball) - 1) < 0.05f && safi_character_is_grounded(world, hero));
    CHECK(fabsf(ecs_get(world, hero, SafiTransform)->position[0] - 4) < 0.1f);
    char json[32], expected[32];
    sprintf(expected, "\"%llu\"", (unsigned long long)hook);
    CHECK(safi_get_json(world, ball, "Joint", "/target", json, sizeof json) && strcmp(json, expected) == 0);
}

TEST(game_components_go_by_name_as_json) {
    char json[8];
    ecs_entity_t lamp = ecs_entity(world, {.name = "Lamp"});
    CHECK(safi_set_point_light(world, lamp, safi_rgb(1, 1, 1), 12.5f) && ecs_has(world, lamp, SafiTransform));
    CHECK(safi_get_json(world, lamp, "PointLight", "/intensity", json, sizeof json) == 4 && strcmp(json, "12.5") == 0);
    CHECK(safi_get_json(world, lamp, "PointLight", NULL, json, sizeof json) > 20 && strlen(json) == 7);
    CHECK(safi_find(world, "Lamp") == lamp);
    CHECK(safi_set_json(world, lamp, "safi.Shadows", NULL, "{\"cast\": false}"));
    CHECK(safi_set_json(world, 0, "safi.Graphics", NULL, "{\"quality\": \"High\"}"));
    CHECK(safi_get_json(world, 0, "safi.Graphics", "/quality", json, sizeof json) && strcmp(json, "\"High\"") == 0);
    REFUSED(safi_set_json(world, lamp, "PointLight", "/nope", "1"), "/nope");
    REFUSED(safi_set_json(world, lamp, "PointLight", "/range", "\"far\""), "PointLight");
    REFUSED(safi_set_json(world, lamp, "PointLight", NULL, "{\"rnage\": 3}"), "/rnage");
    REFUSED(safi_set_json(world, lamp, "Lantern", NULL, "{}"), "Lantern");
    CHECK(safi_remove(world, lamp, "PointLight"));
    REFUSED(safi_get_json(world, lamp, "PointLight", NULL, json, sizeof json), "PointLight");
    CHECK(safi_set_bus_volume(world, NULL, 0.5f));
    CHECK(safi_get_json(world, 0, "Mixer", "/master/volume", json, sizeof json) && strcmp(json, "0.5") == 0);
    CHECK(safi_set_sound(world, lamp, &(SafiSoundDesc){.path = "hum.wav", .looping = true}));
    CHECK(safi_get_json(world, lamp, "Sound", "/looping", json, sizeof json) && strcmp(json, "true") == 0);
}

static void MoveRight(ecs_iter_t *it) { ecs_field(it, SafiTransform, 0)->position[0] += 1; }

static void MarkDrawn(ecs_iter_t *it) {
    SafiTransform drawn;
    CHECK(safi_drawn_transform(it->world, ball, &drawn));
    sprintf(trail + strlen(trail), "%.2f ", drawn.position[0]);
}

static void Teleport(ecs_iter_t *it) { CHECK(safi_teleport(it->world, ball, (float[]){100, 0, 0})); }

TEST(game_moves_made_in_steps_are_drawn_between_them) {
    restart((SafiAppDesc){.fixed_dt = 0.1f});
    ball = spawn_at(0, 0, 0);
    ECS_SYSTEM(world, MoveRight, SafiFixedUpdate, SafiTransform);
    on(SafiLate, MarkDrawn);
    play();
    tick(0.325);
    CHECK(ecs_get(world, ball, SafiTransform)->position[0] == 3);
    on(SafiFixedUpdate, Teleport);
    tick(0.1);
    RAN("2.25 100.00 ");
}

static void Bang(ecs_iter_t *it) {
    CHECK(safi_play_sound(it->world, &(SafiSoundDesc){.path = "bang.wav"}, (float[]){1, 2, 3}));
}

TEST(game_sounds_start_from_a_system) {
    char json[2048];
    on(SafiGamePhase, Bang);
    play();
    tick(STEP);
    CHECK(safi_get_json(world, 0, "OneShots", NULL, json, sizeof json) && strstr(json, "bang.wav"));
}

TEST(game_meshes_are_checked_and_collide) {
    const float corners[] = {-5, 0, 5, 5, 0, 5, 0, 0, -5};
    uint32_t indices[] = {0, 1, 3};
    SafiMeshDesc desc = {.positions = corners, .vertex_count = 3, .indices = indices, .index_count = 3};
    REFUSED(safi_mesh_create(&desc), "indices[2]");
    indices[2] = 2;
    SafiMesh *mesh = safi_mesh_create(&desc);
    ground = ecs_new(world);
    CHECK(safi_set_mesh(world, ground, mesh) && safi_set_json(world, ground, "Collider", NULL, "{\"shape\": \"Mesh\"}"));
    safi_mesh_free(mesh);
    tick(STEP);
    CHECK(safi_cast_ray(world, (float[]){0, 1, 0}, (float[]){0, -1, 0}, 2, NULL, NULL));
}
