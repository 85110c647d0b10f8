# It takes no object file from the tests. They are not optimised, and the linker would use their
# copies of inline functions for the product too.
file(GLOB speed_sources CONFIGURE_DEPENDS *.cpp)
add_executable(speed ${speed_sources} ../../oracle/real_programs.cpp ../../support/files.cpp)
target_compile_definitions(speed PRIVATE ${folders})
target_link_libraries(speed PRIVATE passlab_window GTest::gmock)
add_dependencies(speed passlab)
