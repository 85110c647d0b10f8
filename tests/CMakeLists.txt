find_package(Qt6 6.4 REQUIRED COMPONENTS Test Xml)
include(GoogleTest)

set(folders SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
add_subdirectory(bench/speed)

# Tests are short, so compiling them takes longer than running them.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC passlab_engine GTest::gmock)
target_precompile_headers(test_support PRIVATE precompiled.h)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS ${folders})

file(GLOB engine_tests CONFIGURE_DEPENDS unit/*.cpp passes/*.cpp oracle/*.cpp command_line/*.cpp)
add_executable(engine_tests ${engine_tests})
target_link_libraries(engine_tests PRIVATE test_support GTest::gtest_main)
target_precompile_headers(engine_tests PRIVATE precompiled.h)

add_executable(precision bench/precision.cpp oracle/real_programs.cpp)
target_link_libraries(precision PRIVATE test_support)
target_precompile_headers(precision REUSE_FROM test_support)

file(GLOB window_tests CONFIGURE_DEPENDS window/*.cpp)
add_executable(window_tests ${window_tests})
target_link_libraries(window_tests PRIVATE test_support passlab_window Qt6::Test Qt6::Xml)
target_precompile_headers(window_tests PRIVATE window/precompiled.h)

foreach(tests IN ITEMS engine_tests window_tests)
  add_dependencies(${tests} passlab)
  gtest_discover_tests(${tests} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 300)
endforeach()
target_sources(window_tests PRIVATE oracle/real_programs.cpp)
