find_package(hwy REQUIRED)

vidask_tests(kernels vidask_nn hwy::hwy)
run_on_older_cpus(kernels AVX512_CORE AVX2_VNNI AVX2 SSE41)
