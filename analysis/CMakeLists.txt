counterbook_library(analysis *.cpp)
target_link_libraries(analysis PUBLIC results PRIVATE re2::re2)
counterbook_embed(analysis rules rules.txt)
counterbook_embed(analysis directions directions.txt)
