#include "io/read/matrix.h"
#include "support/sample_files.h"
#include "support/testing.h"

static void expect_refused(const char *text, const char *message) {
    float cells[4] = {9, 9, 9, 9}, before[4] = {9, 9, 9, 9};
    pop_error error;
    sample_write("table", text);
    if (pop_matrix_read("table", 2, 2, cells, &error) != POP_EINPUT)
        fail_msg("not refused: %s", text);
    expect_contains(error.message, message);
    assert_memory_equal(cells, before, sizeof cells);
}

TEST(every_layout_gives_the_same_cells) {
    static const char *const layouts[] = {
        "1 2.5\n-3 0.25\n",
        "# note\r1,25e-1\r\r-3,.25",
        "1;2,5\n-3;0,25\n",
        "1 2,5\n-3 0,25\n",
        "young,old\n1,2.5\n-3,0.25\n",
        "young,1,2.5\nold,-3,0.25\n",
        "0,1\n1,2.5\n-3,0.25\n",
        "0,65+\n1,2.5\n-3,0.25\n",
        ",0,65\n0,1,2.5\n65,-3,0.25\n",
        "age,0,65\n0,1,2.5\n65,-3,0.25\n",
        "\"V1\" \"V2\"\n\"1\" 1 2.5\n\"2\" -3 0.25\n",
        "Contacts\n\nage\t0 to 64\t65+\n0 to 64\t1\t2.5\n65+\t-3\t0.25\n",
    };
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        float cells[4], expected[4] = {1, 2.5f, -3, 0.25f};
        pop_error error;
        sample_write("table", layouts[i]);
        expect_ok(pop_matrix_read("table", 2, 2, cells, &error), &error);
        assert_memory_equal(cells, expected, sizeof cells);
    }
}

TEST(another_shape_is_refused) {
    expect_refused("", "table: expected 2 rows of 2 numbers, found 0");
    expect_refused("a,b\n1,2\n", "table: expected 2 rows of 2 numbers, found 1");
    expect_refused("1,2\n3\n", "table:2: expected 2 numbers, found 1");
    expect_refused("1,2\n3,4\n5,6\n", "table:3: expected 2 rows of numbers, found more");
    expect_refused("a,1,2\nb,3,4\nc,5,6\n", "table:3: expected 2 rows of numbers, found more");
    expect_refused("1,2,3\n4,5,6\n7,8,9\n", "table:1: expected 2 numbers, found 3");
    expect_refused("a,b,c\n1.5,2,3\n4,5,6\n", "table:2: expected 2 numbers, found 3");
}

TEST(a_bad_cell_gets_its_line_and_column) {
    expect_refused("1,x\n3,4\n", "table:1: expected a finite number in column 2, found \"x\"");
    expect_refused("1,2\n,4\n", "table:2: expected a finite number in column 1");
    expect_refused("1,2\n3,nan\n", "table:2: expected a finite number");
    expect_refused("1,2\n3,1e39\n", "table:2: expected a finite number");
    expect_refused("#DIV/0!,2\n3,4\n", "table:1: expected a finite number");
    expect_refused("1\t1,234\n3\t4\n", "table:1: the comma in a number like 1,234 could mark");
    expect_refused("1.234;2\n3;0,5\n", "table has a decimal comma on line 2 and a point on line 1");
}

TEST(a_public_map_keeps_its_rows_and_columns) {
    static float cells[50][50];
    pop_error error;
    expect_ok(pop_matrix_read(sample_public_file("sugar-map.txt"), 50, 50, &cells[0][0], &error),
              &error);
    int first_row = 0, first_column = 0;
    for (int i = 0; i < 50; i++) {
        first_row += (int)cells[0][i];
        first_column += (int)cells[i][0];
    }
    assert_int_equal(first_row, 61);
    assert_int_equal(first_column, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_cells),
        cmocka_unit_test(another_shape_is_refused),
        cmocka_unit_test(a_bad_cell_gets_its_line_and_column),
        cmocka_unit_test(a_public_map_keeps_its_rows_and_columns),
    };
    return cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
}
