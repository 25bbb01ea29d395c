# SPDX-License-Identifier: MIT
# For an ATmega2560: make MCU=atmega2560 BOOT=0x3f800
MCU = atmega328p
BOOT = 0x7800
KEY = 000102030405060708090a0b0c0d0e0f
UPDATE_BYTES = 512

SOURCES = main.c flash.c
LIBRARY = aes/avrcipher_aes128_small.S modes/avrcipher_aes128_small_modes.S
CFLAGS += -DAVRCIPHER_PROFILE=small -DUPDATE_BYTES=$(UPDATE_BYTES)
CFLAGS += -DKEY=$(shell echo $(KEY) | sed 's/../0x&,/g')
LDFLAGS = -mrelax -Wl,--section-start=.text=$(BOOT)
include ../example.mk

# What to stage in EEPROM: a flag, and the encrypted application. Its first block is random, and its
# ciphertext is the IV of the rest.
$(BUILD)/update.bin: application.c | $(BUILD)
	avr-gcc -mmcu=$(MCU) -Os -Wall -Wextra -Werror -I.. $< -o $(BUILD)/application.elf
	avr-objcopy -O binary -j .text -j .data --gap-fill 0xff --pad-to $(UPDATE_BYTES) \
	    $(BUILD)/application.elf $(BUILD)/application.bin
	test $$(wc -c < $(BUILD)/application.bin) -eq $(UPDATE_BYTES)
	printf U > $@.part
	(openssl rand 16; cat $(BUILD)/application.bin) | \
	    openssl enc -aes-128-cbc -nopad -K $(KEY) -iv 00000000000000000000000000000000 >> $@.part
	mv $@.part $@
