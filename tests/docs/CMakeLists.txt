vidask_python_tests(docs)
