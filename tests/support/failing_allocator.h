/* Stands in for the C library's allocator in the one program that includes it, and so also in every
 * library which that program uses. For one thread. */
#ifndef POP_TESTS_FAILING_ALLOCATOR_H
#define POP_TESTS_FAILING_ALLOCATOR_H

#include <errno.h>
#include <execinfo.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    long asked;       /**< allocations so far */
    long first, last; /**< those that are refused, from 1 */
    long live;        /**< blocks and mappings */
    int depth;
    void *callers[16];     /**< of the first that was refused */
    bool (*refuses)(void); /**< if set, it decides in place of `first` and `last` */
} allocator;

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif
/* The sanitizer allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define REPLACEMENT __attribute__((visibility("default"))) UNCHECKED

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr)
void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void *REAL(memalign)(size_t alignment, size_t size);
void REAL(free)(void *block);

UNCHECKED __attribute__((always_inline)) static inline bool refused(void) {
    if (allocator.refuses ? !allocator.refuses()
                          : ++allocator.asked < allocator.first || allocator.asked > allocator.last)
        return false;
    if (!allocator.refuses && allocator.asked == allocator.first)
        allocator.depth = backtrace(allocator.callers, sizeof allocator.callers / sizeof(void *));
    errno = ENOMEM;
    return true;
}

UNCHECKED static void *counted(void *block) {
    allocator.live += block != NULL;
    return block;
}

REPLACEMENT void *malloc(size_t size) {
    return refused() ? NULL : counted(REAL(malloc)(size));
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    return refused() ? NULL : counted(REAL(calloc)(count, size));
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t size) {
    return refused() ? NULL : counted(REAL(memalign)(alignment, size));
}

REPLACEMENT void *realloc(void *block, size_t size) {
    if (refused())
        return NULL;
    allocator.live -= block != NULL;
    return counted(REAL(realloc)(block, size));
}

REPLACEMENT void free(void *block) {
    allocator.live -= block != NULL;
    REAL(free)(block);
}

/* Leaks are counted here, and the sanitizer would take what the dynamic loader keeps for one. */
REPLACEMENT int __lsan_is_turned_off(void) {
    return 1;
}

/* The sanitizer's own forms of these three would pass the count by. */
REPLACEMENT void *reallocarray(void *block, size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(block, bytes);
}

REPLACEMENT char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

REPLACEMENT char *strdup(const char *text) {
    return strndup(text, strlen(text));
}

#ifdef __SANITIZE_ADDRESS__
/* If its last realloc fails, glibc 2.36's may put the final zero in the padding of a full block. */
REPLACEMENT int vasprintf(char **text, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    *text = malloc((size_t)length + 1);
    return *text ? vsnprintf(*text, (size_t)length + 1, format, values) : -1;
}

REPLACEMENT int asprintf(char **text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vasprintf(text, format, values);
    va_end(values);
    return length;
}
#endif

REPLACEMENT void *mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    long result = refused() ? -1 : syscall(SYS_mmap, at, size, protection, flags, file, offset);
    allocator.live += result != -1;
    return (void *)result;
}

REPLACEMENT void *mremap(void *at, size_t size, size_t new_size, int flags, ...) {
    return refused() ? MAP_FAILED : (void *)syscall(SYS_mremap, at, size, new_size, flags);
}

REPLACEMENT void *mmap64(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    return mmap(at, size, protection, flags, file, offset);
}

REPLACEMENT int munmap(void *at, size_t size) {
    allocator.live--;
    return (int)syscall(SYS_munmap, at, size);
}

/* Thousands of trials cannot each wait for the disk. */
REPLACEMENT int fsync(int file __attribute__((unused))) {
    return 0;
}

REPLACEMENT int fdatasync(int file __attribute__((unused))) {
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr)

#endif
