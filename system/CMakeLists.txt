# All that PassLab asks of Linux and its C library beyond standard C++: what a port must rewrite.
file(GLOB system_sources CONFIGURE_DEPENDS *.cpp)
add_library(passlab_system STATIC ${system_sources})
target_link_libraries(passlab_system PRIVATE ${CMAKE_DL_LIBS})
