if(TARGET vidask_python)
  vidask_python_tests(python)
endif()
