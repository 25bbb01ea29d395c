// SPDX-License-Identifier: MIT
#ifndef FLASH_H
#define FLASH_H
#include <stdint.h>

// Replace the SPM_PAGESIZE bytes at `address` in the application section.
void flash_write_page(uint16_t address, const uint8_t *page);

void flash_start_application(void);

#endif
