/* Draws one thing in each quarter of the picture, in the last of two frames or in the first. */
#include <safi/safi.h>

static ecs_entity_t camera, unused;
static SafiMesh *triangle;

static void Aim(ecs_iter_t *it) {
    SafiTransform pose = safi_transform_at(0, 0, 4);
    safi_draw_at(it->world, camera, &pose);
}

static void Draw(ecs_iter_t *it) {
    SafiTransform top_right = safi_transform_at(2, 2, 0), bottom_left = safi_transform_at(-2, -2, 0);
    if (ecs_singleton_get(it->world, SafiTime)->frame_count == 1) {
        safi_draw_rect(it->world, 32, 32, 32, 32, safi_rgb(1, 0, 0));
        return;
    }
    safi_draw_at_point(it->world, (float[]){0, 0, 0});
    safi_draw_rect(it->world, -32, -32, 32, 32, safi_rgb(1, 0, 0));
    safi_draw_in_view(it->world, unused);
    safi_draw_rect(it->world, 32, 32, 32, 32, safi_rgb(1, 0, 0));
    safi_draw_in_view(it->world, 0);
    safi_draw_shape(it->world, safi_sphere(1), &top_right, safi_rgb(0, 1, 0));
    safi_draw_mesh(it->world, triangle, &bottom_left, safi_rgb(0, 0, 1));
}

int main(void) {
    char *arguments[] = {"picture", "--headless", "--frames=2", "--size=64x64", "--screenshot=picture.png"};
    SafiApp app;
    if (!safi_app_init(&app, &(SafiAppDesc){.argc = 5, .argv = arguments})) {
        return 1;
    }
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    triangle = safi_mesh_create(
        &(SafiMeshDesc){.positions = corners, .vertex_count = 3, .indices = indices, .index_count = 3});
    camera = ecs_new(app.world);
    safi_set_camera(app.world, camera, 90);
    unused = ecs_new(app.world);
    safi_set_json(app.world, unused, "Camera", NULL, "{\"active\": false}");
    ECS_SYSTEM(app.world, Aim, SafiLate, 0);
    ECS_SYSTEM(app.world, Draw, EcsOnStore, 0);
    safi_app_run(&app);
    safi_app_shutdown(&app);
    safi_mesh_free(triangle);
    return app.exit_code;
}
