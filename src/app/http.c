/* Who may connect, the page's files, and the series as CSV. */
#include "app/web.h"

#include "base/embedded.h"
#include "base/memory_file.h"
#include "io/write/stats_csv.h"

#include <stdlib.h>
#include <string.h>

extern const pop_embedded_file pop_page_files[];

enum { LONGEST_HEADER = 512, PIECE_BYTES = 16 << 10 };

#define AS_TEXT "Content-Type: text/plain; charset=utf-8\r\n"

typedef struct {
    char path[LONGEST_HEADER], host[LONGEST_HEADER], origin[LONGEST_HEADER];
} request;

static bool read_request(const pop_app *app, struct lws *socket, request *asked) {
    return pop_lws.hdr_copy(socket, asked->path, LONGEST_HEADER, WSI_TOKEN_GET_URI) > 0 &&
           pop_lws.hdr_copy(socket, asked->host, LONGEST_HEADER, WSI_TOKEN_HOST) > 0 &&
           pop_lws.hdr_copy(socket, asked->origin, LONGEST_HEADER, WSI_TOKEN_ORIGIN) >= 0 &&
           pop_access_allows(&app->access, asked->host, asked->origin);
}

static bool send_bytes(struct lws *socket, const char *data, size_t size) {
    unsigned char piece[LWS_PRE + PIECE_BYTES];
    memcpy(piece + LWS_PRE, data, size);
    return pop_lws.write(socket, piece + LWS_PRE, size, LWS_WRITE_HTTP) == (int)size;
}

/* `more` is whole lines. The token is in the address, so no other site may learn that. */
static int send_head(struct lws *socket, pop_reply *reply, const char *status, const char *more) {
    char head[4 * LONGEST_HEADER], length[64] = "Transfer-Encoding: chunked";
    if (!reply->is_series)
        snprintf(length, sizeof length, "Content-Length: %zu", reply->rest_size);
    int size = snprintf(head, sizeof head,
                        "HTTP/1.1 %s\r\n%s%s\r\n"
                        "Content-Security-Policy: default-src 'none'; script-src 'self'; "
                        "style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
                        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
                        "Referrer-Policy: no-referrer\r\n"
                        "X-Content-Type-Options: nosniff\r\n"
                        "Cross-Origin-Resource-Policy: same-origin\r\n"
                        "Cache-Control: no-store\r\n"
                        "Connection: close\r\n\r\n",
                        status, more, length);
    reply->under_way = true;
    pop_lws.callback_on_writable(socket);
    return send_bytes(socket, head, (size_t)size) ? 0 : -1;
}

static int send_text(struct lws *socket, pop_reply *reply, const char *status, const char *more,
                     const char *text) {
    reply->rest = text;
    reply->rest_size = strlen(text);
    return send_head(socket, reply, status, more);
}

static int start_series(const pop_app *app, struct lws *socket, pop_reply *reply) {
    const pop_series *series = &app->run.series;
    if (!series->has_latest || app->starved)
        return send_text(socket, reply, "404 Not Found", AS_TEXT, "There is no run yet.\n");
    if (pop_spool_open(&series->spool, series->latest, (series->columns + 1) * sizeof(double),
                       &reply->spool) ||
        !(reply->csv_header = strdup(pop_json_text_at(app->run.built, "header"))))
        return send_text(
            socket, reply, "507 Insufficient Storage", AS_TEXT,
            "The samples could not be kept. Add --stats FILE to the replay command.\n");
    reply->is_series = true;
    reply->columns = series->columns;
    char more[LONGEST_HEADER];
    snprintf(more, sizeof more,
             "Content-Type: text/csv; charset=utf-8\r\n"
             "Content-Disposition: attachment; filename=\"%.200s.csv\"\r\n",
             pop_json_text_at(app->run.model, "model"));
    return send_head(socket, reply, "200 OK", more);
}

static int answer(pop_app *app, struct lws *socket, pop_reply *reply) {
    static const struct {
        const char *path, *file, *type;
    } files[] = {{"/", "index.html", "Content-Type: text/html; charset=utf-8\r\n"},
                 {"/app.js", "app.js", "Content-Type: text/javascript; charset=utf-8\r\n"},
                 {"/app.css", "app.css", "Content-Type: text/css; charset=utf-8\r\n"}};
    request asked = {0};
    bool allowed = read_request(app, socket, &asked);
    const char *path = allowed ? pop_access_unlock(&app->access, asked.path) : NULL;
    if (path ? !*path
             : allowed &&
                   pop_access_redeem(&app->access, asked.path, pop_lws.get_socket_fd(socket))) {
        char location[LONGEST_HEADER];
        snprintf(location, sizeof location, "Location: /%s/\r\n", app->access.token);
        return send_text(socket, reply, "303 See Other", location, "");
    }
    if (!path)
        return send_text(socket, reply, "403 Forbidden", AS_TEXT,
                         "Open the whole address that Populace printed when it started.\n");
    if (strcmp(path, "/series.csv") == 0)
        return start_series(app, socket, reply);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (strcmp(path, files[i].path) == 0)
            return send_text(socket, reply, "200 OK", files[i].type,
                             pop_embedded_find(pop_page_files, files[i].file));
    return send_text(socket, reply, "404 Not Found", AS_TEXT, "There is no such file.\n");
}

/* A download that fails lacks the empty last chunk, and so is not taken for a whole one. */
static bool send_rows(struct lws *socket, pop_reply *reply) {
    enum { SIZE_DIGITS = 8 };
    char *chunk = NULL;
    size_t size;
    FILE *file =
        pop_spool_read(&reply->spool, &reply->rows) ? pop_memory_file_open(&chunk, &size) : NULL;
    if (!file)
        return false;
    int start = LWS_PRE + SIZE_DIGITS + 2;
    fprintf(file, "%*s%s", start, "\r\n", reply->csv_header);
    *reply->csv_header = '\0';
    const double *rows = (const double *)reply->rows.data;
    for (size_t i = 0; i < reply->rows.size / sizeof *rows; i += reply->columns + 1)
        pop_stats_write_columns(file, reply->columns, (uint64_t)rows[i], rows + i + 1);
    bool sent = fputs("\r\n", file) >= 0 && !ferror(file);
    if ((sent &= fclose(file) == 0)) {
        char digits[24];
        snprintf(digits, sizeof digits, "%0*zx", SIZE_DIGITS, size - (size_t)start - 2);
        memcpy(chunk + LWS_PRE, digits, SIZE_DIGITS);
        sent = pop_lws.write(socket, (unsigned char *)chunk + LWS_PRE, size - LWS_PRE,
                             LWS_WRITE_HTTP) >= 0;
    }
    free(chunk);
    reply->is_series = reply->rows.size > 0;
    return sent;
}

static int send_more(struct lws *socket, pop_reply *reply) {
    enum { PATIENCE_SECONDS = 60 };
    if (!reply->under_way)
        return 0;
    size_t size = reply->rest_size < PIECE_BYTES ? reply->rest_size : PIECE_BYTES;
    if (reply->is_series ? !send_rows(socket, reply)
                         : !size || !send_bytes(socket, reply->rest, size))
        return -1;
    if (size) {
        reply->rest += size;
        reply->rest_size -= size;
    }
    pop_lws.set_timeout(socket, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
    pop_lws.callback_on_writable(socket);
    return 0;
}

/* A browser always gives a WebSocket's origin. */
static int admit(const pop_app *app, struct lws *socket) {
    request asked = {0};
    const char *path = read_request(app, socket, &asked) && *asked.origin
                           ? pop_access_unlock(&app->access, asked.path)
                           : NULL;
    if (path && strcmp(path, "/ws") == 0)
        return 0;
    pop_lws.return_http_status(socket, HTTP_STATUS_FORBIDDEN, NULL);
    return -1;
}

int pop_app_on_http(pop_app *app, struct lws *socket, enum lws_callback_reasons reason,
                    pop_reply *reply) {
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return admit(app, socket);
    if (!reply)
        return 0;
    if (reason == LWS_CALLBACK_HTTP)
        return reply->under_way ? -1 : answer(app, socket, reply);
    if (reason == LWS_CALLBACK_HTTP_WRITEABLE)
        return send_more(socket, reply);
    pop_spool_free(&reply->spool.copy);
    free(reply->csv_header);
    free(reply->rows.data);
    *reply = (pop_reply){0};
    return 0;
}
