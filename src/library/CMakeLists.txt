find_package(utf8proc REQUIRED)

vidask_layer(library USES base formats media models store timeline answer LIBRARIES utf8proc::utf8proc)
# The scan of a whole library is made of bit counts.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(vidask_library PRIVATE -mpopcnt)
endif()
