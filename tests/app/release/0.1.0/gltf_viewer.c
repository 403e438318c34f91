/* A glTF viewer with a falling cube.
 *
 *     cc gltf_viewer.c $(pkg-config --cflags --libs safi) -o gltf_viewer
 *     ./gltf_viewer [FILE.glb] [--no-editor] [run options]
 *
 * F1 drops the cube and freezes it again, F8 puts it back, and Space kicks it. The arrow keys turn
 * the model in any mode. */
#include <math.h>
#include <safi/safi.h>
#include <stdio.h>
#include <string.h>

typedef struct Turntable {
    float angle;
} Turntable;

static void Turn(ecs_iter_t *it) {
    SafiTransform *transform = ecs_field(it, SafiTransform, 0);
    Turntable *turntable = ecs_field(it, Turntable, 1);
    float turn = 2 * safi_action_value(it->world, "turn") * it->delta_time;
    for (int i = 0; i < it->count && turn != 0; i++) {
        turntable[i].angle += turn;
        transform[i].rotation[1] = sinf(turntable[i].angle / 2);
        transform[i].rotation[3] = cosf(turntable[i].angle / 2);
    }
}

static void Kick(ecs_iter_t *it) {
    const float up[3] = {0, 6, 0}, spin[3] = {2, 0, 3};
    for (int i = 0; i < it->count; i++) {
        if (safi_input_pressed(it->world, SAFI_KEY_SPACE)) {
            safi_body_set_velocity(it->world, it->entities[i], up, spin);
        }
    }
}

static void DrawStatus(ecs_iter_t *it) {
    const SafiTime *time = ecs_singleton_get(it->world, SafiTime);
    bool playing = safi_editor_get_mode(it->world) == SAFI_EDITOR_MODE_PLAY;
    char text[64];
    snprintf(text, sizeof text, "%.2f s   %s", time->fixed_elapsed,
             playing ? "Space kicks the cube" : "F1 drops the cube");
    safi_draw_rect(it->world, 12, 12, 260, 36, (SafiColor){0, 0, 0, 0.55f});
    safi_draw_text(it->world, 24, 20, 18, safi_rgb(1, 1, 1), text);
}

static ecs_entity_t spawn(ecs_world_t *world, const char *name, SafiTransform transform) {
    ecs_entity_t entity = ecs_entity(world, {.name = name});
    ecs_set_ptr(world, entity, SafiTransform, &transform);
    return entity;
}

/* Stands the model on the turntable, two metres across whatever its own size. */
static bool add_model(ecs_world_t *world, ecs_entity_t turntable, const char *path) {
    float min[3], max[3];
    if (!safi_load_model(world, path, min, max)) {
        return false;
    }
    float longest = fmaxf(max[0] - min[0], fmaxf(max[1] - min[1], max[2] - min[2]));
    float scale = longest > 0 ? 2 / longest : 1;
    SafiTransform place = safi_transform_at(-scale * (min[0] + max[0]) / 2, -scale * min[1],
                                            -scale * (min[2] + max[2]) / 2);
    place.scale[0] = place.scale[1] = place.scale[2] = scale;

    ecs_entity_t model = spawn(world, "Model", place);
    ecs_add_pair(world, model, EcsChildOf, turntable);
    return safi_set_model(world, model, path) && safi_play_animation(world, model, NULL, 0);
}

static bool build_scene(ecs_world_t *world, const char *path) {
    ECS_COMPONENT(world, Turntable);
    ECS_TAG(world, Kickable);

    SafiTransform eye = safi_transform_at(3, 3, 7);
    safi_transform_look_at(&eye, (float[]){0.7f, 1.7f, 0});
    safi_set_camera(world, spawn(world, "Camera", eye), 45);

    SafiTransform sun = safi_transform_at(-3, 6, 4);
    safi_transform_look_at(&sun, (float[]){0, 0, 0});
    safi_set_directional_light(world, spawn(world, "Sun", sun), safi_rgb(1, 0.96f, 0.9f), 3);

    ecs_entity_t ground = spawn(world, "Ground", safi_transform_at(0, -0.1f, 0));
    safi_set_shape(world, ground, safi_cuboid(10, 0.2f, 10));
    safi_set_color(world, ground, safi_rgb(0.42f, 0.45f, 0.5f));
    safi_set_body(world, ground, SAFI_BODY_FIXED);

    ecs_entity_t cube = spawn(world, "Falling Cube", safi_transform_at(2, 4, 0));
    safi_set_shape(world, cube, safi_cuboid(0.6f, 0.6f, 0.6f));
    safi_set_color(world, cube, safi_rgb(0.95f, 0.5f, 0.15f));
    safi_set_body(world, cube, SAFI_BODY_DYNAMIC);
    ecs_add(world, cube, Kickable);

    ecs_entity_t turntable = spawn(world, "Stand", safi_transform_at(0, 0, 0));
    ecs_set(world, turntable, Turntable, {0});
    safi_action_bind_pair(world, "turn", SAFI_KEY_ARROW_LEFT, SAFI_KEY_ARROW_RIGHT);

    ECS_SYSTEM(world, Turn, EcsOnUpdate, SafiTransform, Turntable);
    ECS_SYSTEM(world, Kick, SafiFixedUpdate, Kickable);
    ECS_SYSTEM(world, DrawStatus, EcsOnStore, 0);
    return add_model(world, turntable, path);
}

int main(int argc, char **argv) {
    /* Take our own arguments off the front, and leave the run options to Safi. */
    SafiAppDesc desc = {.title = "glTF viewer", .assets = "."};
    const char *path = NULL;
    for (; argc > 1; argc--, argv++) {
        if (strcmp(argv[1], "--no-editor") == 0) {
            desc.no_editor = true;
        } else if (argv[1][0] != '-' && !path) {
            path = argv[1];
        } else {
            break;
        }
        argv[1] = argv[0];
    }
    desc.argc = argc;
    desc.argv = argv;

    SafiApp app;
    if (!safi_app_init(&app, &desc)) {
        fprintf(stderr, "%s\n", safi_last_error());
        return app.exit_code;
    }
    if (build_scene(app.world, path)) {
        safi_app_run(&app);
    } else {
        fprintf(stderr, "%s\n", safi_last_error());
        app.exit_code = 1;
    }
    safi_app_shutdown(&app);
    return app.exit_code;
}
