/* What a command-line program needs of its process: arguments, the terminal, and signals. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

/* Call it before anything is printed. */
void process_start(void);

bool process_stderr_is_terminal(void);

/* Shows why the program ends in a box, if it has no stderr, as after a double click on Windows. */
void process_show_failure(const char *message);

/* Catches, for good, the signals that would end the program, such as Ctrl+C or logging out: closing
 * a terminal sends more than one. Writing to a closed pipe then only fails. */
void process_catch_interrupts(void);

/* Between these two, such a signal or a closed pipe is only noted. The second then ends the program
 * as the signal would have. */
void process_defer_interrupts(void);
void process_deliver_interrupts(void);

bool process_was_interrupted(void);
