# SPDX-License-Identifier: MIT
MCU = atmega328p
PROFILE = small
SOURCES = main.c lmic_aes.c
LIBRARY = aes/avrcipher_aes128_$(PROFILE).S modes/avrcipher_secrets.S
CFLAGS += -DAVRCIPHER_PROFILE=$(PROFILE)
include ../example.mk
