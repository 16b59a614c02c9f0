/* Checking that a JPEG file is whole. */
#pragma once

#include "io/image/image_header.h"

bool jpeg_recognises(reader in);
bool jpeg_check(reader in, image_header *header, islet_error *error);
