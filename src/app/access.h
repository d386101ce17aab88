/* Where the server listens, and whom it answers. */
#ifndef POP_APP_ACCESS_H
#define POP_APP_ACCESS_H

#include <populace/error.h>

#include <stdbool.h>
#include <stdint.h>

enum { POP_TOKEN_LENGTH = 32, POP_LONGEST_HOST = 255, POP_LONGEST_ADDRESS = 384 };

typedef struct {
    char host[POP_LONGEST_HOST + 1];    /**< as it was given */
    char machine[POP_LONGEST_HOST + 1]; /**< this machine's name, unless only loopback is served */
    char token[POP_TOKEN_LENGTH + 1], ticket[POP_TOKEN_LENGTH + 1];
    bool ticket_used;
    char address[POP_LONGEST_ADDRESS], launch_address[POP_LONGEST_ADDRESS];
} pop_access;

/** Draws the secrets, and opens a listening socket that does not block. */
pop_status pop_access_open(pop_access *access, const char *host, uint16_t port, int *listener,
                           pop_error *error);

/** Whether these headers come from our own page, or from no page if `origin` is empty. */
bool pop_access_allows(const pop_access *access, const char *host, const char *origin);

/** What follows "/TOKEN" in a path, or NULL if it does not start so. */
const char *pop_access_unlock(const pop_access *access, const char *path);

/** Whether this is the first use of the launch address's path by this user, or by root. Others can
 *  read it in the list of processes, and might be quicker than the browser. */
bool pop_access_redeem(pop_access *access, const char *path, int socket);

#endif
