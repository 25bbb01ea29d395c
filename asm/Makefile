# SPDX-License-Identifier: MIT
# Builds build/$(MCU)/libavrcipher.a:   make MCU=atmega328p
# Link it with -Wl,--gc-sections, and put this folder on the include path.
MCU ?= atmega328p
BUILD ?= build/$(MCU)
AVR_CC ?= avr-gcc
AVR_AR ?= avr-ar

OBJECTS := $(patsubst %.S,$(BUILD)/%.o,$(wildcard */*.S))

$(BUILD)/libavrcipher.a: $(OBJECTS)
	@rm -f $@
	@$(AVR_AR) rcs $@ $^

$(BUILD)/%.o: %.S $(wildcard *.h */*.h)
	@mkdir -p $(@D)
	$(AVR_CC) -mmcu=$(MCU) $(CPPFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -rf $(BUILD)
