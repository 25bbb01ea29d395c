// SPDX-License-Identifier: MIT
// Firmware that runs one direction of one kernel under Avrora, prints the block and stops.
// The harness defines INIT (unless the key is baked), TRANSFORM, KEY, BLOCK and the two sizes.
    .global __do_copy_data
    .global __do_clear_bss

    .data
key:
    .byte   KEY
block:
    .byte   BLOCK

    .section .bss
context:
    .skip   CONTEXT_BYTES + 1
output:
    .skip   OUTPUT_BYTES
    .global debugbuf1                   // Avrora's c-print monitor watches this name
    .type   debugbuf1, @object
debugbuf1:
    .skip   5
    .size   debugbuf1, 5

.macro _word register, value
    ldi     \register, lo8(\value)
    ldi     \register + 1, hi8(\value)
.endm

.macro _tell offset, value
    ldi     24, \value
    sts     debugbuf1 + \offset, 24
.endm

    .text
    .global main
main:
#ifdef INIT
    _word   24, context
    _word   22, key
call_init:
    call    INIT
    _word   24, context
    _word   22, output
    _word   20, block
#else
    _word   24, output
    _word   22, block
#endif
call_transform:
    call    TRANSFORM
    _tell   1, lo8(output)
    _tell   2, hi8(output)
    _tell   3, OUTPUT_BYTES
    _tell   0, 7                        // Written last: dump those bytes in hex
    break
1:  rjmp    1b
