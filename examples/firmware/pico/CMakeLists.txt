# The toy on an RP2350. Write board.c here (see ../toy.h), and then:
#     talkhead bake --example --size 240x240 --target m33 --out kit
#     cmake -B build -DPICO_SDK_PATH=... && cmake --build build
cmake_minimum_required(VERSION 3.13)
set(PICO_BOARD pico2)
include(${PICO_SDK_PATH}/pico_sdk_init.cmake)
project(toy C CXX ASM)
pico_sdk_init()

add_executable(toy board.c ../toy.c kit/talkhead.o)
target_include_directories(toy PRIVATE .. kit)
target_link_libraries(toy pico_stdlib hardware_spi)
# Core 0 has 2 KB of stack unless it is told, and 4 KB is the most.
target_compile_definitions(toy PRIVATE PICO_STACK_SIZE=4096)
pico_add_extra_outputs(toy)
