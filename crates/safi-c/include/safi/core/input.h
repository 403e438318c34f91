/* Keys, mouse and gamepads, directly or as named actions. */
#ifndef SAFI_CORE_INPUT_H
#define SAFI_CORE_INPUT_H

#include <safi/core/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keys go by their place on a US keyboard, and gamepad buttons by theirs on the pad. */
typedef enum SafiButton {
    SAFI_KEY_A = 0, SAFI_KEY_B, SAFI_KEY_C, SAFI_KEY_D, SAFI_KEY_E, SAFI_KEY_F, SAFI_KEY_G,
    SAFI_KEY_H, SAFI_KEY_I, SAFI_KEY_J, SAFI_KEY_K, SAFI_KEY_L, SAFI_KEY_M, SAFI_KEY_N, SAFI_KEY_O,
    SAFI_KEY_P, SAFI_KEY_Q, SAFI_KEY_R, SAFI_KEY_S, SAFI_KEY_T, SAFI_KEY_U, SAFI_KEY_V, SAFI_KEY_W,
    SAFI_KEY_X, SAFI_KEY_Y, SAFI_KEY_Z, SAFI_KEY_0, SAFI_KEY_1, SAFI_KEY_2, SAFI_KEY_3, SAFI_KEY_4,
    SAFI_KEY_5, SAFI_KEY_6, SAFI_KEY_7, SAFI_KEY_8, SAFI_KEY_9, SAFI_KEY_F1, SAFI_KEY_F2,
    SAFI_KEY_F3, SAFI_KEY_F4, SAFI_KEY_F5, SAFI_KEY_F6, SAFI_KEY_F7, SAFI_KEY_F8, SAFI_KEY_F9,
    SAFI_KEY_F10, SAFI_KEY_F11, SAFI_KEY_F12, SAFI_KEY_SPACE, SAFI_KEY_ENTER, SAFI_KEY_ESCAPE,
    SAFI_KEY_TAB, SAFI_KEY_BACKSPACE, SAFI_KEY_INSERT, SAFI_KEY_DELETE, SAFI_KEY_HOME, SAFI_KEY_END,
    SAFI_KEY_PAGE_UP, SAFI_KEY_PAGE_DOWN, SAFI_KEY_ARROW_LEFT, SAFI_KEY_ARROW_RIGHT,
    SAFI_KEY_ARROW_UP, SAFI_KEY_ARROW_DOWN, SAFI_KEY_SHIFT_LEFT, SAFI_KEY_SHIFT_RIGHT,
    SAFI_KEY_CONTROL_LEFT, SAFI_KEY_CONTROL_RIGHT, SAFI_KEY_ALT_LEFT, SAFI_KEY_ALT_RIGHT,
    SAFI_KEY_SUPER_LEFT, SAFI_KEY_SUPER_RIGHT, SAFI_KEY_MINUS, SAFI_KEY_EQUAL,
    SAFI_KEY_BRACKET_LEFT, SAFI_KEY_BRACKET_RIGHT, SAFI_KEY_BACKSLASH, SAFI_KEY_SEMICOLON,
    SAFI_KEY_QUOTE, SAFI_KEY_BACKQUOTE, SAFI_KEY_COMMA, SAFI_KEY_PERIOD, SAFI_KEY_SLASH,
    SAFI_KEY_CAPS_LOCK, SAFI_KEY_NUM_LOCK, SAFI_KEY_SCROLL_LOCK, SAFI_KEY_PRINT_SCREEN,
    SAFI_KEY_PAUSE, SAFI_KEY_CONTEXT_MENU, SAFI_KEY_INTL_BACKSLASH, SAFI_KEY_NUMPAD_0,
    SAFI_KEY_NUMPAD_1, SAFI_KEY_NUMPAD_2, SAFI_KEY_NUMPAD_3, SAFI_KEY_NUMPAD_4, SAFI_KEY_NUMPAD_5,
    SAFI_KEY_NUMPAD_6, SAFI_KEY_NUMPAD_7, SAFI_KEY_NUMPAD_8, SAFI_KEY_NUMPAD_9, SAFI_KEY_NUMPAD_ADD,
    SAFI_KEY_NUMPAD_SUBTRACT, SAFI_KEY_NUMPAD_MULTIPLY, SAFI_KEY_NUMPAD_DIVIDE,
    SAFI_KEY_NUMPAD_DECIMAL, SAFI_KEY_NUMPAD_ENTER,

    SAFI_MOUSE_LEFT = 256, SAFI_MOUSE_RIGHT, SAFI_MOUSE_MIDDLE, SAFI_MOUSE_BACK, SAFI_MOUSE_FORWARD,

    SAFI_GAMEPAD_SOUTH = 512, SAFI_GAMEPAD_EAST, SAFI_GAMEPAD_WEST, SAFI_GAMEPAD_NORTH,
    SAFI_GAMEPAD_LEFT_BUMPER, SAFI_GAMEPAD_RIGHT_BUMPER, SAFI_GAMEPAD_LEFT_TRIGGER,
    SAFI_GAMEPAD_RIGHT_TRIGGER, SAFI_GAMEPAD_SELECT, SAFI_GAMEPAD_START, SAFI_GAMEPAD_GUIDE,
    SAFI_GAMEPAD_LEFT_STICK, SAFI_GAMEPAD_RIGHT_STICK, SAFI_GAMEPAD_DPAD_UP, SAFI_GAMEPAD_DPAD_DOWN,
    SAFI_GAMEPAD_DPAD_LEFT, SAFI_GAMEPAD_DPAD_RIGHT
} SafiButton;

/* A stick goes from -1 to 1 with up and right positive, and a trigger from 0 to 1. */
typedef enum SafiAxis {
    SAFI_AXIS_LEFT_STICK_X = 0, SAFI_AXIS_LEFT_STICK_Y, SAFI_AXIS_RIGHT_STICK_X,
    SAFI_AXIS_RIGHT_STICK_Y, SAFI_AXIS_LEFT_TRIGGER, SAFI_AXIS_RIGHT_TRIGGER
} SafiAxis;

/* These give the input since the calling system's pipeline last ran, so a fixed system gets each
 * press in exactly one step, at any frame rate. */

/* Whether it is down now. */
bool safi_input_held(const ecs_world_t *world, SafiButton button);
/* Whether it went down. */
bool safi_input_pressed(const ecs_world_t *world, SafiButton button);
/* Whether any button went down. If so, `button` gets one that did, for a menu that rebinds. */
bool safi_input_any_pressed(const ecs_world_t *world, SafiButton *button);
/* Whether it came up. */
bool safi_input_released(const ecs_world_t *world, SafiButton button);
/* How often it went down. */
uint32_t safi_input_presses(const ecs_world_t *world, SafiButton button);
/* Where a stick or trigger is. */
float safi_input_axis(const ecs_world_t *world, SafiAxis axis);
/* How far the mouse moved, right and down. */
void safi_input_mouse_motion(const ecs_world_t *world, float motion[2]);
/* How many lines the wheel turned; away from the user is +Y. */
void safi_input_wheel(const ecs_world_t *world, float lines[2]);
/* The cursor in points from the picture's top left. Returns whether it is over the picture. */
bool safi_input_cursor(const ecs_world_t *world, float position[2]);
/* The picture's size in points. */
void safi_input_view_size(const ecs_world_t *world, float size[2]);

/* An action has any number of bindings; each call adds one. */

/* A button: 1 while it is held. */
bool safi_action_bind(ecs_world_t *world, const char *action, SafiButton button);
/* Two buttons: -1 and 1. */
bool safi_action_bind_pair(ecs_world_t *world, const char *action, SafiButton negative,
                           SafiButton positive);
/* Four buttons: a vector. */
bool safi_action_bind_cross(ecs_world_t *world, const char *action, SafiButton up, SafiButton left,
                            SafiButton down, SafiButton right);
/* One direction of a stick, or a trigger. */
bool safi_action_bind_axis(ecs_world_t *world, const char *action, SafiAxis axis);
/* A stick: a vector. */
bool safi_action_bind_stick(ecs_world_t *world, const char *action, SafiAxis x, SafiAxis y);
/* Binds a button in place of the action's other single buttons on the same kind of device. Keyboard
 * and mouse are one kind, and the gamepad is the other. */
bool safi_action_rebind(ecs_world_t *world, const char *action, SafiButton button);
/* Removes all of an action's bindings. */
bool safi_action_unbind(ecs_world_t *world, const char *action);

/* As for a button, over all of the action's bindings. */
bool safi_action_held(const ecs_world_t *world, const char *action);
bool safi_action_pressed(const ecs_world_t *world, const char *action);
bool safi_action_released(const ecs_world_t *world, const char *action);
/* Its value, from -1 to 1. */
float safi_action_value(const ecs_world_t *world, const char *action);
/* Its direction, right and up, at most 1 long. */
void safi_action_vector(const ecs_world_t *world, const char *action, float vector[2]);

/* Up to 16 players, from 0. Each has a gamepad, and player 0 has the keyboard and mouse too.
 * Gives a bit for each player whose gamepad is there, and for each that has come or gone. */
uint32_t safi_players(const ecs_world_t *world, uint32_t *joined, uint32_t *left);
/* A bit for everyone who can play now: those players, and offline also player 0 and those with
 * keys of their own. */
uint32_t safi_seats(const ecs_world_t *world);
/* An action, as one player works it. An axis or a trigger is the vector's X. */
bool safi_player_held(const ecs_world_t *world, uint32_t player, const char *action);
bool safi_player_pressed(const ecs_world_t *world, uint32_t player, const char *action);
bool safi_player_released(const ecs_world_t *world, uint32_t player, const char *action);
void safi_player_vector(const ecs_world_t *world, uint32_t player, const char *action,
                        float vector[2]);
/* As safi_action_rebind, for one player alone. */
bool safi_player_rebind(ecs_world_t *world, uint32_t player, const char *action, SafiButton button);
/* Shakes a player's gamepad, with a strength from 0 to 1, for up to 10 seconds. */
bool safi_player_rumble(ecs_world_t *world, uint32_t player, float strength, float seconds);

/* Hides the cursor and keeps it in the window while the game plays. */
bool safi_window_capture_cursor(ecs_world_t *world, bool on);
/* Fills the screen. */
bool safi_window_fullscreen(ecs_world_t *world, bool on);

/* For tests: add input to the next frame, as if a device had. Call them between ticks. */
bool safi_app_press(SafiApp *app, SafiButton button);
bool safi_app_release(SafiApp *app, SafiButton button);
bool safi_app_move_mouse(SafiApp *app, float right, float down);
bool safi_app_move_axis(SafiApp *app, SafiAxis axis, float value);
bool safi_app_player_connect(SafiApp *app, uint32_t player, bool connected);
bool safi_app_player_button(SafiApp *app, uint32_t player, SafiButton button, bool down);
bool safi_app_player_axis(SafiApp *app, uint32_t player, SafiAxis axis, float value);

#ifdef __cplusplus
}
#endif

#endif
