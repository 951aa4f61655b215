target_sources(lookback_agent PRIVATE contexts.c driver.c hook.c sources.c surfaces.c toast.c)
target_link_libraries(lookback_agent PRIVATE ${CMAKE_DL_LIBS})
