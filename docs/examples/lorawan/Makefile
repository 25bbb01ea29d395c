# SPDX-License-Identifier: MIT
MCU = attiny85
SOURCES = main.c uplink.c radio.c
LIBRARY = aes/avrcipher_aes128_small.S modes/avrcipher_aes128_small_modes.S
CFLAGS += -DAVRCIPHER_PROFILE=small
include ../example.mk
