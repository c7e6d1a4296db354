/* QEMU loads every section where it belongs, and its RAM starts as zeros. */
ENTRY(start)
SECTIONS {
    .text CODE_AT : { KEEP(*(.start)) *(.literal .literal.* .text .text.*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .rodata DATA_AT : { *(.rodata .rodata.* .srodata*) }
    .data RAM_AT : { *(.data .data.* .sdata*) }
    .bss : {
        *(.bss .bss.* .sbss*)
        . = ALIGN(16);
        stack_bottom = .;
        . += 16K;
        stack_top = .;
    }
}
