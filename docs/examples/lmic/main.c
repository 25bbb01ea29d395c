// SPDX-License-Identifier: MIT
// Calls the adapter as LMIC does, on the example in FIPS 197, appendix C.1. Prints the block and the key.
#include "serial.h"

void lmic_aes_encrypt(uint8_t *data, uint8_t *key);

int main(void)
{
    uint8_t data[16], key[16];
    for (uint8_t i = 0; i < 16; i++) {
        data[i] = 0x11 * i;
        key[i] = i;
    }
    lmic_aes_encrypt(data, key);

    serial_open();
    serial_put_hex_line(data, sizeof data);
    serial_put_hex_line(key, sizeof key);
    halt();
}
