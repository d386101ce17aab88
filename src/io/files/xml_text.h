#ifndef POP_IO_XML_TEXT_H
#define POP_IO_XML_TEXT_H

#include <stdio.h>

/** Writes text for an element or an attribute in double quotes, as text whatever it holds. */
void pop_xml_write_text(FILE *file, const char *text);

#endif
