vidask_tests(scoring vidask_api vidask_eval)
target_sources(scoring_tests PRIVATE ../setup/loopback_server.cpp)
