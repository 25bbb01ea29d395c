// SPDX-License-Identifier: MIT
//: cipher        = "skipjack"
//: profile       = "c_fixed"
//: summary       = "C in the 2008 paper's fixed-key style: scalar variables, and 16 steps unrolled."
//: chips         = ["atmega128"]
//: optimise      = "-O3"
//: encrypt_only  = true
//: context_bytes = 10
//
// The words are ah, al .. dh, dl and the key is k0 .. k9. Sixteen steps bring the words back to their
// names and move on by four key bytes, so the loop turns the key by four and runs once more.
#include "skipjack_c.h"

#define G(w, i0, i1, i2, i3) \
    w##h ^= F[w##l ^ k##i0]; \
    w##l ^= F[w##h ^ k##i1]; \
    w##h ^= F[w##l ^ k##i2]; \
    w##l ^= F[w##h ^ k##i3];
#define ADD(target, source) \
    target##h ^= source##h; \
    target##l ^= source##l ^ ++n;
#define RULE_A(a, d, ...) G(a, __VA_ARGS__) ADD(d, a)
#define RULE_B(a, b, ...) ADD(b, a) G(a, __VA_ARGS__)

void ENCRYPT(const uint8_t *key, uint8_t *out, const uint8_t *in)
{
    uint8_t k0 = key[0], k1 = key[1], k2 = key[2], k3 = key[3], k4 = key[4];
    uint8_t k5 = key[5], k6 = key[6], k7 = key[7], k8 = key[8], k9 = key[9];
    uint8_t ah = in[0], al = in[1], bh = in[2], bl = in[3], ch = in[4], cl = in[5], dh = in[6], dl = in[7];
    for (uint8_t n = 0; n < STEPS;) {
        RULE_A(a, d, 0, 1, 2, 3) RULE_A(d, c, 4, 5, 6, 7) RULE_A(c, b, 8, 9, 0, 1) RULE_A(b, a, 2, 3, 4, 5)
        RULE_A(a, d, 6, 7, 8, 9) RULE_A(d, c, 0, 1, 2, 3) RULE_A(c, b, 4, 5, 6, 7) RULE_A(b, a, 8, 9, 0, 1)
        RULE_B(a, b, 2, 3, 4, 5) RULE_B(d, a, 6, 7, 8, 9) RULE_B(c, d, 0, 1, 2, 3) RULE_B(b, c, 4, 5, 6, 7)
        RULE_B(a, b, 8, 9, 0, 1) RULE_B(d, a, 2, 3, 4, 5) RULE_B(c, d, 6, 7, 8, 9) RULE_B(b, c, 0, 1, 2, 3)
        const uint8_t old0 = k0, old1 = k1;
        k0 = k4; k4 = k8; k8 = k2; k2 = k6; k6 = old0;
        k1 = k5; k5 = k9; k9 = k3; k3 = k7; k7 = old1;
    }
    out[0] = ah; out[1] = al; out[2] = bh; out[3] = bl; out[4] = ch; out[5] = cl; out[6] = dh; out[7] = dl;
}
