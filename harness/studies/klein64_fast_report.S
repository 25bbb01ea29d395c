// SPDX-License-Identifier: MIT
//: cipher = "klein64"
//: profile = "fast_report"
//: summary = "The shipped `fast` rounds, counted as the KLEIN report counts."
//: convention = "registers"
//: encrypt_only = true
//: chips = ["attiny45"]
#include "../../asm/klein/avrcipher_klein_fast.h"
#include "klein_report.h"
#ifdef AVRCIPHER_ASM

.purgem _klein_fast_input
.macro _klein_fast_input i
    _report_ldi ZL, \i, AVRCIPHER_KLEIN64_BLOCK
.endm

// A byte goes where another round would have put it.
.purgem _klein_fast_output
.macro _klein_fast_output i, src
    _klein_fast_register target, \i, turn
    mov     target, \src
    _report_result \i, target
.endm

_klein_sbox_table flash_page
_report_enter AVRCIPHER_STEM
_klein_fast_rounds
_report_leave AVRCIPHER_STEM

#endif
