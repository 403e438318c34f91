cmake_minimum_required(VERSION 3.16)
project(game CXX)
find_package(safi 0.1 REQUIRED)

set(libraries safi)
if(NOT WIN32)
  list(APPEND libraries static)
endif()

foreach(library ${libraries})
  add_executable(game_${library} game.cpp)
  target_compile_options(game_${library} PRIVATE -Wall -Wextra -Werror -DNDEBUG)
  target_link_libraries(game_${library} safi::${library})
endforeach()
