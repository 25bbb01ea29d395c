// SPDX-License-Identifier: MIT
// What the C studies of CURUPIRA share: their names, and the paper's 256-byte tables.
//
// VERSION is 1 or 2, the key schedule. The tables are plain constants, which avr-gcc puts in SRAM.
// With EXPANDED, encrypt_init runs the key schedule and encrypt only reads its output; the difference
// from the usual build is what keys on demand cost.
#include <stdint.h>
#include <string.h>

#define PASTE(stem, suffix) stem##suffix
#define NAMED(stem, suffix) PASTE(stem, suffix)
#define ENCRYPT_INIT NAMED(AVRCIPHER_STEM, _encrypt_init)
#define ENCRYPT NAMED(AVRCIPHER_STEM, _encrypt)

#define TABLE4(f, x) f(x), f((x) + 1), f((x) + 2), f((x) + 3)
#define TABLE16(f, x) TABLE4(f, x), TABLE4(f, (x) + 4), TABLE4(f, (x) + 8), TABLE4(f, (x) + 12)
#define TABLE64(f, x) TABLE16(f, x), TABLE16(f, (x) + 16), TABLE16(f, (x) + 32), TABLE16(f, (x) + 48)
#define TABLE(f) {TABLE64(f, 0), TABLE64(f, 64), TABLE64(f, 128), TABLE64(f, 192)}

#define P(x) (0x3fe054bcda967821u >> (60 - 4 * (x)) & 15)
#define Q(x) (0x9e56a23cf04d7b18u >> (60 - 4 * (x)) & 15)
#define LAYER(high, low, x) (high((x) >> 4) << 4 | low((x) & 15))
#define CROSS(x) (((x) & 0xc3) | ((x) >> 2 & 0x0c) | ((x) << 2 & 0x30))
#define SBOX(x) LAYER(P, Q, CROSS(LAYER(Q, P, CROSS(LAYER(P, Q, x)))))
#define XTIMES(x) ((x) << 1 ^ ((x) >> 7) * 0x14d)
#define CTIMES(x) XTIMES(XTIMES(XTIMES(XTIMES(x) ^ (x)) ^ (x)))

static const uint8_t sbox[256] = TABLE(SBOX);
static const uint8_t xtimes[256] = TABLE(XTIMES);
#if VERSION == 1
static const uint8_t ctimes[256] = TABLE(CTIMES);
#endif

// CURUPIRA-2's feedback, which the paper's 8-bit programs compute.
#define HIGH(u) (uint8_t)((u) ^ (uint8_t)((u) ^ (u) >> 2) >> 3)
#define LOW(u) (uint8_t)((uint8_t)((u) ^ (u) << 2) << 3)
