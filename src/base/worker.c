#include "base/worker.h"

#include "base/bytes.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNEL = 3 };

static int spawn(const char *const *command, int channel, pid_t *pid) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    int cause;
    /* The worker must not keep its parent's locks and sockets alive. */
    if (!(cause = posix_spawn_file_actions_adddup2(&files, channel, CHANNEL)) &&
        !(cause =
              posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0)) &&
        !(cause = posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO)) &&
        !(cause = posix_spawn_file_actions_addclosefrom_np(&files, CHANNEL + 1)))
        cause = posix_spawnp(pid, command[0], &files, &attributes, (char *const *)command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

pop_status pop_worker_start(const char *const *command, pop_worker *worker, pop_error *error) {
    *worker = (pop_worker){.channel = -1};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return pop_error_set(error, POP_EIO, "cannot start a worker: %s", strerror(errno));
    pid_t pid = 0;
    int cause = spawn(command, ends[1], &pid);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return pop_error_set(error, POP_EIO, "cannot start the worker %s: %s", command[0],
                             strerror(cause));
    }
    *worker = (pop_worker){pid, ends[0]};
    return POP_OK;
}

void pop_worker_end(pop_worker *worker, pop_error *how) {
    if (!worker->pid)
        return;
    /* A process that has begun to exit keeps its own status. */
    kill(-worker->pid, SIGKILL);
    int status = 0;
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
    }
    if (!WIFSIGNALED(status))
        pop_error_set(how, POP_EMODEL, "exited with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL)
        pop_error_set(how, POP_EMODEL, "was killed, perhaps for want of memory");
    else
        pop_error_set(how, POP_EMODEL, "crashed: %s", strsignal(WTERMSIG(status)));
    close(worker->channel);
    *worker = (pop_worker){.channel = -1};
}

pop_status pop_worker_attach(int *channel, pop_error *error) {
    struct stat file;
    if (fstat(CHANNEL, &file) || !S_ISSOCK(file.st_mode))
        return pop_error_set(error, POP_EINPUT, "a worker is started by a study or by the app");
    fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Outside the terminal's process group, printing could otherwise suspend it. */
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (poll(&(struct pollfd){CHANNEL, POLLRDHUP, 0}, 1, 0) > 0)
        return pop_error_set(error, POP_ESTOPPED, "the worker's parent has gone");
    *channel = CHANNEL;
    return POP_OK;
}

bool pop_message_send(int channel, uint64_t kind, const void *data, size_t size) {
    pop_message_header header = {kind, size};
    struct iovec pieces[] = {{&header, sizeof header}, {(void *)data, size}};
    while (pieces[0].iov_len || pieces[1].iov_len) {
        struct msghdr message = {.msg_iov = pieces, .msg_iovlen = 2};
        ssize_t sent = sendmsg(channel, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        for (struct iovec *piece = pieces; piece < pieces + 2 && sent > 0; piece++) {
            size_t taken = (size_t)sent < piece->iov_len ? (size_t)sent : piece->iov_len;
            *piece = (struct iovec){(char *)piece->iov_base + taken, piece->iov_len - taken};
            sent -= (ssize_t)taken;
        }
    }
    return true;
}

static bool receive_all(int channel, char *data, size_t size) {
    while (size) {
        ssize_t got = recv(channel, data, size, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        if (got > 0)
            data += got, size -= (size_t)got;
    }
    return true;
}

bool pop_message_receive(int channel, pop_message *message) {
    pop_message_header header;
    errno = 0;
    if (!receive_all(channel, (char *)&header, sizeof header) || header.size >= SIZE_MAX / 4 ||
        !pop_array_reserve((void *)&message->data, &message->capacity, header.size + 1, 1))
        return false;
    message->kind = header.kind;
    message->size = header.size;
    message->data[header.size] = '\0';
    return receive_all(channel, message->data, header.size);
}
