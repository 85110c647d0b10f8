cmake_minimum_required(VERSION 4.4)
project(PassLab VERSION 0.1.0 LANGUAGES C CXX)

option(PASSLAB_TESTS "Build the tests, if GoogleTest is installed" ON)
option(PASSLAB_LINT "Configure with clang, for clang-tidy's compile database only" OFF)

if(NOT PASSLAB_LINT AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
  message(FATAL_ERROR "PassLab requires GCC 16, but the C++ compiler is ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. docs/installing.md describes how to get it from conda-forge.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With the compiler's macros, the moc of Qt 6.4 reads <concepts> and fails on it.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)

add_subdirectory(system)
add_subdirectory(engine)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(app/packaging)

if(PASSLAB_TESTS)
  find_package(GTest CONFIG)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
