/* The handler runs on a signal stack, so it survives a stack overflow. In a kernel it notes the fault and
 * leaves by a context switch, never returning; that is sound because it blocks no signal. Any other fault
 * goes to whatever the host program had installed before. */
#include "device/engine/fault.h"

#include "device/engine/worker.h"

#include <signal.h>

enum { SIGNAL_STACK_BYTES = 256 << 10 }; /* the host program's handlers may run on it too */

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_actions[NSIG];
static HdFaultFilter *filter;

/* The debugger stops here, by name. */
static __attribute__((noinline)) void hd_fault_pass_on(int number, siginfo_t *info, void *context) {
    struct sigaction earlier = earlier_actions[number];
    bool sent = info->si_code <= 0;
    if (earlier.sa_handler == SIG_IGN && sent) return;
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL); /* the instruction then faults again */
        if (sent) raise(number);
        return;
    }
    if (earlier.sa_flags & SA_RESETHAND) earlier_actions[number].sa_handler = SIG_DFL;
    if (!(earlier.sa_flags & SA_NODEFER)) sigaddset(&earlier.sa_mask, number);
    pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, NULL);
    if (earlier.sa_flags & SA_SIGINFO) earlier.sa_sigaction(number, info, context);
    else earlier.sa_handler(number);
}

static void handle(int number, siginfo_t *info, void *context) {
    HdWorker *worker = hd_running_worker;
    if (worker && info->si_code > 0) {
        worker->fault.signal = info->si_code == SI_KERNEL ? HD_FAULT_WITHOUT_ADDRESS : number;
        worker->fault.address = info->si_addr;
        hd_worker_leave();
    }
    if (!filter || number != SIGSEGV || info->si_code <= 0 || !filter(info->si_addr, context))
        hd_fault_pass_on(number, info, context);
}

static void install_handler(void) {
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < HD_COUNT(fault_signals); i++)
        sigaction(fault_signals[i], &action, &earlier_actions[fault_signals[i]]);
}

static void ensure_handler(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}

void hd_fault_set_filter(HdFaultFilter *function) {
    filter = function;
    ensure_handler();
}

bool hd_fault_attach(HdStack **out) {
    ensure_handler();

    sigset_t faults; /* a fault whose signal is blocked ends the process */
    sigemptyset(&faults);
    for (size_t i = 0; i < HD_COUNT(fault_signals); i++) sigaddset(&faults, fault_signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);

    *out = NULL;
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && !(current.ss_flags & SS_DISABLE)) return true;
    HdStack *stack = *out = hd_stack_create(SIGNAL_STACK_BYTES);
    if (!stack) return false;
    stack_t own = {.ss_sp = stack->bottom, .ss_size = (size_t)((char *)stack - stack->bottom)};
    return sigaltstack(&own, NULL) == 0;
}

void hd_fault_detach(HdStack *stack) {
    stack_t current;
    if (stack && sigaltstack(NULL, &current) == 0 && current.ss_sp == stack->bottom)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    hd_stack_destroy(stack);
}
