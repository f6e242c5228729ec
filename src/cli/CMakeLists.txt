find_package(CLI11 REQUIRED)
find_package(utf8proc REQUIRED)

# The program gets the engine from the shared library, and tests get it from the layers.
vidask_layer(cli LIBRARIES CLI11::CLI11 utf8proc::utf8proc)
vidask_embed(cli shells/vidask.bash shells/vidask.zsh shells/vidask.fish)
target_include_directories(vidask_cli PRIVATE ${PROJECT_BINARY_DIR}/layers/base)

# main() belongs to the program, and the rest to a library that tests can link.
get_target_property(sources vidask_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(vidask_cli PROPERTIES SOURCES "${sources}")
add_executable(vidask main.cpp)
target_link_libraries(vidask PRIVATE vidask_cli vidask::vidask)
