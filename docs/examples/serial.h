// SPDX-License-Identifier: MIT
// Printing for the examples: USART0 of an ATmega328P or ATmega2560, at 9600 baud from 16 MHz.
#ifndef SERIAL_H
#define SERIAL_H
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stddef.h>

static inline void serial_open(void)
{
    UBRR0 = 103;
    UCSR0B = _BV(TXEN0);
}

static inline void serial_put(char character)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = character;
}

static inline void serial_put_digit(uint8_t digit)
{
    serial_put(digit < 10 ? '0' + digit : 'a' - 10 + digit);
}

static inline void serial_put_hex_line(const uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        serial_put_digit(bytes[i] >> 4);
        serial_put_digit(bytes[i] & 15);
    }
    serial_put('\n');
}

// Stop for good, which also ends a simulation. The USART finishes sending in idle sleep.
static inline void halt(void)
{
    cli();
    sleep_mode();
}

#endif
