vidask_layer(base LIBRARIES Threads::Threads)
