vidask_layer(api)
# Privately, so that a client of this layer can include nothing but the public headers.
target_link_libraries(vidask_api PRIVATE vidask_curate vidask_eval vidask_answer vidask_library vidask_timeline)
set_property(SOURCE upkeep.cpp PROPERTY COMPILE_DEFINITIONS VIDASK_VERSION="${PROJECT_VERSION}")
