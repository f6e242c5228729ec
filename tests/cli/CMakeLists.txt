vidask_tests(cli vidask_cli vidask_server vidask_api vidask_eval vidask_formats loopback_server media_fixtures)
target_compile_definitions(cli_tests PRIVATE VIDASK_PROGRAM="$<TARGET_FILE:vidask>")
add_dependencies(cli_tests vidask)
