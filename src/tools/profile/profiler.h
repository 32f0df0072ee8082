/* The profiler: the observer that records a timeline and counts, for `heddle profile`. */
#pragma once

/* Becomes the observer, if the environment asks for that. */
void hd_profiler_attach(void);
