#include "app/websockets.h"

#include "base/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

pop_websockets pop_lws;
static pop_error failure;

#ifdef POP_WEBSOCKETS_LINKED
static void load(void) {
#define LINK(name) pop_lws.name = lws_##name;
    POP_WEBSOCKETS_FUNCTIONS(LINK)
}
#else
static void load(void) {
    void *library = dlopen(POP_WEBSOCKETS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    pop_websockets found;
    bool whole = library != NULL;
#define LOAD(name) whole = whole && (*(void **)&found.name = dlsym(library, "lws_" #name));
    POP_WEBSOCKETS_FUNCTIONS(LOAD)
    if (whole)
        pop_lws = found;
    else
        pop_error_set(&failure, POP_EIO, "%s", dlerror());
}
#endif

pop_status pop_websockets_load(pop_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return pop_lws.service
               ? POP_OK
               : pop_error_set(
                     error, POP_EIO,
                     "the app needs libwebsockets, which cannot be loaded (%s); install it",
                     failure.message);
}
