/* Attributes that the library owns. A function that returns false has run out of memory. */
#ifndef POP_IO_ATTRIBUTE_H
#define POP_IO_ATTRIBUTE_H

#include <populace/attributes.h>

#include <stdbool.h>

/** Fills in the values: whole or real numbers if every text is one or is missing, otherwise labels.
 *  `semicolons` is as in pop_cells. */
bool pop_attribute_from_texts(pop_attribute *attribute, char *const *texts, uint32_t rows,
                              bool semicolons);

bool pop_attribute_is_missing(const pop_attribute *attribute, uint32_t row);

/** Copies attributes with `rows` rows, of which the nth is their row `order[n]`, or missing if that
 *  is UINT32_MAX. With NULL the order is kept. Free the copies even if this fails. */
bool pop_attributes_gather(const pop_attribute *attributes, uint32_t count, const uint32_t *order,
                           uint32_t rows, pop_attribute **copies);

/** The same in place. */
bool pop_attributes_reorder(pop_attribute **attributes, uint32_t count, const uint32_t *order,
                            uint32_t rows);

/** Takes NULL. */
void pop_attributes_free(pop_attribute *attributes, uint32_t count);

#endif
