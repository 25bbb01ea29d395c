// SPDX-License-Identifier: MIT
//: cipher        = "curupira2_96"
//: profile       = "fast_no_renaming"
//: summary       = "As fast, with real moves for the permutation and for the turn of the key register."
//: context_bytes = 12
//: encrypt_only  = true
.set renaming, 0
#include "../../asm/curupira/avrcipher_curupira2_ring.h"
_curupira_fast_encrypt AVRCIPHER_STEM, 12, 10
