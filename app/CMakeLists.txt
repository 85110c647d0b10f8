find_package(CLI11 CONFIG REQUIRED)
find_package(cereal CONFIG REQUIRED)

# The command line and the workers: all that needs LLVM's headers.
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp worker/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/(export_view|worksheet)")
add_library(passlab_commands STATIC ${command_sources})
target_link_libraries(passlab_commands
  PUBLIC passlab_engine passlab_layout PRIVATE CLI11::CLI11 cereal::cereal)
target_precompile_headers(passlab_commands REUSE_FROM passlab_engine)
set_source_files_properties(commands/arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSLAB_VERSION="${PROJECT_VERSION}")

# The window, export and worksheets: all that needs Qt's.
file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
add_library(passlab_window STATIC ${window_sources} commands/export_view.cpp
  commands/worksheet.cpp)
set_target_properties(passlab_window PROPERTIES AUTOMOC ON)
target_link_libraries(passlab_window PUBLIC passlab_views passlab_commands)
target_precompile_headers(passlab_window REUSE_FROM passlab_views)

file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*/*)
qt_add_resources(passlab_window samples PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${samples})
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*
  ${PROJECT_SOURCE_DIR}/engine/passes/*/about.md packaging/passlab.svg)
qt_add_resources(passlab_window manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

add_executable(passlab main.cpp)
target_link_libraries(passlab PRIVATE passlab_window)
