# find_package(safi) gives the targets safi::safi (shared) and on Linux safi::static. Both include flecs.

if(WIN32 AND NOT TARGET safi::safi)
  get_filename_component(_safi_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(safi::safi SHARED IMPORTED)
  set_target_properties(safi::safi PROPERTIES
    IMPORTED_LOCATION "${_safi_prefix}/bin/safi.dll"
    IMPORTED_IMPLIB "${_safi_prefix}/lib/libsafi.dll.a"
    INTERFACE_COMPILE_OPTIONS -ffp-contract=off
    INTERFACE_INCLUDE_DIRECTORIES "${_safi_prefix}/include")
  unset(_safi_prefix)
elseif(NOT TARGET safi::safi)
  get_filename_component(_safi_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  separate_arguments(_safi_libraries UNIX_COMMAND "@LIBRARIES@")

  add_library(safi::safi SHARED IMPORTED)
  set_target_properties(safi::safi PROPERTIES
    IMPORTED_LOCATION "${_safi_prefix}/lib/libsafi.so.@VERSION@"
    IMPORTED_SONAME libsafi.so.@VERSION@
    INTERFACE_COMPILE_OPTIONS -ffp-contract=off
    INTERFACE_INCLUDE_DIRECTORIES "${_safi_prefix}/include"
    INTERFACE_LINK_LIBRARIES m)

  add_library(safi::static STATIC IMPORTED)
  set_target_properties(safi::static PROPERTIES
    IMPORTED_LOCATION "${_safi_prefix}/lib/libsafi.a"
    INTERFACE_COMPILE_OPTIONS -ffp-contract=off
    INTERFACE_INCLUDE_DIRECTORIES "${_safi_prefix}/include"
    INTERFACE_LINK_LIBRARIES "${_safi_libraries}")

  unset(_safi_prefix)
  unset(_safi_libraries)
endif()
