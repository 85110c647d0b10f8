# Steps, changes and replay: plain values, and all that the views know of the engine.
file(GLOB trace_sources CONFIGURE_DEPENDS trace/*.cpp)
add_library(passlab_trace STATIC ${trace_sources})

find_program(PASSLAB_CLANG NAMES clang-22 clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS program/*.cpp recording/*.cpp
  passes/*.cpp pipeline/*.cpp comparison/*.cpp execution/*.cpp)
add_library(passlab_engine STATIC ${engine_sources})
target_include_directories(passlab_engine SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(passlab_engine PUBLIC passlab_system passlab_trace LLVM)
target_precompile_headers(passlab_engine PRIVATE precompiled.h)
set_source_files_properties(program/clang.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSLAB_CLANG="${PASSLAB_CLANG}")

# Each pass's about.md becomes a string literal that its pass.cpp includes.
file(GLOB about_pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} passes/*/about.md
  execution/about.md)
foreach(page IN LISTS about_pages)
  file(READ ${PROJECT_SOURCE_DIR}/${page} markdown)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${page}.inc
    CONTENT "R\"markdown(@markdown@)markdown\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
endforeach()
target_include_directories(passlab_engine PRIVATE ${PROJECT_BINARY_DIR}/generated)
