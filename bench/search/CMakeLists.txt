foreach(name make_library search_recall)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE vidask_library)
endforeach()
