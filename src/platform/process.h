/* What a command-line program needs of its process: arguments, the terminal, and signals. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

bool process_stderr_is_terminal(void);

/* A limit on a file's size then fails the write, which we clean up after, and does not kill us. */
void process_survive_file_limits(void);

/* Catches, for good, the signals that would end the program, such as Ctrl+C or logging out: closing
 * a terminal sends more than one. Writing to a closed pipe then only fails. */
void process_catch_interrupts(void);

/* Between these two, such a signal or a closed pipe is only noted. The second then ends the program
 * as the signal would have. */
void process_defer_interrupts(void);
void process_deliver_interrupts(void);

bool process_was_interrupted(void);
