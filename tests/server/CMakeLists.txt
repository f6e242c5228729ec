vidask_python_tests(server)
