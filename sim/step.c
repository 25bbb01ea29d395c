// SPDX-License-Identifier: MIT
// One checked instruction. simavr executes opcodes that the chip lacks and lets stray accesses reach
// the host's heap, so everything that can be refused is refused before simavr sees it.

#include "machine.h"

static bool is_skip(const instruction *is)
{
    return is->operation == OP_SKIP_EQUAL || is->operation == OP_SKIP_BIT || is->operation == OP_SKIP_IO;
}

static bool check_opcode(machine *m, const instruction *is, uint16_t opcode)
{
    if (is->operation == OP_INVALID)
        return machine_fault(m, "bad_opcode", "0x%04x is not a defined instruction", opcode);
    if (is->needs & ~m->features)
        return machine_fault(m, "bad_opcode", "this chip has no `%s` instruction", is->name);
    if (is->operation == OP_SPM)
        return machine_fault(m, "unsupported", "`spm` rewrites flash, and its time is not simulated");
    return true;
}

static uint32_t operand_address(const machine *m, const instruction *is)
{
    if (!is->pointer)
        return is->words == 2 ? machine_opcode(m, m->avr->pc + 2) : is->offset;
    const uint16_t address = machine_word(m, is->pointer) + is->offset - (is->step < 0);
    return is->needs & SIM_HAS_ELPM ? (uint32_t)m->view.data[RAMPZ_ADDRESS] << 16 | address : address;
}

static bool check_data(machine *m, uint32_t address, unsigned wanted)
{
    const char *name = wanted == SIM_WRITE ? "stray_write" : "stray_read";
    const char *verb = wanted == SIM_WRITE ? "writes" : "reads";
    if (address > m->view.ram_end)
        return machine_fault(m, name, "%s 0x%04x, beyond the end of RAM at 0x%04x", verb, address,
                             m->view.ram_end);
    if (address < m->view.ram_start && wanted == SIM_READ)
        m->used_peripheral |= address >= 32 && (address < RAMPZ_ADDRESS || address > R_SREG);
    if (!m->in_call || m->view.access[address] & wanted || (address > m->sp && address <= m->stack_top))
        return true;
    return machine_fault(m, name, "%s 0x%04x", verb, address);
}

static bool check_flash(machine *m, uint32_t address)
{
    const bool inside = m->in_call ? address >= m->view.code_start && address < m->view.image_end
                                   : address < m->view.flash_bytes;
    return inside || machine_fault(m, "stray_flash_read", "reads flash at 0x%05x, outside the program", address);
}

static bool check_memory(machine *m, const instruction *is, uint32_t address)
{
    switch (is->operation) {
    case OP_LOAD:
    case OP_SKIP_IO: return check_data(m, address, SIM_READ);
    case OP_STORE:
    case OP_IO_BIT: return check_data(m, address, SIM_WRITE);
    case OP_FLASH: return check_flash(m, address);
    case OP_POP: return check_data(m, machine_word(m, R_SPL) + 1u, SIM_READ);
    case OP_RETURN: return check_data(m, machine_word(m, R_SPL) + m->view.pc_bytes, SIM_READ);
    default: return true;
    }
}

bool machine_track_stack(machine *m)
{
    if (m->sp_half)
        return true;
    sim *view = &m->view;
    m->sp = machine_word(m, R_SPL);
    if (m->sp < view->lowest_sp)
        view->lowest_sp = m->sp;
    const unsigned heap_top = view->heap_top_at ? machine_word(m, view->heap_top_at) : 0;
    const unsigned floor = heap_top > view->stack_floor ? heap_top : view->stack_floor;
    if (m->sp + 1u < floor)
        return machine_fault(m, "stack_overflow", "the stack reached 0x%04x, and data ends at 0x%04x",
                             m->sp + 1, floor - 1);
    return m->sp <= view->ram_end
        || machine_fault(m, "stack_pointer", "SP is 0x%04x, beyond the end of RAM", m->sp);
}

// SP is written a byte at a time, and means nothing in between. avr-gcc puts one instruction between
// the halves; code for a small stack writes only SPL.
static void track_sp_halves(machine *m, const instruction *is, uint32_t address)
{
    if (is->operation == OP_STORE && (address == R_SPL || address == R_SPH) && m->view.ram_end > 0xff) {
        m->sp_half = m->sp_half && m->sp_half != address ? 0 : address;
        m->sp_patience = 3;
    } else if (m->sp_half && --m->sp_patience == 0) {
        m->sp_half = 0;
    }
}

// simavr 1.6 takes some adiw and sbiw opcodes for two words when it skips them. Any one-word opcode
// may stand in for one that is only being measured for its length.
static uint32_t execute(machine *m, const instruction *is)
{
    avr_t *avr = m->avr;
    avr->run_cycle_count = 1;
    if (!is_skip(is) || !m->view.correct_skips || m->table[machine_opcode(m, avr->pc + 2)].operation != OP_WORD)
        return avr_run_one(avr);
    uint8_t *high_byte = &avr->flash[avr->pc + 3];
    const uint8_t saved = *high_byte;
    *high_byte = 0;
    const uint32_t next = avr_run_one(avr);
    *high_byte = saved;
    return next;
}

// What the manual adds to an instruction's base time. No branch changes a flag, so this may run after it.
static unsigned extra_cycles(const machine *m, const instruction *is, uint16_t opcode, uint32_t next)
{
    const uint32_t following = m->avr->pc + 2;
    if (is->operation == OP_BRANCH)
        return m->avr->sreg[opcode & 7] != (opcode >> 10 & 1);
    if (is_skip(is) && next != following)
        return m->table[machine_opcode(m, following)].words == 2 ? 2 : 1;
    return 0;
}

static bool account(machine *m, const instruction *is, uint16_t opcode, uint32_t next, unsigned spent)
{
    sim *view = &m->view;
    const uint32_t pc = m->avr->pc;
    const unsigned extra = extra_cycles(m, is, opcode, next);
    const bool moves_pc = is->operation == OP_CALL || is->operation == OP_RETURN;
    const unsigned manual = is->cycles + extra + (moves_pc ? view->pc_bytes - 2 : 0);
    if (spent != manual)
        return machine_fault(m, "timing", "simavr charged %u cycles for `%s`, and the manual says %u", spent,
                             is->name, manual);
    view->cycles += spent;
    view->cycles_avrxt += is->cycles_avrxt + extra;
    view->trace = (view->trace ^ pc) * 0x100000001b3u + spent;
    if (view->cycles_at) {
        view->cycles_at[pc / 2] += spent;
        view->count_at[pc / 2]++;
    }
    return true;
}

const instruction *machine_step(machine *m)
{
    avr_t *avr = m->avr;
    const uint16_t opcode = machine_opcode(m, avr->pc);
    const instruction *is = &m->table[opcode];
    const uint32_t address = operand_address(m, is);
    if (!check_opcode(m, is, opcode) || !check_memory(m, is, address))
        return NULL;
    if (m->view.follow_secrets && !secrets_follow(m, is, address))
        return NULL;

    const avr_cycle_count_t before = avr->cycle;
    const uint32_t next = execute(m, is);
    track_sp_halves(m, is, address);
    if (!account(m, is, opcode, next, avr->cycle - before))
        return NULL;
    if (machine_word(m, R_SPL) != m->sp && !machine_track_stack(m))
        return NULL;
    if (next < m->view.code_start || next >= m->view.code_end) {
        machine_fault(m, "wild_jump", "`%s` leads to 0x%05x, outside the program", is->name, next);
        return NULL;
    }
    avr->pc = next;
    return is;
}
