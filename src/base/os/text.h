/* Text functions that are the system's and not ISO C's. */
#pragma once

#include <string.h>  /* strnlen(), strcasestr() */
#include <strings.h> /* strcasecmp(), strncasecmp() */
