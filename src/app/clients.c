/* Pages' WebSockets. What waits to be sent to one is bounded, however slowly it reads. If memory is
 * short for a message its connection is closed, and the page catches up on the next. */
#include "app/web.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMAND = 64 << 10, MOST_LETTERS = 4096 };

typedef struct pop_letter {
    struct pop_letter *next;
    bool is_frame;
    size_t size;
    unsigned char data[]; /**< after LWS_PRE bytes for the library */
} pop_letter;

static pop_letter *make_letter(const void *data, size_t size, bool is_frame) {
    pop_letter *letter = data ? malloc(sizeof *letter + LWS_PRE + size) : NULL;
    if (letter) {
        *letter = (pop_letter){NULL, is_frame, size};
        memcpy(letter->data + LWS_PRE, data, size);
    }
    return letter;
}

static pop_letter *letter_of(json_t *message) {
    char *text = pop_json_print(message, JSON_COMPACT);
    pop_letter *letter = make_letter(text, text ? strlen(text) : 0, false);
    json_decref(message);
    free(text);
    return letter;
}

static void post(pop_client *client, pop_letter *letter) {
    pop_lws.callback_on_writable(client->socket);
    if (!letter || client->letter_count == MOST_LETTERS) {
        client->broken = true;
        free(letter);
        return;
    }
    pop_letter **end = &client->letters;
    while (*end)
        end = &(*end)->next;
    *end = letter;
    client->letter_count++;
    client->frame_count += letter->is_frame;
}

void pop_client_answer(pop_client *client, const json_t *command, json_t *answer,
                       const char *error) {
    json_t *ref = json_object_get(command, "ref");
    if (error || json_is_number(ref))
        post(client, letter_of(json_pack(
                         "{ss sO? so sO*}", "type", "ack", "ref", json_is_number(ref) ? ref : NULL,
                         "error", error ? pop_json_text(error) : json_null(), "answer", answer)));
}

void pop_client_ack(pop_client *client, const json_t *command, const char *error) {
    pop_client_answer(client, command, NULL, error);
}

void pop_client_send_frame(pop_client *client, const void *frame, size_t size) {
    post(client, make_letter(frame, size, true));
}

void pop_app_announce(pop_app *app, unsigned parts) {
    for (size_t i = 0; i < POP_MAX_VIEWERS; i++)
        if (app->clients[i]) {
            app->clients[i]->lacks |= parts;
            /* A replay that is renewed within a round must not overtake the run it speaks of. */
            if (app->clients[i]->round & parts & POP_LACKS_REPLAY)
                app->clients[i]->round |= POP_LACKS_LOG | POP_LACKS_SERIES | POP_LACKS_STATUS;
            pop_lws.callback_on_writable(app->clients[i]->socket);
        }
}

pop_client *pop_app_find_client(pop_app *app, uint64_t id) {
    for (size_t i = 0; i < POP_MAX_VIEWERS; i++)
        if (app->clients[i] && app->clients[i]->id == id)
            return app->clients[i];
    return NULL;
}

pop_client *pop_app_sender_of(pop_app *app, const json_t *command) {
    return pop_app_find_client(app,
                               (uint64_t)json_integer_value(json_object_get(command, "client")));
}

static int refuse(struct lws *socket, enum lws_close_status status, const char *reason) {
    pop_lws.close_reason(socket, status, (unsigned char *)reason, strlen(reason));
    return -1;
}

static int welcome(pop_app *app, struct lws *socket, pop_client *client) {
    uint32_t slot = 0;
    while (slot < POP_MAX_VIEWERS && app->clients[slot])
        slot++;
    *client = (pop_client){.socket = socket, .id = ++app->last_client, .slot = slot};
    client->lacks = 2 * POP_LACKS_REPLAY - 1;
    if (slot < POP_MAX_VIEWERS)
        app->clients[slot] = client;
    pop_lws.callback_on_writable(socket);
    return 0;
}

static void forget(pop_app *app, pop_client *client) {
    if (client->slot < POP_MAX_VIEWERS && app->clients[client->slot] == client)
        app->clients[client->slot] = NULL;
    for (pop_letter *letter; (letter = client->letters); free(letter))
        client->letters = letter->next;
    json_decref(client->frame_request);
    free(client->inbox.data);
    *client = (pop_client){0};
}

static int receive(pop_app *app, pop_client *client, const void *data, size_t size) {
    if (pop_lws.frame_is_binary(client->socket))
        return refuse(client->socket, LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE, "commands are text");
    if (client->inbox.size + size + pop_lws.remaining_packet_payload(client->socket) >
        LONGEST_COMMAND)
        return refuse(client->socket, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
                      "the command is too long");
    if (!pop_bytes_append(&client->inbox, data, size))
        return -1;
    if (!pop_lws.is_final_fragment(client->socket))
        return 0;
    json_t *command;
    if (!pop_bytes_append(&client->inbox, "", 1) ||
        pop_json_parse(client->inbox.data, &command, NULL) == POP_ENOMEM)
        return -1;
    client->inbox.size = 0;
    pop_app_command(app, client, command);
    json_decref(command);
    return client->broken ? -1 : 0;
}

static bool deliver(pop_client *client, pop_letter *letter) {
    bool sent = letter && pop_lws.write(client->socket, letter->data + LWS_PRE, letter->size,
                                        letter->is_frame ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) >= 0;
    free(letter);
    return sent;
}

/* All that it lacks goes before an ack or a frame, which may depend on it. Each call sends one
 * message, and a round takes in no new parts, so that they cannot keep frames out for ever. */
static int send_next(pop_app *app, pop_client *client) {
    if (!client->round && !client->letters_next) {
        client->round = client->lacks;
        client->letters_next = client->letter_count;
    }
    client->round |= client->lacks & POP_LACKS_STATE;
    if (client->round) {
        unsigned part = client->round & -client->round;
        client->round &= ~part;
        client->lacks &= ~part;
        json_t *message = pop_app_message_for(app, client, part);
        if (!json_is_null(message) && !deliver(client, letter_of(message)))
            return -1;
    } else if (client->letters_next) {
        pop_letter *letter = client->letters;
        client->letters = letter->next;
        client->letters_next--;
        client->letter_count--;
        client->frame_count -= letter->is_frame;
        if (!deliver(client, letter))
            return -1;
        pop_app_pass_waiting(app);
    }
    if (client->lacks || client->letters)
        pop_lws.callback_on_writable(client->socket);
    return 0;
}

int pop_app_on_websocket(pop_app *app, struct lws *socket, enum lws_callback_reasons reason,
                         pop_client *client, const void *data, size_t size) {
    if (reason == LWS_CALLBACK_ESTABLISHED)
        return welcome(app, socket, client);
    if (reason == LWS_CALLBACK_CLOSED) {
        forget(app, client);
        return 0;
    }
    if (client->slot == POP_MAX_VIEWERS)
        return refuse(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION, "too many pages are open");
    if (client->broken || app->starved)
        return -1;
    return reason == LWS_CALLBACK_RECEIVE ? receive(app, client, data, size)
                                          : send_next(app, client);
}
