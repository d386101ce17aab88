/* cmocka, and what every test file needs beside it. */
#ifndef POP_TESTS_TESTING_H
#define POP_TESTS_TESTING_H

#include <populace/error.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))

/** Fails the test with the error's own message. */
void expect_ok(pop_status status, const pop_error *error);
void expect_contains(const char *text, const char *part);

#endif
