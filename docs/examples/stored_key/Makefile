# SPDX-License-Identifier: MIT
MCU = atmega328p
SOURCES = main.c
LIBRARY = aes/avrcipher_aes128_fast.S modes/avrcipher_aes128_fast_modes.S
include ../example.mk
