/* What every Safi header needs, and the rules that all functions share.
 *
 * Errors. A function that fails returns false, zero or NULL, changes nothing, and leaves a message
 * for safi_last_error(). A null argument is such an error, unless its comment gives it a meaning.
 * A result that you have no use for may be NULL.
 *
 * Worlds. Wherever a world is asked for, a system may pass it->world. Like flecs's own commands, a
 * change to an entity made inside a system or an observer is deferred: it is applied in order once
 * flecs has applied that system's commands, and if it fails then, that is logged.
 *
 * Threads. Use an app and its world from the thread that made them, and call no safi_ function from
 * a multi_threaded system. Text is UTF-8, and is copied.
 *
 * Lengths are in metres; +Y is up and -Z is forward. */
#ifndef SAFI_CORE_BASE_H
#define SAFI_CORE_BASE_H

#include <flecs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why the last call that failed on this thread did so; "" if none has. The text is valid until the
 * next failure. A call that works leaves it alone. */
const char *safi_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
