/* Checking that a TGA file is whole. */
#pragma once

#include "io/image/image_header.h"

/* Only by a plausible header, as it has no signature. */
bool tga_recognises(reader in);
bool tga_check(reader in, image_header *header, islet_error *error);

/* Newer files end with a signature. */
bool tga_has_footer(reader in);
