find_package(inja REQUIRED)

foreach(name frames standard)
  file(READ prompts/${name}.inja ${name}_prompt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prompts/${name}.inja)
endforeach()
configure_file(built_in_prompts.cpp.in built_in_prompts.cpp @ONLY)

vidask_layer(answer USES base formats models LIBRARIES pantor::inja
             SOURCES ${CMAKE_CURRENT_BINARY_DIR}/built_in_prompts.cpp)
