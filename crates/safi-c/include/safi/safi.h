/* All of Safi, and flecs. Start with safi/core/base.h for the rules that every function follows. */
#ifndef SAFI_SAFI_H
#define SAFI_SAFI_H

#include <safi/audio/audio.h>
#include <safi/core/app.h>
#include <safi/core/base.h>
#include <safi/core/history.h>
#include <safi/core/input.h>
#include <safi/core/online.h>
#include <safi/core/saves.h>
#include <safi/core/time.h>
#include <safi/ecs/components.h>
#include <safi/ecs/ecs.h>
#include <safi/ecs/levels.h>
#include <safi/ecs/phases.h>
#include <safi/editor/editor_state.h>
#include <safi/physics/navigation.h>
#include <safi/physics/physics.h>
#include <safi/render/animation.h>
#include <safi/render/draw.h>
#include <safi/render/looks.h>

#endif
