find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
find_library(PASSLAB_DOT_LAYOUT gvplugin_dot_layout
  HINTS ${Graphviz_libgvc_LIBDIR} PATH_SUFFIXES graphviz REQUIRED)

# Sizes in, positions out: the only user of Graphviz, and free of Qt.
file(GLOB layout_sources CONFIGURE_DEPENDS layout/*.cpp)
add_library(passlab_layout STATIC ${layout_sources})
target_link_libraries(passlab_layout
  PUBLIC passlab_system PRIVATE PkgConfig::Graphviz ${PASSLAB_DOT_LAYOUT})

file(GLOB view_sources CONFIGURE_DEPENDS diagram/*.cpp paint/*.cpp export/*.cpp widgets/*.cpp)
add_library(passlab_views STATIC ${view_sources})
set_target_properties(passlab_views PROPERTIES AUTOMOC ON)
target_link_libraries(passlab_views PUBLIC passlab_trace passlab_layout Qt6::Widgets Qt6::Svg)
# Qt's `emit` and `slots` would break LLVM's headers.
target_compile_definitions(passlab_views PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(passlab_views PRIVATE precompiled.h)
qt_add_resources(passlab_views player PREFIX / BASE export FILES export/player.html)
