vidask_python_tests(curate)
