/* flecs as libsafi was built with it. The settings below change the layout of its structs, so use
 * this header and no other copy. The asserts inside the library stay on whatever NDEBUG says. */
#ifndef SAFI_FLECS_H
#define SAFI_FLECS_H

@DEFINES@
#undef FLECS_NDEBUG

/* flecs refuses FLECS_DEBUG beside NDEBUG. <assert.h> is read again at the end, so that the
 * program's own asserts still follow NDEBUG. */
#pragma push_macro("NDEBUG")
#undef NDEBUG

@HEADER@

#pragma pop_macro("NDEBUG")
#include <assert.h>

#endif
