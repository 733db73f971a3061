package main

// Go's runtime has a thread that wakes every 20 microseconds while a process is busy, which costs a twentieth of a
// crawl's CPU. A timer slack lets the kernel put those wake-ups off. A thread takes its slack from the thread that
// starts it, so it is set from C, before the runtime starts any. The plugins inherit it in the same way.
// BenchmarkCrawl in client/e2e counts the wake-ups.

/*
#include <sys/prctl.h>

__attribute__((constructor)) static void loosen_timers(void) {
	const unsigned long nanoseconds = 2000000;
	prctl(PR_SET_TIMERSLACK, nanoseconds, 0, 0, 0);
}
*/
import "C"
