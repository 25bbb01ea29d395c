// SPDX-License-Identifier: MIT
//: cipher  = "skipjack"
//: profile = "fast"
//: summary = "Unrolled, with block and key in registers and F in flash."
#include "avrcipher_skipjack_asm.h"
#ifdef AVRCIPHER_ASM

.set KEY,   0                           // r0-r9
.set TEMP,  10
.set SPARE, XL                          // A fifth word, beside the four in r18-r25

// The byte of a word that indexes G's first look-up, and the other one.
#define FIRST(word) ((word) + 1 - backwards)
#define SECOND(word) ((word) + backwards)
#define K(step, i) (KEY + KEY_INDEX(step, i))

// Add to a word what it owes. Clobbers ZL.
.macro _skipjack_settle word
    .if OWED(\word)
        _step   mix
        ldi     ZL, OWED(\word)
        eor     LOW(\word), ZL
        _skipjack_owe \word, OWED(\word)
    .endif
.endm

// The macros that look up expect F's page in ZH, and clobber ZL.

// result = old ^ F[index ^ key], where a low byte as index still owes `debt`.
.macro _skipjack_round result, old, index, key, debt=0
    .if (\debt) && ((\index) & 1)
        _step   mix
        ldi     ZL, \debt
        _step   add_key
        eor     ZL, \index
    .else
        _step   add_key
        mov     ZL, \index
    .endif
    eor     ZL, \key
    _step   sub
    .if (\result) == (\old)
        _lpm    ZL
        eor     \result, ZL
    .else
        _lpm    \result
        eor     \result, \old
    .endif
.endm

// result = G(word). Adding the word's debt to two indexes costs as much as settling it, and passes it
// on to the result, where it may cancel a later step number. The bits of `deferring` pick the steps
// that do so. Any choice gives the same answer; harness/search/skipjack_numbers.py finds the cheapest.
.macro _skipjack_g_into result, word, step
    .if !((deferring >> (\step)) & 1)
        _skipjack_settle \word
    .endif
    .set debt, OWED(\word)
    _skipjack_round SECOND(\result), SECOND(\word), FIRST(\word), K(\step, 0), debt
    _skipjack_round FIRST(\result), FIRST(\word), SECOND(\result), K(\step, 1), debt
    _skipjack_round SECOND(\result), SECOND(\result), FIRST(\result), K(\step, 2), debt
    _skipjack_round FIRST(\result), FIRST(\result), SECOND(\result), K(\step, 3), debt
    _skipjack_owe \result, (OWED(\result) ^ debt)
.endm

.macro _skipjack_g word, step
    _skipjack_g_into \word, \word, \step
.endm

// ZL = F[ZL ^ key]
.macro _skipjack_chain key
    _step   add_key
    eor     ZL, \key
    _step   sub
    _lpm    ZL
.endm

// target ^= G(word), for the price of G alone: its last two indexes are made in ZL and go from there
// into the target, so nothing has to copy them. Clobbers TEMP.
.macro _skipjack_add_g target, word, step
    _skipjack_settle \word
    _skipjack_round TEMP, SECOND(\word), FIRST(\word), K(\step, 0)
    mov     ZL, TEMP
    _skipjack_chain K(\step, 1)
    eor     ZL, FIRST(\word)
    eor     FIRST(\target), ZL
    _skipjack_chain K(\step, 2)
    eor     ZL, TEMP
    eor     SECOND(\target), ZL
    _skipjack_chain K(\step, 3)
    eor     FIRST(\target), ZL
.endm

// Four steps of rule B, after the XOR that opens the first. Their inputs wa, wd, wc, wb are all known,
// and each G is only ever added to the next step's input. So they run last to first: by then that
// input has been through its own G, and can take the sum.
.macro _skipjack_rule_b
    _skipjack_g_into spare, wb, step + 3
    _skipjack_add_g wb, wc, step + 2
    _skipjack_owe wb, NUMBER(step + 3)
    _skipjack_add_g wc, wd, step + 1
    _skipjack_owe wc, NUMBER(step + 2)
    _skipjack_add_g wd, wa, step
    _skipjack_owe wd, NUMBER(step + 1)
    .set freed, wa
    _skipjack_rename wd, spare, wb, wc
    .set spare, freed
    .set step, step + 4
.endm

.macro _skipjack_fast name, direction, deferred
    .set backwards, \direction
    .set deferring, \deferred

    _function \name\()_init
    _step   io
    movw    XL, 24
    movw    ZL, 22
    .rept 10
        ld      0, Z+
        st      X+, 0
    .endr
    ret
    _end    \name\()_init

    _function \name
    _save   KEY, TEMP
    _tables_open skipjack_f, flash_page
    _step   io
    push    22
    push    23
    movw    ZL, 24
    _each 10, ld KEY + n, Z+
    movw    ZL, 20
    _skipjack_load
    _step   sub
    _page   ZH, skipjack_f, flash_page
    .set spare, SPARE
    .rept 2
        _skipjack_rule_a _skipjack_g, _skipjack_add
        _skipjack_rule_b
        _skipjack_add wb, wa
        _skipjack_owe wb, NUMBER(step)
        _skipjack_rule_b
    .endr
    .irp word, wa, wb, wc, wd
        _skipjack_settle \word
    .endr
    _skipjack_store
    _tables_close flash_page
    _restore KEY, TEMP
    clr     1
    ret
    _end    \name
.endm

_table skipjack_f, flash_page, _skipjack_f_bytes
_skipjack_fast avrcipher_skipjack_fast_encrypt, 0, 0x8816
_skipjack_fast avrcipher_skipjack_fast_decrypt, 1, 0x881c

#endif
