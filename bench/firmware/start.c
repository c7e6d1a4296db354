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
    for (uint32_t *word = stack_bottom; (uintptr_t)word < (uintptr_t)stack_top - 128; word++) WORD(word) = UNUSED;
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
    __asm__("la sp, stack_top; li t0, 0x2000; csrs mstatus, t0; la t0, 1f; csrw mtvec, t0; tail run\n"
            ".balign 4\n1: tail power_off");
}
#endif
