/* Where Heddle keeps what it has compiled. Code from there is run, so it must be this user's alone. */
#pragma once

#include "base/text.h"

#include <sys/stat.h>

/* Appends the path of one part of the cache, such as "kernels", and makes that folder if need be. Returns
 * NULL, or a phrase that says why it cannot be used. The path stays empty if the environment names no place.
 */
const char *hd_cache_folder_prepare(const char *part, HdText *path);
/* NULL if only this user can have written the file; or else a phrase that says who may have. */
const char *hd_cache_distrust(const struct stat *status);
