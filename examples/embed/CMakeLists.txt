cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C)

find_package(populace 0.1 REQUIRED)

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE populace::populace)

add_executable(embed_static embed.c)
target_link_libraries(embed_static PRIVATE populace::static)
