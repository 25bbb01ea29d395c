// SPDX-License-Identifier: MIT
//: summary      = "C in the 2008 paper's fixed-key style: scalar variables, and 96-bit keys only."
//: chips        = ["atmega128"]
//: optimise     = "-O3"
//: encrypt_only = true
//: [[kernel]]
//: cipher = "curupira1_96"
//: profile = "c_fixed"
//: context_bytes = 12
//: defines = ["VERSION=1"]
//: [[kernel]]
//: cipher = "curupira1_96"
//: profile = "c_fixed_expanded"
//: context_bytes = 132
//: defines = ["VERSION=1", "EXPANDED"]
//: summary = "As c_fixed, with the round keys computed beforehand."
//: [[kernel]]
//: cipher = "curupira2_96"
//: profile = "c_fixed"
//: context_bytes = 12
//: defines = ["VERSION=2"]
//: [[kernel]]
//: cipher = "curupira2_96"
//: profile = "c_fixed_expanded"
//: context_bytes = 132
//: defines = ["VERSION=2", "EXPANDED"]
//: summary = "As c_fixed, with the round keys computed beforehand."
//
// The state is s0 .. s11 and the key register k0 .. k11.
#include "curupira_c.h"

enum { ROUNDS = 10 };

#define EACH_BYTE(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11)
#define EACH_COLUMN(f) f(0, 1, 2) f(3, 4, 5) f(6, 7, 8) f(9, 10, 11)

#define LOAD_KEY(i) uint8_t k##i = key[i];
#define SELECTED(i) (i % 3 ? k##i : sbox[k##i])

#if VERSION == 1
#define TURN(w, x, y, z) { const uint8_t first = w; w = x; x = y; y = z; z = first; }
#define DIFFUSE(a, b, c) \
    { \
        k##a ^= *constant++; \
        const uint8_t term = ctimes[k##a ^ k##b ^ k##c]; \
        k##a ^= term; k##b ^= term; k##c ^= term; \
    }
#define NEXT_KEY() TURN(k1, k4, k7, k10) TURN(k11, k8, k5, k2) EACH_COLUMN(DIFFUSE)
#else
#define NEXT_KEY() \
    { \
        const uint8_t u = k0 ^ *constant++; \
        k0 = k1; k1 = k2; k2 = k3; k3 = k4; k4 = k5; k5 = k6; k6 = k7; k7 = k8; k8 = k9; \
        k9 = k10 ^ HIGH(u); k10 = k11 ^ LOW(u); k11 = u; \
    }
#endif

#define LOAD_STATE(i) uint8_t s##i = in[i];
#define STORE_STATE(i) out[i] = s##i;
#define SUBSTITUTE_PAIR(x, y) { const uint8_t from_x = sbox[x]; x = sbox[y]; y = from_x; }
#define SUBSTITUTE_AND_PERMUTE() \
    s0 = sbox[s0]; s3 = sbox[s3]; s6 = sbox[s6]; s9 = sbox[s9]; \
    SUBSTITUTE_PAIR(s1, s4) SUBSTITUTE_PAIR(s7, s10) SUBSTITUTE_PAIR(s2, s8) SUBSTITUTE_PAIR(s5, s11)
#define MIX(a, b, c) \
    { \
        const uint8_t v = xtimes[s##a ^ s##b ^ s##c], w = xtimes[v]; \
        s##a ^= v; s##b ^= w; s##c ^= v ^ w; \
    }

#ifdef EXPANDED
#define STORE_KEY(i) *ctx++ = SELECTED(i);
#define ADD_KEY(i) s##i ^= *key++;
#define FIRST_ROUND_KEY()
#define NEXT_ROUND_KEY()

void ENCRYPT_INIT(uint8_t *ctx, const uint8_t *key)
{
    const uint8_t *constant = sbox;
    EACH_BYTE(LOAD_KEY)
    for (uint8_t round = 0; round <= ROUNDS; round++) {
        EACH_BYTE(STORE_KEY)
        NEXT_KEY()
    }
}
#else
#define ADD_KEY(i) s##i ^= SELECTED(i);
#define FIRST_ROUND_KEY() const uint8_t *constant = sbox; EACH_BYTE(LOAD_KEY)
#define NEXT_ROUND_KEY NEXT_KEY

void ENCRYPT_INIT(uint8_t *ctx, const uint8_t *key)
{
    memcpy(ctx, key, 12);
}
#endif

void ENCRYPT(const uint8_t *key, uint8_t *out, const uint8_t *in)
{
    FIRST_ROUND_KEY()
    EACH_BYTE(LOAD_STATE)
    for (uint8_t left = ROUNDS;; left--) {
        EACH_BYTE(ADD_KEY)
        if (!left)
            break;
        SUBSTITUTE_AND_PERMUTE()
        if (left > 1) {
            EACH_COLUMN(MIX)
        }
        NEXT_ROUND_KEY()
    }
    EACH_BYTE(STORE_STATE)
}
