// SPDX-License-Identifier: MIT
// CURUPIRA-1's key schedule for the `fast` data path.
//
// Rows 1 and 2 of the key register turn by renaming. Row 0 stays, and for a 192-bit key it is on the
// stack. A step adds m = 1C (a^b^c) to all three bytes of each column, or 1D (a^b^c) on the way back.
// That leaves b^c as it was, which is the form in which the data path wants its key.
#include "avrcipher_curupira_asm.h"
#ifdef AVRCIPHER_ASM

// The registers of column j after `turns` steps. Row 0 comes last, if it is in registers at all.
#define ROW1(j) (((j) + turns) % columns)
#define ROW2(j) (columns + (((j) + ((columns - 1) * turns)) % columns))
#define ROW0(j) ((2 * columns) + (j))
#define IN_ROW(i, row) (((((i) % 3) == row) & 1) * ROW##row((i) / 3))
#define K(i) (IN_ROW(i, 0) + IN_ROW(i, 1) + IN_ROW(i, 2))

// The constants that row 0 of columns 4 to 7 still lacks, a byte each. See _rows_add_constant.
#define OWED(j) (((owed >> (8 * ((j) & 3))) & 0xff) * ((j) >> 2))

.macro _key_plan
    .set columns, key_bytes / 3
    .set key_uses_y, key_bytes / 24
    .set key_registers, key_bytes - (columns * key_uses_y)
.endm

.macro _key_row0 j
    .if key_uses_y
        ldd     ZL, Y + 1 + \j
    .else
        mov     ZL, ROW0(\j)
    .endif
.endm

.macro _rows_spill j
    ldd     0, Z + (3 * (\j))
    push    0
.endm

.macro _key_open
    .set turns, 24 * columns            // Whole turns, to count down from
    .set owed, 0
    _step   io
    movw    ZL, 24
    .if key_uses_y
        _each columns, _rows_spill (columns - 1 - n)
        _get_sp YL
    .else
        _each columns, ldd ROW0(n), Z + (3 * n)
    .endif
    _each columns, ldd ROW1(n), Z + (3 * n) + 1
    _each columns, ldd ROW2(n), Z + (3 * n) + 2
.endm

.macro _key_close
    .if key_uses_y
        _frame_close columns, ZL
    .endif
.endm

// Add column j's constant for step `step` to A. Beyond the round key's four columns only the sum
// reads A, and that can start from an ldi: there the constants are just noted, as `owed`.
.macro _rows_add_constant j, step
    _curupira_sbox constant, ((columns * ((\step) - 1)) + \j)
    .if \j < 4
        ldi     ZL, constant
        eor     A, ZL
    .else
        .set owed, owed ^ (constant << (8 * (\j - 4)))
    .endif
.endm

// One column of a step, given b^c in row 2. Expects the page of 1C or 1D in ZH.
.macro _rows_column j, direction, with_constants
    .if key_uses_y
        .set A, STATE                   // Borrowed by _rows_columns
        ldd     A, Y + 1 + \j
    .else
        .set A, ROW0(\j)
    .endif
    .if (\with_constants) && ((\direction) > 0)
        _rows_add_constant \j, round
    .endif
    .if OWED(\j)
        ldi     ZL, OWED(\j)
        eor     ZL, A
    .else
        mov     ZL, A
    .endif
    eor     ZL, ROW2(\j)
    _lpm    ZL
    eor     A, ZL
    eor     ROW1(\j), ZL
    .if (\with_constants) && ((\direction) < 0)
        _rows_add_constant \j, (round + 1)
    .endif
    .if key_uses_y
        std     Y + 1 + \j, A
    .endif
.endm

// Emit insn for each column n that is at most `reach` places from the round key. A step moves bytes
// by one place, so near the end the other columns no longer matter.
.macro _rows_within reach, insn:vararg
    .set n, 0
    .rept columns
        .if (n <= (3 + (\reach))) || (n >= (columns - (\reach)))
            \insn
        .endif
        .set n, n + 1
    .endr
.endm

// Turn row 2 into the sum of rows 1 and 2, or back.
.macro _rows_toggle_sums reach
    _rows_within \reach, eor ROW2(n), ROW1(n)
.endm

.macro _rows_columns factor, direction, reach, with_constants
    _curupira_times_table \factor, flash_page
    _page   ZH, curupira_times\factor, flash_page
    _rows_toggle_sums \reach
    .if key_uses_y
        push    STATE
    .endif
    _rows_within \reach, _rows_column n, \direction, \with_constants
    .if key_uses_y
        pop     STATE
    .endif
.endm

.macro _rows_backward reach, with_constants
    _rows_columns 29, -1, \reach, \with_constants
    _rows_toggle_sums \reach
    .set turns, turns - 1
.endm

.macro _key_step direction
    .if (\direction) > 0
        .if key_has_sums
            _rows_toggle_sums (rounds - round + 1)
        .endif
        .set turns, turns + 1
        _rows_columns 28, 1, (rounds - round), 1
        .set key_has_sums, 1
    .else
        _rows_backward (round + 1), 1
    .endif
.endm

// Pass `carried` through one row of the zero key, in the order of the columns listed.
.macro _rows_turn_zero_key row, order:vararg
    .irp j, \order, \order              // The first lap only fetches the byte that wraps around
        .if \j < columns
            .set displaced, zero\row\()_\j
            .if visited >= columns
                .set zero\row\()_\j, carried
            .endif
            .set carried, displaced
            .set visited, (visited + 1) % (2 * columns)
        .endif
    .endr
.endm

.macro _rows_zero_key_column j
    _curupira_sbox constant, ((columns * round) + \j)
    .set zero0_\j, zero0_\j ^ constant
    _gf_multiply term, (zero0_\j ^ zero1_\j ^ zero2_\j), 28
    .set zero0_\j, zero0_\j ^ term
    .set zero1_\j, zero1_\j ^ term
    .set zero2_\j, zero2_\j ^ term
.endm

// Run the schedule on the zero key at assembly time, leaving its last value in zero<row>_<column>.
.macro _rows_zero_key
    _gf_field CURUPIRA_FIELD
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .set zero0_\j, 0
        .set zero1_\j, 0
        .set zero2_\j, 0
    .endr
    .set round, 0
    .set visited, 0
    .rept rounds
        _rows_turn_zero_key 1, 7, 6, 5, 4, 3, 2, 1, 0
        _rows_turn_zero_key 2, 0, 1, 2, 3, 4, 5, 6, 7
        .irp j, 0, 1, 2, 3, 4, 5, 6, 7
            _rows_zero_key_column \j
        .endr
        .set round, round + 1
    .endr
.endm

// Store column j plus that column of the zero key's last register.
.macro _rows_store j
    .if key_uses_y
        ldd     21, Y + 1 + \j
        .set A, 21
    .else
        .set A, ROW0(\j)
    .endif
    _rows_store_sum A, zero0_\j
    _rows_store_sum ROW1(\j), zero1_\j
    _rows_store_sum ROW2(\j), zero2_\j
.endm

.macro _rows_store_sum register, value
    ldi     20, \value
    eor     20, \register
    st      Z+, 20
.endm

// The context for decryption is the last value of the register. The schedule is affine and its linear
// part has order N, the key's length in bytes. So R steps forward are N - R steps back without the
// constants, plus what the zero key would give.
.macro _key_decrypt_init name
    _rows_zero_key
    _fast_init_enter \name
    .rept (key_bytes - (rounds % key_bytes)) % key_bytes
        _rows_backward columns, 0
    .endr
    _step   io
    movw    ZL, 18
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .if \j < columns
            _rows_store \j
        .endif
    .endr
    _fast_init_leave \name
.endm

#include "avrcipher_curupira_fast.h"    // After K, which it expands
#endif
