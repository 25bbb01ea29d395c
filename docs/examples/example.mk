# SPDX-License-Identifier: MIT
# The rules that the examples' Makefiles share. Each sets MCU, SOURCES, and LIBRARY: its files in asm/.
AVRCIPHER ?= ../../../asm
BUILD ?= build
CFLAGS += -mmcu=$(MCU) -std=gnu99 -Os -Wall -Wextra -Werror -ffunction-sections -fdata-sections

$(BUILD)/firmware.elf: $(SOURCES) $(addprefix $(AVRCIPHER)/,$(LIBRARY)) $(wildcard *.h) | $(BUILD)
	avr-gcc $(CFLAGS) -I$(AVRCIPHER) -I.. $(filter-out %.h,$^) -Wl,--gc-sections $(LDFLAGS) -o $@

$(BUILD):
	mkdir -p $@
