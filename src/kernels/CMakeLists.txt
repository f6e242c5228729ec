find_package(dnnl REQUIRED)
find_package(hwy REQUIRED)

vidask_layer(kernels USES base LIBRARIES DNNL::dnnl hwy::hwy)
# Highway includes each file again for each instruction set.
set_target_properties(vidask_kernels PROPERTIES UNITY_BUILD OFF)
# Each target compiles the vector code once more. These add little, and the kernels need vectors of a known size.
target_compile_definitions(
  vidask_kernels PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV|HWY_SCALAR)"
                         HWY_WANT_AVX3_ZEN4)
target_compile_options(vidask_kernels PRIVATE -O3 -fno-math-errno)
# Conversions of 16-bit floats are linked in, since Python may have loaded a libgcc_s that is too old to have them.
target_link_libraries(vidask_kernels PRIVATE gcc)
