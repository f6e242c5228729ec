vidask_layer(base LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
