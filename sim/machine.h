// SPDX-License-Identifier: MIT
// The runner's private state, and the checked step that calls and whole runs share.
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H
#include <sim_avr.h>
#include <stdio.h>      // Before sim_core.h, which uses it
#include <sim_core.h>

#include "decode.h"
#include "runner.h"

enum { RAMPZ_ADDRESS = 0x5b, EIND_ADDRESS = 0x5c };

typedef struct {
    sim view;                   // First, so that the caller's pointer is also ours
    avr_t *avr;
    const instruction *table;
    unsigned features;

    bool in_call;               // Enforce `access`; otherwise the whole chip belongs to the program
    uint16_t stack_top;         // In a call: the last byte of the function's own stack
    uint16_t sp;                // As last written whole
    uint8_t sp_half;            // The half of SP just written, while the other may still follow
    uint8_t sp_patience;        // Instructions for which it may
    bool used_peripheral;       // Set by an instruction that reads one
    uint16_t declassify_sp;     // SP on entry to a function whose result is public, or 0

    struct run *run;            // firmware.c
} machine;

// Check and execute one instruction. NULL on a fault.
const instruction *machine_step(machine *m);

// Record a fault at the current instruction. Always false.
__attribute__((format(printf, 3, 4))) bool machine_fault(machine *m, const char *name, const char *format, ...);

// Follow SP after it may have moved. False on a fault.
bool machine_track_stack(machine *m);

// secrets.c: carry secrecy through an instruction about to run, whose memory operand is at
// `address`. False if control flow depends on a secret.
bool secrets_follow(machine *m, const instruction *is, uint32_t address);

// firmware.c
void run_free(struct run *run);

static inline uint16_t machine_word(const machine *m, unsigned address)
{
    return m->view.data[address] | m->view.data[address + 1] << 8;
}

static inline uint16_t machine_opcode(const machine *m, uint32_t pc)
{
    return m->avr->flash[pc] | m->avr->flash[pc + 1] << 8;
}

#endif
