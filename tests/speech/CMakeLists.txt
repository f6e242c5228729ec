vidask_tests(speech vidask_models vidask_media)
