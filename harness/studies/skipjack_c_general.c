// SPDX-License-Identifier: MIT
//: cipher        = "skipjack"
//: profile       = "c_general"
//: summary       = "C in the 2008 paper's general style: one loop, with block and key behind pointers."
//: chips         = ["atmega128"]
//: optimise      = "-O3"
//: encrypt_only  = true
//: context_bytes = 10
//
// The words stay where they are in the output buffer, and the pointers to them turn.
#include "skipjack_c.h"

// Returns where the next step's key bytes start.
static const uint8_t *g(uint8_t *word, const uint8_t *next, const uint8_t *key)
{
    for (uint8_t half = 0; half < 2; half++) {
        word[0] ^= F[word[1] ^ *next++];
        word[1] ^= F[word[0] ^ *next++];
        if (next == key + KEY)
            next = key;
    }
    return next;
}

static void add(uint8_t *target, const uint8_t *source, uint8_t n)
{
    target[0] ^= source[0];
    target[1] ^= source[1] ^ n;
}

void ENCRYPT(const uint8_t *key, uint8_t *out, const uint8_t *in)
{
    const uint8_t *next = key;
    uint8_t *a = memmove(out, in, BLOCK), *b = a + 2, *c = a + 4, *d = a + 6;
    for (uint8_t n = 1; n <= STEPS; n++) {
        const uint8_t rule_b = (n - 1) & 8;
        if (rule_b)
            add(b, a, n);
        next = g(a, next, key);
        if (!rule_b)
            add(d, a, n);
        uint8_t *const first = d;
        d = c;
        c = b;
        b = a;
        a = first;
    }
}
