/* The server's side that faces libwebsockets. */
#ifndef POP_APP_WEB_H
#define POP_APP_WEB_H

#include "app/server.h"
#include "app/websockets.h"

/** An answer to an HTTP request, while it is being sent. */
typedef struct {
    bool under_way;
    const char *rest; /**< of a file or a message */
    size_t rest_size;
    bool is_series;
    uint32_t columns;
    char *csv_header; /**< until it is sent */
    pop_spool_reader spool;
    pop_bytes rows;
} pop_reply;

/** Each takes the events of its kind. A result other than 0 closes the connection. */
int pop_app_on_http(pop_app *app, struct lws *socket, enum lws_callback_reasons reason,
                    pop_reply *reply);
int pop_app_on_websocket(pop_app *app, struct lws *socket, enum lws_callback_reasons reason,
                         pop_client *client, const void *data, size_t size);

#endif
