// SPDX-License-Identifier: MIT
// The KLEIN report's way of counting: inputs by `ldi`, the result left in registers, nothing saved.
#ifdef AVRCIPHER_ASM

// dst = entry i of `list`. dst is r16 or above.
.macro _report_ldi dst, i, list:vararg
    .set entry, 0
    .irp byte, \list
        .if entry == (\i)
            ldi     \dst, \byte
        .endif
        .set entry, entry + 1
    .endr
.endm

// Open the function and put the key in r0-r7, which `ldi` cannot reach. Clobbers ZL.
.macro _report_enter stem
    _klein_variant 8, 0
    _klein_start 0
    _function \stem\()_encrypt
    _tables_open klein_sbox, flash_page
    _step   io
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        _report_ldi ZL, \i, AVRCIPHER_KLEIN64_KEY
        mov     K(\i), ZL
    .endr
.endm

// Tell the harness that byte i of the result is in `register`.
.macro _report_result i, register
    .global avrcipher_result_\i
    .set avrcipher_result_\i, \register
.endm

.macro _report_leave stem
    _step   saves
    _tables_close flash_page
    ret
    _end    \stem\()_encrypt
.endm

#endif
