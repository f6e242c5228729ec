# libvidask, which implements include/vidask: every layer that was added before this file, as one shared library.
get_property(layers GLOBAL PROPERTY vidask_layers)
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)

add_library(vidask_shared SHARED)
add_library(vidask::vidask ALIAS vidask_shared)
target_sources(vidask_shared PRIVATE ${empty_source})
target_link_libraries(vidask_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${layers}>")
target_include_directories(vidask_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:include>)
target_compile_features(vidask_shared INTERFACE cxx_std_23)
# Binding its own functions when it is linked saves looking each up at every start.
target_link_options(vidask_shared PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions,-z,defs)
set_target_properties(
  vidask_shared
  PROPERTIES OUTPUT_NAME vidask
             EXPORT_NAME vidask
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
             LINK_DEPENDS ${exports})
