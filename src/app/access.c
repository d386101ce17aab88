#include "app/access.h"

#include "base/error.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static bool draw_secret(char *text) {
    uint8_t bytes[POP_TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes))
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        sprintf(text + 2 * i, "%02x", bytes[i]);
    return true;
}

static int listen_at(const struct addrinfo *address) {
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        (!setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
         !bind(listener, address->ai_addr, address->ai_addrlen) && !listen(listener, SOMAXCONN)))
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static void name_addresses(pop_access *access, int listener) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char number[64] = "", port[8] = "";
    if (getsockname(listener, (struct sockaddr *)&bound, &size) == 0)
        getnameinfo((struct sockaddr *)&bound, size, number, sizeof number, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    if (strncmp(number, "127.", strlen("127.")) != 0 && strcmp(number, "::1") != 0)
        gethostname(access->machine, POP_LONGEST_HOST);
    bool everywhere = strcmp(number, "0.0.0.0") == 0 || strcmp(number, "::") == 0;
    const char *name = everywhere ? access->machine : access->host;
    char site[POP_LONGEST_HOST + 32];
    snprintf(site, sizeof site, strchr(name, ':') ? "http://[%s]:%s" : "http://%s:%s", name, port);
    snprintf(access->address, sizeof access->address, "%s/%s/", site, access->token);
    snprintf(access->launch_address, sizeof access->launch_address, "%s/%s", site, access->ticket);
}

pop_status pop_access_open(pop_access *access, const char *host, uint16_t port, int *listener,
                           pop_error *error) {
    if (!draw_secret(access->token) || !draw_secret(access->ticket))
        return pop_error_set(error, POP_EIO, "cannot draw a token: %s", strerror(errno));
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    snprintf(access->host, sizeof access->host, "%s", host);
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int fault = getaddrinfo(host, service, &hints, &found);
    if (fault)
        return pop_error_set(error, POP_EINPUT, "cannot listen on \"%s\": %s", host,
                             gai_strerror(fault));
    *listener = -1;
    for (const struct addrinfo *address = found; address && *listener < 0;
         address = address->ai_next)
        *listener = listen_at(address);
    int cause = errno;
    freeaddrinfo(found);
    if (*listener < 0)
        return pop_error_set(error, POP_EINPUT, "cannot listen on %s, port %u: %s%s", host, port,
                             strerror(cause),
                             cause == EADDRNOTAVAIL ? "; give an address of this machine"
                                                    : "; choose another port, or 0 for a free one");
    name_addresses(access, *listener);
    return POP_OK;
}

/* A foreign page can point its own name at this machine, but cannot be served from a bare address
 * of it. The port is free, since a tunnel may end at any. */
static bool is_our_host(const pop_access *access, const char *host) {
    char name[POP_LONGEST_HOST + 1];
    bool bracketed = *host == '[';
    size_t length = strcspn(host + bracketed, bracketed ? "]" : ":");
    if (!length || length > POP_LONGEST_HOST)
        return false;
    *(char *)mempcpy(name, host + bracketed, length) = '\0';
    struct in6_addr number;
    return inet_pton(bracketed ? AF_INET6 : AF_INET, name, &number) == 1 ||
           strcasecmp(name, "localhost") == 0 || strcasecmp(name, access->host) == 0 ||
           strcasecmp(name, access->machine) == 0;
}

bool pop_access_allows(const pop_access *access, const char *host, const char *origin) {
    static const char scheme[] = "http://";
    return is_our_host(access, host) &&
           (!*origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                         strcasecmp(origin + strlen(scheme), host) == 0));
}

/* Its time does not depend on where the two differ. */
static const char *past_secret(const char *secret, const char *path) {
    if (*path++ != '/' || strlen(path) < POP_TOKEN_LENGTH)
        return NULL;
    volatile unsigned difference = 0;
    for (size_t i = 0; i < POP_TOKEN_LENGTH; i++)
        difference |= (unsigned char)(secret[i] ^ path[i]);
    return difference ? NULL : path + POP_TOKEN_LENGTH;
}

const char *pop_access_unlock(const pop_access *access, const char *path) {
    return past_secret(access->token, path);
}

/* The kernel lists the owner of each socket, and so of the other end if it is on this machine. */
static bool comes_from_our_user(int socket) {
    static const char *const lists[] = {"/proc/net/tcp", "/proc/net/tcp6"};
    struct sockaddr_in6 near = {0}, far = {0}; /* The port has the same place in IPv4. */
    if (getsockname(socket, (struct sockaddr *)&near, &(socklen_t){sizeof near}) ||
        getpeername(socket, (struct sockaddr *)&far, &(socklen_t){sizeof far}))
        return false;
    bool ours = false, foreign = false;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        FILE *list = fopen(lists[i], "re");
        char line[256], from[8], to[8], state[4], user[16];
        while (list && fgets(line, sizeof line, list)) {
            if (sscanf(line, "%*s %*[^:]:%7s %*[^:]:%7s %3s %*s %*s %*s %15s", from, to, state,
                       user) != 4 ||
                strtoul(from, NULL, 16) != ntohs(far.sin6_port) ||
                strtoul(to, NULL, 16) != ntohs(near.sin6_port))
                continue;
            unsigned long owner = strtoul(user, NULL, 10);
            foreign |= owner != 0 && owner != geteuid();
            ours |= strtoul(state, NULL, 16) == TCP_ESTABLISHED;
        }
        if (list)
            fclose(list);
    }
    return ours && !foreign;
}

bool pop_access_redeem(pop_access *access, const char *path, int socket) {
    bool first =
        !access->ticket_used && past_secret(access->ticket, path) && comes_from_our_user(socket);
    access->ticket_used |= first;
    return first;
}
