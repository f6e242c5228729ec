vidask_tests(base vidask_base)
