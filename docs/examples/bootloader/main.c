// SPDX-License-Identifier: MIT
// The decrypting part of a bootloader. It installs an update that waits in EEPROM, which stands in for
// your serial link or external memory: the byte 'U', an IV, and UPDATE_BYTES of AES-128-CBC.
//
// CBC keeps the firmware secret. It does not show who made it, or that it is undamaged: a real bootloader
// checks a CMAC of the ciphertext, under a second key, before it decrypts. Set the lock bits.
#include <avr/eeprom.h>
#include <avr/pgmspace.h>

#include "avrcipher_aes128.h"
#include "flash.h"

#define FLAG ((uint8_t *)0)
#define IV (FLAG + 1)
enum { BLOCK = AVRCIPHER_AES128_BLOCK_BYTES, WAITING = 'U' };

static const uint8_t stored_key[AVRCIPHER_AES128_KEY_BYTES] PROGMEM = {KEY};

static __attribute__((noinline)) void install(void)
{
    avrcipher_aes128_decrypt_ctx ctx;
    uint8_t buffer[BLOCK + SPM_PAGESIZE];   // A page, after the block before it: in CBC, that is its IV
    uint8_t *const page = buffer + BLOCK;

#if FLASHEND > 0xffff
    memcpy_PF(page, pgm_get_far_address(stored_key), sizeof stored_key);
#else
    memcpy_P(page, stored_key, sizeof stored_key);
#endif
    avrcipher_aes128_decrypt_init(&ctx, page);
    for (uint16_t address = 0; address < UPDATE_BYTES; address += SPM_PAGESIZE) {
        eeprom_read_block(buffer, IV + address, sizeof buffer);
        avrcipher_aes128_cbc_decrypt(&ctx, buffer, page, page, SPM_PAGESIZE);
        flash_write_page(address, page);
    }
}

// The application can read all of RAM, and the stack held the context and the plaintext.
static __attribute__((noinline)) void wipe_stack(void)
{
    uint8_t used[SPM_PAGESIZE + 128];
    avrcipher_wipe(used, sizeof used);
}

int main(void)
{
    if (eeprom_read_byte(FLAG) == WAITING) {
        install();
        wipe_stack();
        eeprom_write_byte(FLAG, 0xff);  // Last, so that an interrupted update starts again
    }
    flash_start_application();
}
