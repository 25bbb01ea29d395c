// SPDX-License-Identifier: MIT
#include "flash.h"

#include <avr/boot.h>

void flash_write_page(uint16_t address, const uint8_t *page)
{
    boot_page_erase_safe(address);
    for (uint16_t i = 0; i < SPM_PAGESIZE; i += 2)
        boot_page_fill_safe(address + i, page[i] | (uint16_t)page[i + 1] << 8);
    boot_page_write_safe(address);
    boot_rww_enable_safe();
}

void flash_start_application(void)
{
    __asm__ volatile("jmp 0");
}
