/* A sum takes three sweeps: each cell finds its highest exponent, adds up integers scaled to that,
 * and is settled by whichever of its agents comes first. */
#include "base/parallel.h"
#include "phase/field_deposit.h"
#include "store/memo.h"

/* All zero between calls. */
typedef struct pop_account {
    _Atomic int64_t units;
    _Atomic uint32_t top;
} account;

static const pop_memo_kind account_books = {sizeof(pop_buffer), 1};

/* Accounts are met in no order, and each sweep would otherwise wait for them one by one. */
static account *account_of(const pop_deposit *job, pop_deposit_batch taken, size_t i) {
    enum { LEAD = 48 };
    __builtin_prefetch(&job->accounts[taken.cells[i + LEAD < taken.count ? i + LEAD : i]], 1);
    return &job->accounts[taken.cells[i]];
}

static void find_exponents(pop_deposit *job, pop_deposit_batch taken) {
    for (size_t i = 0; i < taken.count; i++) {
        _Atomic uint32_t *top = &account_of(job, taken, i)->top;
        uint32_t exponent = pop__amount_exponent(taken.amounts[i]);
        uint32_t known = atomic_load_explicit(top, memory_order_relaxed);
        if (!job->shared)
            atomic_store_explicit(top, exponent > known ? exponent : known, memory_order_relaxed);
        else
            while (exponent > known && !atomic_compare_exchange_weak(top, &known, exponent)) {
            }
    }
}

static int64_t units_of(const pop_deposit *job, pop_deposit_batch taken, size_t i) {
    uint32_t top = atomic_load_explicit(&account_of(job, taken, i)->top, memory_order_relaxed);
    return pop__amount_units(taken.amounts[i], top, job->spare_bits);
}

static void add_units(pop_deposit *job, pop_deposit_batch taken) {
    for (size_t i = 0; i < taken.count; i++) {
        _Atomic int64_t *units = &job->accounts[taken.cells[i]].units;
        atomic_store_explicit(
            units, atomic_load_explicit(units, memory_order_relaxed) + units_of(job, taken, i),
            memory_order_relaxed);
    }
}

/* A crowd's amounts are pooled first, so that threads do not fight over its cell. */
static void add_units_shared(pop_deposit *job, pop_deposit_batch taken) {
    enum { POOLS = 64 };
    uint32_t cells[POOLS] = {0};
    int64_t units[POOLS] = {0};
    for (size_t i = 0; i < taken.count; i++) {
        uint32_t pool = taken.cells[i] * 0x9E3779B1u >> 26;
        if (cells[pool] != taken.cells[i] && units[pool]) {
            atomic_fetch_add_explicit(&job->accounts[cells[pool]].units, units[pool],
                                      memory_order_relaxed);
            units[pool] = 0;
        }
        cells[pool] = taken.cells[i];
        units[pool] += units_of(job, taken, i);
    }
    for (size_t pool = 0; pool < POOLS; pool++)
        if (units[pool])
            atomic_fetch_add_explicit(&job->accounts[cells[pool]].units, units[pool],
                                      memory_order_relaxed);
}

static void settle_cells(pop_deposit *job, pop_deposit_batch taken) {
    float *values = job->grid->view->lanes[job->field.index];
    uint32_t unsettled[POP_BLOCK_ROWS] = {0}, count = 0;
    for (size_t i = 0; i < taken.count; i++) {
        __builtin_prefetch(values + taken.cells[i], 1);
        unsettled[count] = taken.cells[i];
        count += atomic_load_explicit(&account_of(job, taken, i)->top, memory_order_relaxed) != 0;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t cell = unsettled[i];
        account *owed = &job->accounts[cell];
        uint32_t top = atomic_load_explicit(&owed->top, memory_order_relaxed);
        if (!top || (job->shared && !atomic_exchange(&owed->top, 0)))
            continue;
        int64_t units = atomic_load_explicit(&owed->units, memory_order_relaxed);
        atomic_store_explicit(&owed->top, 0, memory_order_relaxed);
        atomic_store_explicit(&owed->units, 0, memory_order_relaxed);
        float total = values[cell] + pop__units_amount(units, top, job->spare_bits);
        if (pop_deposit_overflows(top, total)) {
            pop_lower_to(&job->first_overflow, cell);
        } else if (units) {
            values[cell] = total;
            pop_deposit_stamp(job, cell);
        }
    }
}

void pop_deposit_add_up(pop_sim *sim, pop_deposit *job) {
    pop_buffer *book = pop_sim_memo(sim, &account_books, 0);
    if (!book || !pop_sim_reserve(sim, book, job->grid->view->rows * sizeof(account)))
        return;
    job->accounts = book->data;
    job->spare_bits = pop_deposit_spare_bits(job->agents->view->live);
    pop_deposit_sweep(job, find_exponents);
    pop_deposit_sweep(job, job->shared ? add_units_shared : add_units);
    pop_deposit_sweep(job, settle_cells);
}
