/* Sounds. They pause with the game, and are silent while seeking. */
#ifndef SAFI_AUDIO_AUDIO_H
#define SAFI_AUDIO_AUDIO_H

#include <safi/core/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SafiSoundDesc {
    const char *path; /* a WAV, MP3, FLAC or Ogg Vorbis file */
    const char *bus;  /* NULL: the default one */
    float volume;     /* 0 means 1 */
    float speed;      /* 0 means 1; it changes the pitch too */
    bool looping;
    bool spatial; /* heard from where its entity is */
} SafiSoundDesc;

/* Plays a sound once, from a point in the world or with NULL from nowhere. */
bool safi_play_sound(ecs_world_t *world, const SafiSoundDesc *desc, const float position[3]);

/* Plays a sound on an entity, until it ends, the entity is deleted, or "Sound" is removed. */
bool safi_set_sound(ecs_world_t *world, ecs_entity_t entity, const SafiSoundDesc *desc);

/* Takes an entity's sound to another volume. */
bool safi_fade_sound(ecs_world_t *world, ecs_entity_t entity, float volume, float seconds);

/* Hears from this entity instead of from the camera. */
bool safi_set_listener(ecs_world_t *world, ecs_entity_t entity);

/* Sets the volume of a bus, or with NULL of everything. */
bool safi_set_bus_volume(ecs_world_t *world, const char *bus, float volume);

#ifdef __cplusplus
}
#endif

#endif
