/* Text formats that would pass for an edge list if nobody looked. */
#ifndef POP_IO_OTHER_FORMATS_H
#define POP_IO_OTHER_FORMATS_H

/** What `text` is, such as "a Pajek file", or NULL if it may be an edge list. */
const char *pop_other_format(const char *text);

#endif
