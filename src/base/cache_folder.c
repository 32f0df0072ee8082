#include "base/cache_folder.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

const char *hd_cache_distrust(const struct stat *status) {
    if (status->st_uid != geteuid()) return "it belongs to another user";
    return status->st_mode & (S_IWGRP | S_IWOTH) ? "other users may write to it" : NULL;
}

const char *hd_cache_folder_prepare(const char *part, HdText *path) {
    const char *base;
    if ((base = setting("HEDDLE_CACHE"))) hd_text_format(path, "%s/%s", base, part);
    else if ((base = setting("XDG_CACHE_HOME"))) hd_text_format(path, "%s/heddle/%s", base, part);
    else if ((base = setting("HOME"))) hd_text_format(path, "%s/.cache/heddle/%s", base, part);
    else return "HOME is not set";

    const char *folder = hd_text_string(path);
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
        int error = hd_folder_make(folder, S_IRWXU);
        if (error || stat(folder, &status) != 0) return strerror(error ? error : errno);
    }
    return hd_cache_distrust(&status);
}
