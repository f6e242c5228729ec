vidask_python_tests(study)
