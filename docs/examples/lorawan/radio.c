// SPDX-License-Identifier: MIT
// SPI mode 0 on three pins of an ATtiny85.
#include "radio.h"

#include <avr/io.h>

enum { DATA = _BV(PB1), CLOCK = _BV(PB2), NOT_SELECTED = _BV(PB4), WRITE_FIFO = 0x80 };

static void send(uint8_t byte)
{
    for (uint8_t bit = 0x80; bit; bit >>= 1) {
        PORTB = byte & bit ? PORTB | DATA : PORTB & ~DATA;
        PORTB |= CLOCK;
        PORTB &= ~CLOCK;
    }
}

void radio_load(const uint8_t *frame, uint8_t len)
{
    PORTB |= NOT_SELECTED;
    DDRB |= DATA | CLOCK | NOT_SELECTED;
    PORTB &= ~NOT_SELECTED;
    send(WRITE_FIFO);
    while (len--)
        send(*frame++);
    PORTB |= NOT_SELECTED;
}
