/* The least start-up for QEMU's boards, which must run with -icount shift=0. */
#include <stddef.h>

#include "emulated.h"

#define WORD(address) (*(volatile uint32_t *)(address))
#define UNUSED 0xA5C3A5C3u

extern uint32_t stack_bottom[], stack_top[];
int main(void);

/* These go a word at a time where they can, as a C library's do. */
void *memset(void *to, int value, size_t size) {
    uint8_t *at = to;
    for (; size >= 4 && (uintptr_t)at % 4 == 0; size -= 4, at += 4)
        WORD(at) = 0x01010101u * (uint8_t)value;
    while (size--) *(volatile uint8_t *)at++ = value;
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    uint8_t *at = to;
    const uint8_t *next = from;
    for (; size >= 4 && ((uintptr_t)at | (uintptr_t)next) % 4 == 0; size -= 4, at += 4, next += 4)
        WORD(at) = WORD(next);
    while (size--) *(volatile uint8_t *)at++ = *next++;
    return to;
}

void print_number(const char *name, uint32_t number) {
    char digits[12], *first = digits + sizeof digits;
    *--first = 0, *--first = '\n';
    do *--first = '0' + number % 10;
    while (number /= 10);
    print(name), print(" "), print(first);
}

uint32_t stack_used(void) {
    uint32_t *word = stack_bottom;
    while (*word == UNUSED) word++;
    return 4 * (stack_top - word);
}

void run(void) {
    for (uint32_t *word = stack_bottom; (uintptr_t)word < (uintptr_t)stack_top - 128; word++)
        WORD(word) = UNUSED;
    print_number("status", main());
    power_off();
}

#ifdef __arm__
static void ask_host(int call, const void *argument) {
    register int r0 __asm__("r0") = call;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}
void print(const char *text) { ask_host(4, text); }
void power_off(void) { ask_host(0x18, (void *)0x20026); }

/* SysTick counts down in 24 bits, once for every 1000 / MHZ instructions. */
uint32_t instructions(void) {
    static uint32_t last, ticks;
    uint32_t now = WORD(0xE000E018);
    ticks += (last - now) & 0xFFFFFF, last = now;
    return ticks * (1000 / MHZ);
}

void start(void) {
    WORD(0xE000ED88) = 0xF << 20; /* Turn the FPU on. */
    WORD(0xE000E014) = 0xFFFFFF, WORD(0xE000E010) = 5;
    run();
}
__attribute__((section(".start"), used)) void *const vectors[] = {stack_top, start, 0, power_off};

#elif defined __riscv
void print(const char *text) {
    while (*text) *(volatile char *)0x10000000 = *text++;
}
void power_off(void) { WORD(0x100000) = 0x5555; }

uint32_t instructions(void) {
    uint32_t count;
    __asm__ volatile("csrr %0, minstret" : "=r"(count));
    return count;
}

/* Turn the FPU on, and stop at any trap. */
__attribute__((naked, section(".start"))) void start(void) {
    __asm__("la sp, stack_top; li t0, 0x2000; csrs mstatus, t0\n"
            "la t0, 1f; csrw mtvec, t0; tail run\n.balign 4\n1: tail power_off");
}

#elif defined __XTENSA__
static void ask_host(int call, int first, const void *second, int third) {
    register int a2 __asm__("a2") = call, a3 __asm__("a3") = first, a5 __asm__("a5") = third;
    register const void *a4 __asm__("a4") = second;
    __asm__ volatile(".byte 0, 0x51, 0" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
}
void print(const char *text) {
    while (*text) ask_host(4, 1, text++, 1);
}
void power_off(void) { ask_host(1, 0, 0, 0); }

uint32_t instructions(void) {
    uint32_t count;
    __asm__ volatile("rsr %0, ccount" : "=r"(count));
    return count * (1000 / MHZ);
}

/* An ESP32-S3 has these two in its ROM. */
uint64_t __muldi3(uint64_t a, uint64_t b) {
    uint32_t a0 = (uint16_t)a, a1 = (uint32_t)a >> 16, b0 = (uint16_t)b, b1 = (uint32_t)b >> 16;
    __asm__("" : "+r"(a1), "+r"(b1)); /* Or the compiler sees what this does, and calls it. */
    uint32_t middle = a1 * b0 + (a0 * b0 >> 16), other = a0 * b1 + (uint16_t)middle;
    uint32_t high = a1 * b1 + (middle >> 16) + (other >> 16);
    high += (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;
    return (uint64_t)high << 32 | (uint32_t)a * (uint32_t)b;
}

/* Results are rounded to the nearest. Subnormal numbers count as 0. */
uint32_t __divsf3(uint32_t a, uint32_t b) {
    uint32_t sign = (a ^ b) & 1u << 31, quotient = 0;
    uint32_t rest = (a & 0x7FFFFF) | 1 << 23, divisor = (b & 0x7FFFFF) | 1 << 23;
    int exponent = (int)(a >> 23 & 255) - (int)(b >> 23 & 255) + 127;
    if (rest < divisor) rest *= 2, exponent--;
    if (!(a >> 23 & 255) || exponent < 1) return sign;
    if (!(b >> 23 & 255) || exponent > 254) return sign | 255 << 23;
    for (int step = 0; step < 3; step++)
        quotient = (quotient + rest / divisor) << 8, rest = rest % divisor << 8;
    return sign | (((exponent - 1) << 23) + ((quotient + rest / divisor + 1) >> 1));
}

/* Every call is a call8, so only those windows are ever spilled and filled. */
__asm__(".pushsection .start, \"ax\"\n"
        "vectors: j start\n"
        ".org 0x80\n"
        "s32e a0, a9, -16; l32e a0, a1, -12; s32e a1, a9, -12; s32e a2, a9, -8; s32e a3, a9, -4\n"
        "s32e a4, a0, -32; s32e a5, a0, -28; s32e a6, a0, -24; s32e a7, a0, -20; rfwo\n"
        ".org 0xC0\n"
        "l32e a0, a9, -16; l32e a1, a9, -12; l32e a2, a9, -8; l32e a7, a1, -12; l32e a3, a9, -4\n"
        "l32e a4, a7, -32; l32e a5, a7, -28; l32e a6, a7, -24; l32e a7, a7, -20; rfwu\n"
        ".org 0x300\nmovi a2, 1; .byte 0, 0x51, 0\n" /* Stop at any other exception. */
        ".org 0x400\n"
        ".Lvectors: .long vectors\n.Lstack: .long stack_top - 48\n.Lrun: .long run\n"
        ".Lwindows_on: .long 0x40000\n"
        ".global start\nstart:\n"
        "l32r a2, .Lvectors; wsr a2, vecbase; movi a2, 1; wsr a2, cpenable; wsr a2, windowstart\n"
        "l32r a1, .Lstack; addi a2, a1, 48; addi a3, a1, -12; s32i a2, a3, 0\n"
        "l32r a2, .Lwindows_on; wsr a2, ps; rsync; l32r a8, .Lrun; callx8 a8\n"
        ".popsection");
#endif
