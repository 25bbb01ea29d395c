// SPDX-License-Identifier: MIT
//: cipher = "klein64"
//: profile = "fast_no_renaming"
//: summary = "`fast`, with real moves for the rotations of state and key, so every round is the same code."
//: encrypt_only = true
//: context_bytes = 8
#include "../../asm/klein/avrcipher_klein_fast.h"
#ifdef AVRCIPHER_ASM

// Every round now reads the registers of turn 0 and writes those of turn 1. Before the next one,
// turn the rings and the subkey back. The first round needs none of this: its input was just loaded.
.purgem _klein_turn
.macro _klein_turn
    .if turn == 1
        _step   permute
        movw    22, 24
        movw    24, 26
        movw    26, 18
        movw    18, 20
        movw    20, 26
        _klein_key_move 1, ZL
    .endif
    .set round, round + 1
    .set turn, 1
.endm

_klein_fast_encryption AVRCIPHER_STEM, 8

#endif
