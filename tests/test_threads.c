/* The team of threads, and loops shared among it. */
#include "base/parallel.h"
#include "support/testing.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { ITEMS = 3000, MOST_WORKERS = 7 };

typedef struct {
    uint32_t workers, visits[ITEMS];
    atomic_bool busy[MOST_WORKERS], clashed;
} census;

static void visit(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    census *job = context;
    if (worker >= job->workers || atomic_exchange(&job->busy[worker], true)) {
        job->clashed = true;
        return;
    }
    for (uint32_t item = first; item < end; item++)
        job->visits[item]++;
    job->busy[worker] = false;
}

static bool covers_once(uint32_t workers, uint32_t count, uint32_t grain) {
    census job = {.workers = workers};
    pop_parallel_for(workers, count, grain, visit, &job);
    for (uint32_t item = 0; item < ITEMS; item++)
        if (job.visits[item] != (item < count))
            return false;
    return !job.clashed;
}

static void *cover_many_loops(void *wrong) {
    for (uint32_t i = 0; i < 2000; i++)
        if (!covers_once(1 + i % MOST_WORKERS, i * 37 % ITEMS, 1 + i % 23))
            *(atomic_bool *)wrong = true;
    return NULL;
}

TEST(callers_on_several_threads_each_cover_their_loops_once) {
    atomic_bool wrong = false;
    pthread_t callers[3];
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, cover_many_loops, &wrong), 0);
    for (size_t i = 0; i < 3; i++)
        pthread_join(callers[i], NULL);
    assert_false(wrong);
}

static void run_inner_loops(void *wrong, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t item = first; item < end; item++)
        if (!covers_once(3, ITEMS, 10))
            *(atomic_bool *)wrong = true;
}

TEST(a_task_may_share_out_a_loop_of_its_own) {
    atomic_bool wrong = false;
    pop_parallel_for(4, 500, 1, run_inner_loops, &wrong);
    assert_false(wrong);
}

typedef struct {
    atomic_uint arrived;
    cpu_set_t cores[MOST_WORKERS];
    pid_t threads[MOST_WORKERS];
} meeting;

static void meet(void *context, uint32_t worker) {
    meeting *all = context;
    sched_getaffinity(0, sizeof all->cores[worker], &all->cores[worker]);
    all->threads[worker] = gettid();
    for (all->arrived++; all->arrived < MOST_WORKERS;)
        sched_yield();
}

TEST(every_helper_comes_even_from_sleep_and_may_use_every_core) {
    alarm(120);
    for (int round = 0; round < 3; round++) {
        meeting all = {0};
        pop_team_run(MOST_WORKERS, meet, &all);
        for (size_t worker = 1; worker < MOST_WORKERS; worker++)
            assert_true(CPU_EQUAL(&all.cores[worker], &all.cores[0]));
        usleep(20000);
    }
    alarm(0);
}

static void *hold_meeting(void *all) {
    pop_team_run(MOST_WORKERS, meet, all);
    return NULL;
}

TEST(helpers_end_with_their_caller) {
    meeting all = {0};
    pthread_t caller;
    alarm(120);
    assert_int_equal(pthread_create(&caller, NULL, hold_meeting, &all), 0);
    pthread_join(caller, NULL);
    for (size_t worker = 1; worker < MOST_WORKERS; worker++) {
        assert_int_not_equal(all.threads[worker], all.threads[0]);
        while (tgkill(getpid(), all.threads[worker], 0) == 0) /* the kernel lags behind a join */
            sched_yield();
    }
    alarm(0);
}

static void *cover_with_no_room_for_stacks(void *wrong) {
    pthread_attr_t usual, vast;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&vast);
    pthread_attr_setstacksize(&vast, (size_t)1 << 60);
    pthread_setattr_default_np(&vast);
    *(bool *)wrong = !covers_once(4, ITEMS, 10);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&vast);
    return NULL;
}

TEST(the_caller_does_it_all_if_no_thread_can_start) {
    bool wrong = true;
    pthread_t caller;
    assert_int_equal(pthread_create(&caller, NULL, cover_with_no_room_for_stacks, &wrong), 0);
    pthread_join(caller, NULL);
    assert_false(wrong);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_on_several_threads_each_cover_their_loops_once),
        cmocka_unit_test(a_task_may_share_out_a_loop_of_its_own),
        cmocka_unit_test(every_helper_comes_even_from_sleep_and_may_use_every_core),
        cmocka_unit_test(helpers_end_with_their_caller),
        cmocka_unit_test(the_caller_does_it_all_if_no_thread_can_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
