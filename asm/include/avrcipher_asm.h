// SPDX-License-Identifier: MIT
// The one include behind every family's macros.
//
// It defines AVRCIPHER_ASM only for the assembler on a core that can run the kernels. Each source
// wraps itself in that test, so on any other target it assembles to nothing and the user sees one
// error, from avrcipher.h.
#ifndef AVRCIPHER_ASM_H
#define AVRCIPHER_ASM_H
#if defined(__ASSEMBLER__) && defined(__AVR_HAVE_MOVW__) && defined(__AVR_HAVE_LPMX__)
#define AVRCIPHER_ASM

// Addresses of SREG, SP and RAMPZ. Only classic cores keep RAMPZ in the device header, which
// avr-libc lacks for the newest chips.
#if defined(__AVR_HAVE_ELPM__) && __AVR_ARCH__ < 100
#include <avr/io.h>
#else
#include <avr/common.h>
#endif

// Registers are numbers throughout, so that expressions can rename them.
#undef XL
#undef XH
#undef YL
#undef YH
#undef ZL
#undef ZH
#define XL 26
#define XH 27
#define YL 28
#define YH 29
#define ZL 30
#define ZH 31

#include "avrcipher_asm_function.h"
#include "avrcipher_asm_table.h"
#include "avrcipher_asm_field.h"
#include "avrcipher_asm_mix.h"

#endif
#endif
