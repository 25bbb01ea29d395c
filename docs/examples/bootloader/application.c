// SPDX-License-Identifier: MIT
// The program that the update installs.
#include "serial.h"

int main(void)
{
    serial_open();
    for (const char *text = "updated\n"; *text; text++)
        serial_put(*text);
    halt();
}
