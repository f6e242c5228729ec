find_package(inja REQUIRED)

file(GLOB files CONFIGURE_DEPENDS prompts/*.inja)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND prompts "{\"${name}\", R\"inja(${text})inja\"},\n")
endforeach()
configure_file(built_in_prompts.cpp.in built_in_prompts.cpp @ONLY)

vidask_layer(answer USES base formats models timeline LIBRARIES pantor::inja
             SOURCES ${CMAKE_CURRENT_BINARY_DIR}/built_in_prompts.cpp)
