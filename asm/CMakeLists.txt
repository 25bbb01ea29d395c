# SPDX-License-Identifier: MIT
# add_subdirectory(this folder), then target_link_libraries(firmware avrcipher).
# The chip comes from AVRCIPHER_MCU, or else from the -mmcu that the project already gives.
cmake_minimum_required(VERSION 3.13)
project(avrcipher C ASM)

if(NOT AVRCIPHER_MCU AND CMAKE_C_FLAGS MATCHES "-mmcu=([^ ]+)")
  set(AVRCIPHER_MCU ${CMAKE_MATCH_1})
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.S)
add_library(avrcipher STATIC ${sources})
target_include_directories(avrcipher INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_options(avrcipher INTERFACE -Wl,--gc-sections)
if(AVRCIPHER_MCU)
  target_compile_options(avrcipher PRIVATE -mmcu=${AVRCIPHER_MCU})
endif()
