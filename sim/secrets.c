// SPDX-License-Identifier: MIT
// Following secrets through registers, flags and memory.
//
// Each byte has a mask of the bits that may depend on a secret; SREG's mask is kept at its address.
// The masks depend on the path taken but not on the secrets' values, so one run that meets no secret
// branch stands for every secret. AVR has no cache: a load from a secret address is no leak of time,
// and only makes the loaded byte secret.
#include <string.h>

#include "machine.h"

enum { ALL = 0xff, ZERO_FLAG = 2 };

static uint8_t spread(unsigned mask)
{
    return mask ? ALL : 0;
}

static bool leak(machine *m, const instruction *is, const char *what)
{
    return machine_fault(m, "secret_branch", "%s (`%s`) depends on a secret", what, is->name);
}

// The instructions that compute. A flag that they read feeds everything, but Z feeds only Z.
static void compute(uint8_t *secret, const instruction *is)
{
    const uint8_t carried = secret[R_SREG] & is->flags_in;
    uint8_t *d = &secret[is->d];
    const uint8_t r = secret[is->r], flags = carried & ~ZERO_FLAG;
    const uint8_t unless_same = is->d == is->r ? 0 : *d | r;    // x - x and x ^ x are 0 whatever x is
    uint8_t result = 0;
    switch (is->operation) {
    case OP_ARITHMETIC: result = *d = spread(*d | r | flags); break;
    case OP_SUBTRACT: result = *d = spread(unless_same | flags); break;
    case OP_COMPARE: result = unless_same | flags; break;
    case OP_LOGIC: result = *d |= r; break;
    case OP_XOR: result = *d = unless_same; break;
    case OP_UNARY: result = *d = spread(*d | flags); break;
    case OP_COMPARE_CONSTANT: result = *d; break;
    case OP_AND_CONSTANT: result = *d &= is->constant; break;
    case OP_OR_CONSTANT: result = *d &= ~is->constant; break;
    case OP_CONSTANT: *d = 0; break;
    case OP_MOVE: *d = r; break;
    case OP_MOVE_WORD: memmove(d, &secret[is->r], 2); break;
    case OP_WORD: result = d[1] = spread(d[0] | d[1]); d[0] = spread(d[0]); break;
    case OP_MULTIPLY: result = secret[0] = secret[1] = spread(*d | r); break;
    case OP_FLAG: secret[R_SREG] &= ~is->constant; break;
    case OP_BIT_STORE: result = *d & is->constant; break;
    case OP_BIT_LOAD: *d = (*d & ~is->constant) | (spread(flags) & is->constant); break;
    default: return;
    }
    secret[R_SREG] = (secret[R_SREG] & ~is->flags_out) | (spread(result) & is->flags_out) | (carried & ZERO_FLAG);
}

// Whether the pointer is secret. Stepping it carries from the low byte into the high one.
static uint8_t use_pointer(uint8_t *secret, const instruction *is)
{
    if (!is->pointer)
        return 0;
    uint8_t *pointer = &secret[is->pointer];
    const uint8_t mask = spread(pointer[0] | pointer[1] | (is->needs & SIM_HAS_ELPM ? secret[RAMPZ_ADDRESS] : 0));
    if (is->step) {
        pointer[0] = spread(pointer[0]);
        pointer[1] = mask;
    }
    return mask;
}

// After a store to a secret address, any byte of that buffer may have changed. Elsewhere the extent
// of the array is not known, so the check refuses rather than pass what it cannot follow.
static bool store_anywhere(machine *m, uint32_t address)
{
    const sim *view = &m->view;
    if (!m->in_call || !(view->access[address] & SIM_WRITE))
        return machine_fault(m, "secret_address", "a store's address depends on a secret, outside any buffer");
    while (address && view->access[address - 1] & SIM_WRITE)
        address--;
    for (; view->access[address] & SIM_WRITE; address++)
        view->secret[address] = ALL;
    return true;
}

static bool store(machine *m, const instruction *is, uint32_t address)
{
    uint8_t *secret = m->view.secret;
    if (use_pointer(secret, is))
        return store_anywhere(m, address);
    secret[address] = secret[is->d];
    if (secret[address] && (address == R_SPL || address == R_SPH))
        return machine_fault(m, "secret_address", "the stack pointer depends on a secret");
    return true;
}

static bool leave(machine *m, const instruction *is, uint16_t sp)
{
    uint8_t *secret = m->view.secret;
    for (unsigned i = 1; i <= m->view.pc_bytes; i++)
        if (secret[sp + i])
            return leak(m, is, "a return address");
    if (sp == m->declassify_sp)
        m->declassify_sp = secret[24] = secret[25] = 0;
    return true;
}

bool secrets_follow(machine *m, const instruction *is, uint32_t address)
{
    sim *view = &m->view;
    uint8_t *secret = view->secret;
    const uint16_t sp = machine_word(m, R_SPL);
    for (unsigned i = 0; i < SIM_MOST_DECLASSIFIED && view->declassified[i]; i++)
        if (view->declassified[i] == m->avr->pc && !m->declassify_sp)
            m->declassify_sp = sp;

    switch (is->operation) {
    case OP_LOAD: secret[is->d] = use_pointer(secret, is) | secret[address] | view->ram_source[address]; return true;
    case OP_FLASH: secret[is->d] = use_pointer(secret, is) | view->flash_source[address]; return true;
    case OP_STORE: return store(m, is, address);
    case OP_PUSH: secret[sp] = secret[is->d]; return true;
    case OP_POP: secret[is->d] = secret[sp + 1]; return true;
    case OP_BRANCH: return !(secret[R_SREG] & is->constant) || leak(m, is, "a branch");
    case OP_SKIP_EQUAL: return is->d == is->r || !(secret[is->d] | secret[is->r]) || leak(m, is, "a skip");
    case OP_SKIP_BIT: return !(secret[is->d] & is->constant) || leak(m, is, "a skip");
    case OP_SKIP_IO: return !(secret[address] & is->constant) || leak(m, is, "a skip");
    case OP_CALL:
        memset(&secret[sp + 1 - view->pc_bytes], 0, view->pc_bytes);
        __attribute__((fallthrough));
    case OP_JUMP:
        return !(use_pointer(secret, is) || (is->needs & SIM_HAS_EIJMP && secret[EIND_ADDRESS]))
            || leak(m, is, "an indirect jump");
    case OP_RETURN: return leave(m, is, sp);
    default: compute(secret, is); return true;
    }
}
