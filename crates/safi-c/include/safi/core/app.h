/* An app: a world, its window and its loop. */
#ifndef SAFI_CORE_APP_H
#define SAFI_CORE_APP_H

#include <safi/core/base.h>
#include <safi/ecs/ecs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All zero means the defaults. */
typedef struct SafiAppDesc {
    const char *title;   /* "Safi" */
    int width, height;   /* in points: 1280 by 720 */
    float fixed_dt;      /* seconds in a fixed step: 1/60 */
    int fixed_max_steps; /* the most steps in one frame: 4 */
    bool headless;       /* no window and no sound */
    bool no_editor;      /* only the game: it starts in Play, and F1, F7, F8 and F10 are its own */
    const char *assets;  /* the folder that asset paths count from: "assets" if there is one, or "." */
    int argc;            /* main's arguments, to take the run options: --help lists them */
    char **argv;
    size_t history_bytes; /* memory for rewinding: 256 MiB in the editor's window, or else none */
    const char *game_id;  /* names the data folder and marks saves: the title, or else the program */
    const char *data_folder;    /* where saves and settings are, in place of the platform's folder */
    const char *bug_report_key; /* such as "F12": keeps the last minute, and writes it on this key */
    const char *scene; /* a file in the assets to start from. The first tick opens it, in place of the
                        * entities made so far; startup systems add to it. Recordings hold it. */
    const char *version; /* the game's own; only builds with the same one can play a match together */
} SafiAppDesc;

/* Yours to keep anywhere, the stack included. */
typedef struct SafiApp {
    ecs_world_t *world;  /* NULL before init and after shutdown */
    int fixed_max_steps; /* may be changed between ticks */
    int exit_code;       /* for main to return: 0, 1 after a failure, 2 for a wrong command line */
    uint64_t handle;     /* private */
} SafiApp;

/* Makes the world, in Edit, and opens the window. `desc` may be NULL. When it returns false, print
 * safi_last_error() and return app->exit_code; that also serves --help. Until shutdown, SIGINT, SIGTERM
 * and SIGHUP end the run and not the process; after it they end the process, even one that ignored
 * the first two before. */
bool safi_app_init(SafiApp *app, const SafiAppDesc *desc);

/* Runs one frame, as long as the wall clock says, or as --fps or --headless do. Returns false when
 * the run is over, when a system has failed, or when it is called from inside a system. */
bool safi_app_tick(SafiApp *app);

/* The same with a given length, which may be zero. A negative, infinite or NaN one runs nothing and
 * returns false; the app can go on. */
bool safi_app_tick_dt(SafiApp *app, double seconds);

/* Ticks until that returns false. An error is also printed. */
void safi_app_run(SafiApp *app);

/* Writes the files that the run options name, and frees everything. It does nothing to an app that
 * is not initialised, or from inside a system. */
void safi_app_shutdown(SafiApp *app);

/* The app's world; NULL if it has none. */
ecs_world_t *safi_app_world(SafiApp *app);

/* Ends the run after this frame, as ecs_quit() does. */
void safi_quit(ecs_world_t *world);

#ifdef __cplusplus
}
#endif

#endif
