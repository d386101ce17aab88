#include "base/text.h"
#include "io/files/output.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static pop_output start(const char *path, const char *text) {
    pop_output output;
    pop_error error;
    expect_ok(pop_output_open(path, &output, &error), &error);
    fputs(text, output.file);
    return output;
}

static void save(const char *path, const char *text) {
    pop_output output = start(path, text);
    pop_error error;
    expect_ok(pop_output_commit(&output, &error), &error);
}

static void expect_text(const char *path, const char *text) {
    char found[64] = "";
    int file = open(path, O_RDONLY | O_NONBLOCK);
    assert_true(read(file, found, sizeof found - 1) >= 0);
    close(file);
    assert_string_equal(found, text);
}

static int files_in_folder(void) {
    DIR *folder = opendir(".");
    int count = -2;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static mode_t mode_of(const char *path) {
    struct stat file;
    assert_int_equal(lstat(path, &file), 0);
    return file.st_mode;
}

TEST(a_file_changes_only_at_the_commit) {
    sample_write("out", "old");
    pop_output output = start("out", "new");
    fflush(output.file);
    expect_text("out", "old");
    assert_int_equal(pop_output_commit(&output, NULL), POP_OK);
    pop_output_discard(&output);
    expect_text("out", "new");
    output = start("out", "newer");
    pop_output_discard(&output);
    expect_text("out", "new");
    assert_int_equal(files_in_folder(), 1);
}

TEST(a_full_disk_leaves_the_older_file) {
    sample_write("out", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    pop_output output = start("out", "");
    pop_error checked, committed;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    fprintf(output.file, "%100000d", 1);
    pop_status check = pop_output_check(&output, &checked);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(check, POP_EIO);
    expect_contains(checked.message, "cannot write out: File too large");
    assert_int_equal(pop_output_commit(&output, &committed), POP_EIO);
    expect_contains(committed.message, "cannot write out");
    expect_text("out", "old");
    assert_int_equal(files_in_folder(), 1);
}

TEST(devices_and_pipes_are_written_in_place) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int held = open("pipe", O_RDONLY | O_NONBLOCK);
    save("pipe", "through");
    expect_text("pipe", "through");
    close(held);
    assert_true(S_ISFIFO(mode_of("pipe")));

    save("/dev/null", "gone");
    pop_output output = start("/dev/full", "too much");
    pop_error error;
    assert_int_equal(pop_output_commit(&output, &error), POP_EIO);
    expect_contains(error.message, "cannot write /dev/full: No space left");
}

TEST(redirected_standard_output_is_not_replaced) {
    fflush(stdout);
    int usual = dup(STDOUT_FILENO), log = open("log", O_WRONLY | O_CREAT, 0600);
    dup2(log, STDOUT_FILENO);
    save("-", "one ");
    save("/dev/stdout", "two ");
    save("-", "three");
    dup2(usual, STDOUT_FILENO);
    close(usual);
    close(log);
    expect_text("log", "one two three");
}

TEST(links_are_followed) {
    assert_int_equal(
        mkdir("sub", 0700) | symlink("real", "sub/inner") | symlink("sub/inner", "link"), 0);
    save("link", "made");
    save("link", "replaced");
    expect_text("sub/real", "replaced");
    assert_true(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("sub/inner")));
}

TEST(permissions_are_kept_or_come_from_the_umask) {
    mode_t usual = umask(027);
    save("out", "new");
    assert_int_equal(mode_of("out") & 0777, 0640);
    chmod("out", 0606);
    save("out", "newer");
    assert_int_equal(mode_of("out") & 0777, 0606);
    umask(usual);
}

TEST(a_path_that_cannot_be_a_file_is_wrong_input) {
    assert_int_equal(symlink("loop", "loop"), 0);
    static const char *const paths[][2] = {{"absent/out", "absent/out: its folder does not exist"},
                                           {"absent/", "does not exist"},
                                           {".", "it is a folder"},
                                           {"", "empty"},
                                           {"loop", "symbolic links"}};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        pop_output output;
        pop_error error;
        assert_int_equal(pop_output_open(paths[i][0], &output, &error), POP_EINPUT);
        expect_contains(error.message, paths[i][1]);
        pop_output_discard(&output);
    }
    assert_int_equal(files_in_folder(), 1);
}

TEST(text_stays_text_in_a_spreadsheet) {
    static const char *const cases[][2] = {
        {"Ann", "Ann"},        {"", ""},
        {"-5", "-5"},          {"+1.5e3", "+1.5e3"},
        {"a,b", "\"a,b\""},    {"a\"b\n", "\"a\"\"b\n\""},
        {"#a", "\"#a\""},      {"=A1&\"x\"", "\"'=A1&\"\"x\"\"\""},
        {"-1+2", "\"'-1+2\""}, {"+x", "\"'+x\""},
        {"@x", "\"'@x\""},     {"\t1", "\"'\t1\""},
        {"\r1", "\"'\r1\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *written;
        size_t size;
        FILE *file = open_memstream(&written, &size);
        pop_output_csv_text(file, cases[i][0]);
        fclose(file);
        assert_string_equal(written, cases[i][1]);
        free(written);
    }
}

#define IN_EMPTY_FOLDER(test) \
    cmocka_unit_test_setup_teardown(test, sample_folder_enter, sample_folder_leave)

TEST(a_second_writer_leaves_the_first_alone) {
    pop_output outputs[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pop_output_open("out", &outputs[i], NULL), POP_OK);
        fputs(i ? "second" : "one", outputs[i].file);
    }
    for (int i = 0; i < 2; i++) {
        struct stat file;
        assert_int_equal(pop_output_commit(&outputs[i], NULL), POP_OK);
        assert_int_equal(stat("out", &file), 0);
        assert_int_equal(file.st_size, i ? 6 : 3);
    }
}

TEST(floats_are_written_as_printf_would_with_the_fewest_digits) {
    uint32_t bits = 1;
    for (int i = 0; i < 300000; i++) {
        bits = bits * 1664525u + 1013904223u;
        /* Any size, then short decimals, then short binary fractions, whose digits end in a tie. */
        float value = i % 3 == 0   ? ldexpf((float)(int32_t)bits, i % 97 - 90)
                      : i % 3 == 1 ? (float)((bits >> 22) * pow(10, -(i % 17)))
                                   : ldexpf((float)(bits >> 18), -(i % 23));
        if (i < 80)
            value = ldexpf(1, -i);
        char expected[32];
        for (int digits = 6; digits == 6 || strtof(expected, NULL) != value; digits++)
            snprintf(expected, sizeof expected, "%.*g", digits, (double)value);
        if (value != truncf(value))
            assert_string_equal(pop_number_format(value, true).text, expected);
    }
}

TEST(doubles_and_whole_numbers_are_written_as_printf_would) {
    uint64_t bits = 1;
    for (int i = 0; i < 200000; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        const double values[] = {ldexp((double)(int64_t)bits, i % 131 - 130),
                                 (double)(bits >> 54) / pow(10, i % 19),
                                 ldexp((double)(bits >> 34), -(i % 31)), ldexp(1, -(i % 61)),
                                 nextafter(pow(10, i % 29 - 13), bits >> 63 ? 0 : HUGE_VAL)};
        double value = values[i % 5];
        char expected[32];
        for (int digits = 15; digits == 15 || strtod(expected, NULL) != value; digits++)
            snprintf(expected, sizeof expected, "%.*g", digits, value);
        assert_string_equal(pop_number_format(value, false).text, expected);
        int64_t whole = i % 2 ? (int64_t)bits >> i % 61 : (int64_t)pow(10, i % 19) - i % 3;
        snprintf(expected, sizeof expected, "%lld", (long long)whole);
        assert_string_equal(pop_whole_format(whole).text, expected);
    }
    assert_string_equal(pop_whole_format(INT64_MIN).text, "-9223372036854775808");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(a_file_changes_only_at_the_commit),
        IN_EMPTY_FOLDER(a_full_disk_leaves_the_older_file),
        IN_EMPTY_FOLDER(devices_and_pipes_are_written_in_place),
        IN_EMPTY_FOLDER(redirected_standard_output_is_not_replaced),
        IN_EMPTY_FOLDER(links_are_followed),
        IN_EMPTY_FOLDER(permissions_are_kept_or_come_from_the_umask),
        IN_EMPTY_FOLDER(a_path_that_cannot_be_a_file_is_wrong_input),
        IN_EMPTY_FOLDER(text_stays_text_in_a_spreadsheet),
        IN_EMPTY_FOLDER(a_second_writer_leaves_the_first_alone),
        cmocka_unit_test(doubles_and_whole_numbers_are_written_as_printf_would),
        cmocka_unit_test(floats_are_written_as_printf_would_with_the_fewest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
