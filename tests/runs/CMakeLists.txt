vidask_tests(runs vidask_api vidask_eval media_fixtures)
target_sources(runs_tests PRIVATE ../cli/program.cpp)
target_compile_definitions(runs_tests PRIVATE VIDASK_PROGRAM="$<TARGET_FILE:vidask>")
add_dependencies(runs_tests vidask)
