/* What entities look like. Each setter adds a SafiTransform if there is none. */
#ifndef SAFI_RENDER_LOOKS_H
#define SAFI_RENDER_LOOKS_H

#include <safi/ecs/components.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sRGB, each part from 0 to 1. */
typedef struct SafiColor {
    float r, g, b, a;
} SafiColor;

/* An opaque colour. */
static inline SafiColor safi_rgb(float r, float g, float b) {
    SafiColor color = {r, g, b, 1};
    return color;
}

typedef enum SafiShapeKind {
    SAFI_SHAPE_CUBOID,   /* size: width, height, depth */
    SAFI_SHAPE_SPHERE,   /* radius */
    SAFI_SHAPE_CAPSULE,  /* radius, length of the straight part */
    SAFI_SHAPE_CYLINDER, /* radius, height */
    SAFI_SHAPE_CONE      /* radius, height */
} SafiShapeKind;

/* A solid round its origin, with +Y as its axis. */
typedef struct SafiShape {
    SafiShapeKind kind;
    float size[3];
} SafiShape;

/* A box. */
static inline SafiShape safi_cuboid(float width, float height, float depth) {
    SafiShape shape = {SAFI_SHAPE_CUBOID, {width, height, depth}};
    return shape;
}

/* A ball. */
static inline SafiShape safi_sphere(float radius) {
    SafiShape shape = {SAFI_SHAPE_SPHERE, {radius, 0, 0}};
    return shape;
}

/* Draws the entity as a shape, which a body also collides as. */
bool safi_set_shape(ecs_world_t *world, ecs_entity_t entity, SafiShape shape);

/* Colours its shape, or tints its model. */
bool safi_set_color(ecs_world_t *world, ecs_entity_t entity, SafiColor color);

/* Draws it as a .gltf or .glb file, or with NULL as the built-in demo model. A file that cannot be
 * loaded is logged; to hear of that yourself, call safi_load_model() first. */
bool safi_set_model(ecs_world_t *world, ecs_entity_t entity, const char *path);

/* Loads a model now, and gives the corners of the box round it. */
bool safi_load_model(ecs_world_t *world, const char *path, float min[3], float max[3]);

typedef struct SafiMesh SafiMesh;

typedef struct SafiMeshDesc {
    const float *positions; /* x, y and z of each vertex */
    const float *normals;   /* the same; NULL gives flat faces */
    uint32_t vertex_count;
    const uint32_t *indices; /* three for each triangle, anticlockwise seen from outside */
    uint32_t index_count;
} SafiMeshDesc;

/* Copies triangles into a mesh, which any world can use. */
SafiMesh *safi_mesh_create(const SafiMeshDesc *desc);

/* Lets go of a mesh; entities that have it keep it. NULL is allowed. */
void safi_mesh_free(SafiMesh *mesh);

/* Draws the entity as a mesh. */
bool safi_set_mesh(ecs_world_t *world, ecs_entity_t entity, const SafiMesh *mesh);

/* Loops a clip of its model, NULL for the first, fading from the one that was playing. */
bool safi_play_animation(ecs_world_t *world, ecs_entity_t entity, const char *clip,
                         float fade_seconds);

/* Makes it the game's camera, with this vertical field of view. */
bool safi_set_camera(ecs_world_t *world, ecs_entity_t entity, float fov_degrees);

/* Makes it the sun, shining along its -Z with shadows. About 3 lux lights white as white. */
bool safi_set_directional_light(ecs_world_t *world, ecs_entity_t entity, SafiColor color, float lux);

/* Makes it a lamp. About 10 candela light a room. */
bool safi_set_point_light(ecs_world_t *world, ecs_entity_t entity, SafiColor color, float candela);

/* Makes it a lamp that shines a cone along its -Z. */
bool safi_set_spot_light(ecs_world_t *world, ecs_entity_t entity, SafiColor color, float candela);

#ifdef __cplusplus
}
#endif

#endif
