/* The file grows by chunks. Each is allocated on the disk before it is mapped, so a full disk is no bus
 * error. */
#include "tools/profile/recording.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 20 };

static struct {
    pthread_mutex_t lock;
    HdText path;
    enum { UNOPENED, OPEN, LOST } state;
    char *chunk;
    size_t offset, used, bytes; /* the chunk's; there is always room for one more header */
    void *index;
} file = {.lock = PTHREAD_MUTEX_INITIALIZER};

void hd_recording_start(const char *folder) { hd_text_format(&file.path, "%s/XXXXXX", folder); }
bool hd_recording_has_begun(void) { return file.state != UNOPENED; }

/* No descriptor is kept, since the program may close any. Returns an errno value. */
static int map_next(size_t bytes, char **out) {
    if (file.path.failed) return ENOMEM;
    int descriptor =
        file.chunk ? open(file.path.data, O_RDWR | O_CLOEXEC) : mkostemp(file.path.data, O_CLOEXEC);
    if (descriptor < 0) return errno;
    off_t offset = (off_t)(file.offset + file.bytes);
    int error = (offset + bytes) / HD_RECORD_UNIT > UINT32_MAX
                    ? EFBIG
                    : posix_fallocate(descriptor, offset, (off_t)bytes);
    if (!error &&
        (*out = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset)) == MAP_FAILED)
        error = errno;
    close(descriptor);
    return error;
}

static bool grow(size_t bytes) {
    char *chunk = NULL;
    bytes = hd_round_up(bytes + 2 * sizeof(HdRecord), CHUNK_BYTES);
    int error = map_next(bytes, &chunk);
    if (file.chunk) {
        *(HdRecord *)(file.chunk + file.used) =
            (HdRecord){error ? HD_RECORD_LOSS : HD_RECORD_PADDING, (uint32_t)(file.bytes - file.used)};
        madvise(file.chunk, file.bytes, MADV_DONTNEED); /* the file keeps it */
    }
    file.state = error ? LOST : OPEN;
    if (error || !chunk) {
        hd_say("the profile ends here: cannot write %s: %s", hd_text_string(&file.path), strerror(error));
        return false;
    }
    /* So that no record has the number 0. */
    *(HdRecord *)chunk = (HdRecord){HD_RECORD_PADDING, sizeof(HdRecord)};
    file.chunk = chunk;
    file.offset += file.bytes;
    file.used = sizeof(HdRecord);
    file.bytes = bytes;
    return true;
}

static HdRecorded add(HdRecordKind kind, size_t bytes) {
    bytes = hd_round_up(bytes, HD_RECORD_UNIT);
    if (file.state == LOST || (file.used + bytes + sizeof(HdRecord) > file.bytes && !grow(bytes)))
        return (HdRecorded){0};
    HdRecorded added = {file.chunk + file.used, (HdRecordId)((file.offset + file.used) / HD_RECORD_UNIT)};
    *(HdRecord *)added.record = (HdRecord){kind, (uint32_t)bytes};
    file.used += bytes;
    return added;
}

HdRecorded hd_recording_add(HdRecordKind kind, size_t bytes) {
    pthread_mutex_lock(&file.lock);
    HdRecorded added = add(kind, bytes);
    pthread_mutex_unlock(&file.lock);
    return added;
}

typedef struct {
    HdHash key;
    HdRecorded recorded;
} Entry;

static int compare_entries(const void *a, const void *b) { return memcmp(a, b, sizeof(HdHash)); }

static HdRecorded add_entry(Entry wanted, HdRecordKind kind, size_t bytes) {
    Entry *entry = malloc(sizeof *entry);
    if (!entry) return (HdRecorded){0};
    wanted.recorded = add(kind, bytes);
    *entry = wanted;
    if (!wanted.recorded.record || !tsearch(entry, &file.index, compare_entries)) free(entry);
    return wanted.recorded;
}

HdRecorded hd_recording_find(HdRecordKind kind, size_t bytes, HdBytes key, bool *is_new) {
    Entry wanted = {.key = hd_hash_more((HdHash){kind, 0}, key.data, key.size)};
    pthread_mutex_lock(&file.lock);
    Entry **found = tfind(&wanted, &file.index, compare_entries);
    HdRecorded recorded = found ? (*found)->recorded : add_entry(wanted, kind, bytes);
    pthread_mutex_unlock(&file.lock);
    *is_new = !found && recorded.record;
    return recorded;
}

HdRecordId hd_recording_text(const char *text) {
    HdBytes key = {text, strlen(text) + 1};
    bool is_new;
    HdRecorded recorded = hd_recording_find(HD_RECORD_TEXT, sizeof(HdTextRecord) + key.size, key, &is_new);
    if (is_new) memcpy(((HdTextRecord *)recorded.record)->text, text, key.size);
    return recorded.id;
}
