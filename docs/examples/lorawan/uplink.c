// SPDX-License-Identifier: MIT
#include "uplink.h"

#include <string.h>

enum { UNCONFIRMED_UP = 0x40, KEY_STREAM_BLOCK = 0x01, MIC_BLOCK = 0x49, MIC_BYTES = 4 };

// LoRaWAN and AVR are both little-endian, and AVR structures have no padding.
typedef struct {
    uint8_t type;
    uint32_t address;
    uint8_t control;
    uint16_t count;
    uint8_t port;
} frame_header;

// The first counter block, and with another `kind` and `last` the block that the MIC starts from.
typedef struct {
    uint8_t kind, reserved[4], direction;
    uint32_t address, count;
    uint8_t zero, last;
} first_block;

uint8_t uplink_build(const uplink_session *session, uint32_t count, uint8_t port, uint8_t *frame,
                     const uint8_t *payload, uint8_t len)
{
    if (len > UPLINK_MOST_PAYLOAD_BYTES)
        return 0;
    const frame_header header = {UNCONFIRMED_UP, session->address, 0, (uint16_t)count, port};
    memcpy(frame, &header, sizeof header);

    first_block block = {.kind = KEY_STREAM_BLOCK, .address = session->address, .count = count, .last = 1};
    const avrcipher_aes128_encrypt_ctx *key = port ? &session->application_key : &session->network_key;
    avrcipher_aes128_ctr(key, (const uint8_t *)&block, frame + sizeof header, payload, len);
    len += sizeof header;

    // A stream spares copying the block and the frame into one buffer.
    avrcipher_aes128_cmac_state mac;
    uint8_t tag[16];
    block.kind = MIC_BLOCK;
    block.last = len;
    avrcipher_aes128_cmac_start(&session->network_key, &mac);
    avrcipher_aes128_cmac_update(&session->network_key, &mac, (const uint8_t *)&block, sizeof block);
    avrcipher_aes128_cmac_update(&session->network_key, &mac, frame, len);
    avrcipher_aes128_cmac_finish(&session->network_key, &mac, tag);
    memcpy(frame + len, tag, MIC_BYTES);
    return len + MIC_BYTES;
}
