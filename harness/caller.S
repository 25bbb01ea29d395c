// SPDX-License-Identifier: MIT
// The firmware around a function under test. The C start-up code runs as far as `main`; from there
// the runner makes each call itself.
    .section .text.avrcipher_harness, "ax", @progbits

    .weak   main
main:
1:  rjmp    1b

// The return address of every call.
    .global avrcipher_harness_return
avrcipher_harness_return:
    rjmp    avrcipher_harness_return

// An interrupt handler that keeps the ABI, and leaves different bytes below SP each time it runs.
    .global avrcipher_harness_interrupt
avrcipher_harness_interrupt:
    push    r0
    in      r0, 0x3f                    // SREG
    push    r0
    com     r0
    push    r0
    eor     r0, r30
    push    r0
    pop     r0
    pop     r0
    pop     r0
    out     0x3f, r0
    pop     r0
    reti
