vidask_tests(setup vidask_models)
