// SPDX-License-Identifier: MIT
// One uplink after each reset, from a device activated by personalisation. Use your own keys and address.
#include <avr/eeprom.h>
#include <avr/pgmspace.h>

#include "radio.h"
#include "uplink.h"

static const uint8_t network_key[16] PROGMEM = {
    0x44, 0x02, 0x42, 0x41, 0xed, 0x4c, 0xe9, 0xa6, 0x8c, 0x6a, 0x8b, 0xc0, 0x55, 0x23, 0x3f, 0xd3,
};
static const uint8_t application_key[16] PROGMEM = {
    0xec, 0x92, 0x58, 0x02, 0xae, 0x43, 0x0c, 0xa7, 0x7f, 0xd3, 0xdd, 0x73, 0xcb, 0x2c, 0xc5, 0x88,
};

static void load_key(avrcipher_aes128_encrypt_ctx *ctx, const uint8_t *in_flash)
{
    uint8_t key[16];
    memcpy_P(key, in_flash, sizeof key);
    avrcipher_aes128_encrypt_init(ctx, key);
    avrcipher_wipe(key, sizeof key);
}

// The frame counter is the nonce, so it is saved before it is used. The high bytes go first: a power cut
// between two bytes then skips counts and repeats none. Erased EEPROM gives 0.
static uint32_t take_count(void)
{
    const uint32_t count = eeprom_read_dword((const uint32_t *)0) + 1;
    for (uint8_t i = sizeof count; i--;)
        eeprom_update_byte((uint8_t *)(size_t)i, ((const uint8_t *)&count)[i]);
    eeprom_busy_wait();
    return count;
}

int main(void)
{
    uplink_session session = {.address = 0x49be7df1};
    load_key(&session.network_key, network_key);
    load_key(&session.application_key, application_key);

    const uint8_t payload[] = {'t', 'e', 's', 't'};
    uint8_t frame[sizeof payload + UPLINK_OVERHEAD_BYTES];
    radio_load(frame, uplink_build(&session, take_count(), 1, frame, payload, sizeof payload));
    avrcipher_wipe(&session, sizeof session);
}
