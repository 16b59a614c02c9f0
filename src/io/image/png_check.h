/* Checking that a PNG file is whole. */
#pragma once

#include "io/image/image_header.h"

bool png_recognises(reader in);
bool png_check(reader in, image_header *header, islet_error *error);
