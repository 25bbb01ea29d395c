// SPDX-License-Identifier: MIT
// The shipped `merged` rounds, built as the KLEIN report built them, and again without each trick
// for which it claims a saving. Each variant replaces one or two of the shipped macros.
//: cipher = "klein64"
//: convention = "registers"
//: encrypt_only = true
//: chips = ["attiny45"]
//:
//: [[kernel]]
//: profile = "merged_report"
//: summary = "The report's kernel, with every trick."
//:
//: [[kernel]]
//: profile = "report_copied_terms"
//: summary = "Without `lpm then eor`: the first term of each sum is copied to its register."
//: defines = ["COPIED_TERMS=1"]
//:
//: [[kernel]]
//: profile = "report_same_order"
//: summary = "Without the table order: both columns take the tables in the order 2, 3, 1."
//: defines = ["SAME_ORDER=1"]
//:
//: [[kernel]]
//: profile = "report_page_reloaded"
//: summary = "Without the last trick: the key schedule loads the S-box page again."
//: defines = ["PAGE_RELOADED=1"]
//:
//: [[kernel]]
//: profile = "report_unmerged"
//: summary = "Without merging: SubNibbles on its own, then plain tables for 2x and 3x."
//: defines = ["UNMERGED=1", "PAGE_RELOADED=1"]
//:
//: [[kernel]]
//: profile = "report_unmerged_no_reuse"
//: summary = "Without merging, and without reusing an index from one table to the next."
//: defines = ["UNMERGED=1", "PAGE_RELOADED=1", "NO_REUSE=1"]
#include "../../asm/klein/avrcipher_klein_merged.h"
#include "klein_report.h"
#ifdef AVRCIPHER_ASM

#ifdef COPIED_TERMS
.purgem _klein_merged_first_term
.macro _klein_merged_first_term dst, factor, index
    _klein_merged_lookup MERGED_TEMP, \factor, \index
    _step   mix
    mov     \dst, MERGED_TEMP
.endm
#endif

#ifdef SAME_ORDER
.purgem _klein_merged_passes
.macro _klein_merged_passes
    .irp first, 0, 4
        _klein_merged_pass 2, \first, 1, 0, 1, 2, 3
        _klein_merged_pass 3, \first, 0, 3, 2, 1, 0
        _klein_merged_pass 1, \first, 0, 0, 1, 2, 3
    .endr
.endm
#endif

#ifdef PAGE_RELOADED
.purgem _klein_key_substitute
.macro _klein_key_substitute place
    _page   ZH, klein_sbox, \place
    _each 2, _lookup \place, K(HALF + 1 + n), K(HALF + 1 + n)
.endm
#endif

#ifdef UNMERGED
#ifdef NO_REUSE
#define SECOND_ORDER 0, 1, 2, 3
#else
#define SECOND_ORDER 3, 2, 1, 0
#endif

_rijndael_times_table 2, flash_page
_rijndael_times_table 3, flash_page

.purgem _klein_merged_page
.macro _klein_merged_page factor
    _page   ZH, rijndael_times\factor, flash_page
.endm

.purgem _klein_merged_passes
.macro _klein_merged_passes
    _step   sub
    _page   ZH, klein_sbox, flash_page
    _each 8, _lookup flash_page, MERGED_STATE(n), MERGED_STATE(n)
    _klein_merged_pass 2, 0, 1, 0, 1, 2, 3
    _klein_merged_pass 3, 0, 0, SECOND_ORDER
    _klein_merged_pass 3, 4, 1, 0, 1, 2, 3
    _klein_merged_pass 2, 4, 0, SECOND_ORDER
    .irp row, 1, 2
        _each 8, eor MERGED_ROW(n & 4, n + \row), MERGED_STATE(n + 2)
    .endr
.endm
#endif

_klein_merged_tables
_report_enter AVRCIPHER_STEM
.irp i, 0, 1, 2, 3, 4, 5, 6, 7
    _report_ldi MERGED_STATE(\i), \i, AVRCIPHER_KLEIN64_BLOCK
.endr
_klein_merged_rounds
.irp i, 0, 1, 2, 3, 4, 5, 6, 7
    _report_result \i, MERGED_STATE(\i)
.endr
_report_leave AVRCIPHER_STEM

#endif
