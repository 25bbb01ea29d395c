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

$(BUILD)/%.o: %.S $(wildcard *.h */*.h) $(BUILD)/flags
	@mkdir -p $(@D)
	$(AVR_CC) -mmcu=$(MCU) $(CPPFLAGS) -c $< -o $@

# Changes when the flags do, so that a new baked key is never taken for the old one.
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@echo $(AVR_CC) $(MCU) $(CPPFLAGS) | cksum >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: always clean
clean:
	rm -rf $(BUILD)
