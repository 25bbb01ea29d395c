// SPDX-License-Identifier: MIT
// LoRaWAN 1.0.x unconfirmed data uplinks, with no frame options.
#ifndef UPLINK_H
#define UPLINK_H
#include "avrcipher_aes128.h"

#define UPLINK_OVERHEAD_BYTES 13
#define UPLINK_MOST_PAYLOAD_BYTES 242

typedef struct {
    avrcipher_aes128_encrypt_ctx network_key, application_key;
    uint32_t address;
} uplink_session;

// Write the frame for a payload, and return its length: `len` plus the overhead, or 0 if the payload is
// too long. `count` must never repeat in one session.
uint8_t uplink_build(const uplink_session *session, uint32_t count, uint8_t port, uint8_t *frame,
                     const uint8_t *payload, uint8_t len);

#endif
