/* Online play. A game that passes argc and argv to SafiAppDesc needs none of these calls, since
 * --host and --join do it all. It must be one that can be saved: see safi/core/saves.h.
 *
 * Systems in SafiLate run once for each picture, on this machine alone. All others run in the steps
 * of the match, on every machine and often more than once. */
#ifndef SAFI_CORE_ONLINE_H
#define SAFI_CORE_ONLINE_H

#include <safi/core/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All zero, or NULL, is one player without a name. */
typedef struct SafiMatchOptions {
    const char *name;     /* what the others call this machine */
    uint32_t seats;       /* how many play here from the start, if more than one */
    uint32_t input_delay; /* in steps, up to 30 */
    bool spectate;        /* nobody plays here: a spectator or a dedicated host */
} SafiMatchOptions;

/* These four only ask, and the next tick does it. During a match, call them between ticks or in
 * SafiLate, since what a step asks is ignored. */

/* `address` is a port on loopback, an address with a port, or what `safi relay` has printed. */
bool safi_match_host(ecs_world_t *world, const char *address, const SafiMatchOptions *options);

/* When the match ends, this machine's game goes on where it was. */
bool safi_match_join(ecs_world_t *world, const char *invite, const SafiMatchOptions *options);

/* On the host, this ends the match for all. */
bool safi_match_leave(ecs_world_t *world);

/* Sends a line of chat. */
bool safi_match_say(ecs_world_t *world, const char *text);

typedef enum SafiMatchState {
    SAFI_MATCH_OFFLINE,
    SAFI_MATCH_CONNECTING,
    SAFI_MATCH_HOSTING,
    SAFI_MATCH_JOINED,
    SAFI_MATCH_RECONNECTING
} SafiMatchState;

typedef struct SafiMatchStatus {
    SafiMatchState state;
    const char *invite;    /* what others join with, or NULL */
    const char *ended;     /* why the last match ended or did not begin, or NULL */
    const char *recording; /* its file, or NULL */
    float round_trip;      /* in seconds; on a host, the worst of its clients */
    float loss;            /* from 0 to 1, likewise */
    uint32_t step;         /* the one that is shown, counted from the match's start */
    uint32_t rollback_depth; /* how many steps the latest rollback ran again */
    uint64_t rollbacks;
    size_t desyncs; /* the log has the reports */
} SafiMatchStatus;

/* How the match is going on this machine. Gameplay must not act on it. The texts are valid until the
 * next call of this function on this thread. */
bool safi_match_status(const ecs_world_t *world, SafiMatchStatus *status);

/* A bit for each player who sits at this machine, for a camera in SafiLate. Offline, for a spectator
 * and in a step, all are set. */
uint32_t safi_local_players(const ecs_world_t *world);

/* These two are the same on every machine, so gameplay may use them. Their texts are valid until the
 * next call of the same function on this thread. */

/* NULL unless the player is in a match. */
const char *safi_player_name(const ecs_world_t *world, uint32_t player);

typedef struct SafiChatLine {
    const char *name;
    const char *text;
} SafiChatLine;

/* The last 50 lines, newest first. Stores at most `capacity`, and returns how many there are. */
size_t safi_match_chat(const ecs_world_t *world, SafiChatLine *lines, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
