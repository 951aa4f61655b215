add_library(lookback_demo STATIC art.c demo.c grade.c layers.c scene.c screen.c sound.c)
target_link_libraries(lookback_demo PUBLIC lookback lookback_headless PRIVATE m)
lookback_add_shader(lookback_demo scene_vertex scene.vert)
lookback_add_shader(lookback_demo scene_fragment scene.frag)
