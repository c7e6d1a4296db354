# The toy as an ESP-IDF component. Write board.c here (see ../toy.h), and then:
#     talkhead bake --example --size 240x240 --target esp32s3 --out kit    # or rv32, for the P4
# Name this folder in your project's EXTRA_COMPONENT_DIRS. The app's partition needs 3 MB, and the
# task 4 KB more stack. Put the head in PSRAM:
#     heap_caps_aligned_alloc(8, TH_RAM, MALLOC_CAP_SPIRAM).
idf_component_register(SRCS board.c ../toy.c INCLUDE_DIRS .. kit PRIV_REQUIRES esp_lcd esp_timer)
target_sources(${COMPONENT_LIB} PRIVATE kit/talkhead.o)
