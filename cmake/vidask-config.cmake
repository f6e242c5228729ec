# find_package(vidask) gives the target vidask::vidask.
if(TARGET vidask::vidask)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/vidask-targets.cmake)

# A program has one C++ runtime. The one that vidask came with serves older compilers too, but not the other way round.
block()
  cmake_path(SET lib NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
  foreach(runtime "${lib}vidask/libstdc++.so.6" "${lib}libstdc++.so.6")
    if(EXISTS "${runtime}")
      target_link_libraries(vidask::vidask INTERFACE "${runtime}")
      break()
    endif()
  endforeach()
endblock()
