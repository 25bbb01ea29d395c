// SPDX-License-Identifier: MIT
#ifndef RADIO_H
#define RADIO_H
#include <stdint.h>

// Write a frame to the FIFO of an SX127x or RFM95. Setting the radio up and starting the transmission
// depend on your region and board, and are not part of this example.
void radio_load(const uint8_t *frame, uint8_t len);

#endif
