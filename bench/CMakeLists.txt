add_executable(model_driver EXCLUDE_FROM_ALL model_driver.cpp)
target_link_libraries(model_driver PRIVATE vidask_models)
target_compile_options(model_driver PRIVATE -O1)

add_executable(speech_driver EXCLUDE_FROM_ALL speech_driver.cpp)
target_link_libraries(speech_driver PRIVATE vidask_models)
add_subdirectory(memory)
add_subdirectory(search)
