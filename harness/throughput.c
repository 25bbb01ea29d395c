// SPDX-License-Identifier: MIT
// A load for timing the runner itself: calls, memory, floating point and a timer interrupt.
#include <avr/interrupt.h>
#include <stdint.h>
#include <stdlib.h>

static volatile uint8_t ticks;
static float samples[32];

ISR(TIMER0_OVF_vect)
{
    ticks++;
}

static int ascending(const void *a, const void *b)
{
    return *(const float *)a < *(const float *)b ? -1 : 1;
}

int main(void)
{
    TCCR0B = 1 << CS01;
    TIMSK0 = 1 << TOIE0;
    sei();
    for (;;) {
        for (uint8_t i = 0; i < 32; i++)
            samples[i] = rand() / 3.0f;
        qsort(samples, 32, sizeof *samples, ascending);
    }
}
