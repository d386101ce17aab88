/* libwebsockets, loaded when a server is created. Linking it would bring OpenSSL into every command
 * and every worker, at a cost in memory and in time to start. */
#ifndef POP_APP_WEBSOCKETS_H
#define POP_APP_WEBSOCKETS_H

#include <populace/error.h>

#include <libwebsockets.h>

// clang-format off
#define POP_WEBSOCKETS_FUNCTIONS(X)                                                          \
    X(adopt_descriptor_vhost) X(adopt_socket_vhost) X(callback_on_writable) X(close_reason)  \
    X(context_destroy) X(context_user) X(create_context) X(create_vhost) X(frame_is_binary)  \
    X(get_context) X(get_socket_fd) X(hdr_copy) X(is_final_fragment)                         \
    X(remaining_packet_payload) X(return_http_status) X(service) X(set_log_level)            \
    X(set_timeout) X(write)
// clang-format on

#define POP_WEBSOCKETS_FIELD(name) __typeof__(lws_##name) *(name);
typedef struct {
    POP_WEBSOCKETS_FUNCTIONS(POP_WEBSOCKETS_FIELD)
} pop_websockets;

/** Written once, as the linker's own table would be. It cannot belong to a server, since a callback
 *  needs the library to find its server. */
extern pop_websockets pop_lws;

pop_status pop_websockets_load(pop_error *error);

#endif
