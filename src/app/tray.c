#include "app/tray.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BATCH_BYTES = 64 << 10 };

pop_status pop_tray_create(pop_tray *tray, size_t row_bytes, pop_error *error) {
    tray->room = (BATCH_BYTES / row_bytes + 1) * row_bytes;
    size_t size = sizeof *tray->file + tray->room;
    int file = memfd_create("populace-samples", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size) ||
        (tray->file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        return pop_error_set(error, POP_EIO, "cannot make room for samples: %s", strerror(errno));
    snprintf(tray->path, sizeof tray->path, "/proc/%d/fd/%d", getpid(), file);
    return POP_OK;
}

/* The model may have written over the size before it crashed. */
bool pop_tray_recover(int file, pop_bytes *rows) {
    size_t size;
    if (pread(file, &size, sizeof size, 0) != sizeof size ||
        size > (size_t)lseek(file, 0, SEEK_END))
        return true;
    void *room = pop_bytes_extend(rows, size);
    if (room && pread(file, room, size, offsetof(struct pop_tray_file, rows)) != (ssize_t)size)
        rows->size = 0;
    return room != NULL;
}
