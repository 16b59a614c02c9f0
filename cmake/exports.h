/* Read before each of the library's sources, where all is hidden by default. So the libraries
 * export just what the public header declares. */
#pragma GCC visibility push(default)
#include <islet/islet.h>
#pragma GCC visibility pop
