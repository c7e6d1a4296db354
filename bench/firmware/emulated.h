/* What start.c gives a program on one of QEMU's boards. */
#include <stdint.h>

void print(const char *text);
void print_number(const char *name, uint32_t number);
/* How many have run, modulo 2^32. On ARM, call it at least once in 600 million. */
uint32_t instructions(void);
/* The most bytes of stack that have been used. */
uint32_t stack_used(void);
void power_off(void);
