// SPDX-License-Identifier: MIT
// CURUPIRA-2's key schedule for the `fast` data path, with 144- and 192-bit keys as implemented.
//
// The feedback lands behind the round key, so round key r is bytes r .. r + 11 of one sequence z.
// With N key bytes k and u[i] = k[i] ^ S[i]:
//
//   z[m] = (m < N ? k[m] : u[m - N]) ^ low(u[m - N + 1]) ^ high(u[m - N + 2])
//
// leaving out terms with a negative index. That holds while no byte that took feedback is fed back
// itself. Registers hold a window of 12 bytes, and each byte is made from the context as it enters:
// nothing spills, feedback that no round key sees is never computed, and both directions start from
// the key itself.
#include "avrcipher_curupira_asm.h"
#ifdef AVRCIPHER_ASM

#define K(i) (((i) + round) % 12)

.macro _key_plan
    .if rounds > ((2 * key_bytes) - 17)
        .error "too many rounds for CURUPIRA-2's window on a key of this size"
    .endif
    .set key_uses_y, 1
    .set key_slides, 1
    .set key_registers, 12
    _curupira_table high, flash_page
    _curupira_table low, flash_page
.endm

.macro _key_row0 j
    mov     ZL, K(3 * \j)
.endm

// dst ^= map(k[index]). Both maps are linear, so the part due to S[index] joins `constants`.
.macro _window_term dst, map, index
    .if (\index) >= 0
        ldd     ZL, Y + (\index)
        _page   ZH, curupira_\map, flash_page
        _lpm    ZL
        eor     \dst, ZL
        _curupira_sbox constant, (\index)
        _curupira_\map constant, constant
        .set constants, constants ^ constant
    .endif
.endm

// Make byte i of the round key. Expects the context in Y.
.macro _window_fill i
    .set past, round + (\i) - key_bytes
    .if past < 0
        .set constants, 0
        ldd     K(\i), Y + key_bytes + past
    .else
        _curupira_sbox constants, past
        ldd     K(\i), Y + past
    .endif
    _window_term K(\i), low, (past + 1)
    _window_term K(\i), high, (past + 2)
    .if constants
        ldi     ZL, constants
        eor     K(\i), ZL
    .endif
.endm

.macro _key_open
    _step   schedule
    movw    YL, 24
    _each 12, _window_fill n
.endm

.macro _key_close
.endm

.macro _key_step direction
    .if (\direction) > 0
        _window_fill 11
    .else
        _window_fill 0
    .endif
.endm

.macro _key_decrypt_init name
    _copy_function \name, key_bytes
.endm

#include "avrcipher_curupira_fast.h"    // After K, which it expands
#endif
