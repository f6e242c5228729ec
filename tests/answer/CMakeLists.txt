vidask_tests(answer vidask_answer)
