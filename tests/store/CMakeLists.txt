vidask_tests(store vidask_store)
