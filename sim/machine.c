// SPDX-License-Identifier: MIT
// Opening and closing a simulated chip.
#include "machine.h"

#include <avr_eeprom.h>
#include <avr_uart.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DATA_SPACE = 1 << 16 };

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

// By default simavr sleeps in real time along with the chip.
static void stay_awake(avr_t *avr, avr_cycle_count_t cycles)
{
    (void)avr, (void)cycles;
}

static void keep_serial_byte(avr_irq_t *irq, uint32_t value, void *parameter)
{
    (void)irq;
    sim *view = parameter;
    if (view->serial_length < SIM_SERIAL_BYTES)
        view->serial[view->serial_length++] = value;
}

// Some of simavr's cores print as they start, which would end up in the caller's JSON.
static int init_silently(avr_t *avr)
{
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    const int failed = avr_init(avr);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(nowhere);
    return failed;
}

static void listen_to_uarts(machine *m)
{
    for (char name = '0'; name <= '3'; name++) {
        uint32_t flags = 0;             // No echo, and no real-time pause when the program polls
        avr_irq_t *output = avr_io_getirq(m->avr, AVR_IOCTL_UART_GETIRQ(name), UART_IRQ_OUTPUT);
        if (output) {
            avr_ioctl(m->avr, AVR_IOCTL_UART_SET_FLAGS(name), &flags);
            avr_irq_register_notify(output, keep_serial_byte, m);
        }
    }
}

// simavr's USB endpoints abort the process on writes that a chip would take. With no host attached
// they have nothing to do, so their registers, UEINTX to UEINT, become plain memory.
static void unplug_usb(avr_t *avr)
{
    for (const avr_io_t *module = avr->io_port; module; module = module->next)
        if (module->kind && strcmp(module->kind, "usb") == 0)
            for (unsigned address = 0xe8; address <= 0xf4; address++)
                memset(&avr->io[AVR_DATA_TO_IO(address)], 0, sizeof *avr->io);
}

sim *sim_open(const char *mcu, unsigned features, uint32_t hertz, const uint8_t *image, uint32_t start,
              uint32_t length)
{
    avr_global_logger_set(stay_quiet);
    avr_t *avr = avr_make_mcu_by_name(mcu);
    if (!avr || (uint64_t)start + length > avr->flashend + 1 || init_silently(avr)) {
        free(avr);
        return NULL;
    }
    avr->frequency = hertz;
    avr->sleep = stay_awake;
    avr->pc = avr->reset_pc = start;

    // Room to look past the last instruction, and for whatever a peripheral model may touch.
    const uint32_t flash_bytes = avr->flashend + 1;
    avr->flash = realloc(avr->flash, flash_bytes + 8);
    memset(avr->flash + flash_bytes, 0xff, 8);
    memcpy(avr->flash + start, image, length);
    avr->data = realloc(avr->data, DATA_SPACE);
    memset(avr->data + avr->ramend + 1, 0, DATA_SPACE - avr->ramend - 1);

    machine *m = calloc(1, sizeof *m);
    m->avr = avr;
    m->table = decode_table();
    m->features = features;
    m->sp = avr->ramend;
    m->view = (sim){
        .code_start = start, .code_end = start + length, .image_end = start + length,
        .correct_skips = true, .data = avr->data, .access = calloc(1, DATA_SPACE),
        .secret = calloc(1, DATA_SPACE), .ram_source = calloc(1, DATA_SPACE),
        .flash_source = calloc(1, flash_bytes),
        .ram_end = avr->ramend, .flash_bytes = flash_bytes, .pc_bytes = avr->address_size,
        .lowest_sp = avr->ramend,
    };
    listen_to_uarts(m);
    unplug_usb(avr);
    return &m->view;
}

void sim_close(sim *view)
{
    machine *m = (machine *)view;
    avr_terminate(m->avr);
    run_free(m->run);
    free(m->avr);
    free(view->access);
    free(view->secret);
    free(view->ram_source);
    free(view->flash_source);
    free(view->cycles_at);
    free(m);
}

void sim_load_eeprom(sim *view, uint8_t *bytes, uint32_t length)
{
    avr_eeprom_desc_t content = {.ee = bytes, .offset = 0, .size = length};
    avr_ioctl(((machine *)view)->avr, AVR_IOCTL_EEPROM_SET, &content);
}

void sim_profile(sim *view)
{
    const size_t words = view->flash_bytes / 2;
    free(view->cycles_at);
    view->cycles_at = calloc(2 * words, sizeof *view->cycles_at);
    view->count_at = view->cycles_at + words;
}

bool machine_fault(machine *m, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->view.detail, sizeof m->view.detail, format, arguments);
    va_end(arguments);
    m->view.fault = name;
    m->view.fault_pc = m->avr->pc;
    return false;
}
