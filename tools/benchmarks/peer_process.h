/* A peer that is another program, which answers a line for each line that it is sent. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

typedef struct peer {
    pid_t process;
    FILE *requests, *answers;
} peer;

/* `arguments` start with the program, and end with NULL. */
peer peer_start(char **arguments);
void peer_stop(const peer *other);
