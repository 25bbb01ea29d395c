// SPDX-License-Identifier: MIT
// avrcipher_verify and avrcipher_wipe, for a project that builds no kernel's modes.
#include "avrcipher_modes_secrets.h"
#ifdef AVRCIPHER_ASM
_secrets_routines
#endif
