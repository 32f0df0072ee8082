/* The containers, files, hashes and subprocesses of src/base. */
#include "base/arena.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/process.h"
#include "base/vector.h"
#include "check.h"

#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <unistd.h>

static void test_arena(HdArena *arena) {
    for (size_t bytes = 1; bytes < 300000; bytes = bytes * 3 + 1) {
        char *memory = hd_arena_alloc(arena, bytes);
        CHECK_EQUAL((uintptr_t)memory % alignof(max_align_t), 0);
        CHECK(!memory[0] && memcmp(memory, memory + 1, bytes - 1) == 0);
        memset(memory, 0xff, bytes);
    }
    CHECK_STRING(hd_arena_string(arena, "weaving", 4), "weav");
    CHECK_STRING(hd_arena_format(arena, "%s-%03d", "sm", 80), "sm-080");
}

static void test_vector_and_map(HdArena *arena) {
    enum { COUNT = 1000 };
    HD_VECTOR(int) pooled = {0}, owned = {0};
    for (int i = 0; i < COUNT; i++) {
        HD_PUSH(arena, &pooled, i);
        CHECK(HD_TRY_PUSH(&owned, 2 * i));
    }
    HdMap doubled = {.arena = arena};
    CHECK(!hd_map_get(&doubled, &pooled));
    HD_EACH (item, &pooled) hd_map_put(&doubled, item, owned.items);
    HD_EACH (item, &pooled) hd_map_put(&doubled, item, &owned.items[*item]);
    CHECK_EQUAL(doubled.count, COUNT);
    HD_EACH (item, &pooled) CHECK_EQUAL(*(int *)hd_map_get(&doubled, item), 2 * *item);
    CHECK(!hd_map_get(&doubled, &pooled));
    free(owned.items);
}

static void test_text(void) {
    HdText text = {0};
    CHECK_STRING(hd_text_string(&text), "");
    for (int i = 0; i < 1000; i++) hd_text_format(&text, "%03d", i);
    hd_text_append(&text, "end", 3);
    CHECK_EQUAL(text.size, 3003);
    CHECK(hd_starts_with(text.data, "000001") && hd_ends_with(text.data, "999end"));
    CHECK(!hd_starts_with("a", "ab") && !hd_ends_with("b", "ab"));
    hd_text_free(&text);
}

static void test_hash(void) {
    HdHash start = hd_hash("", 0);
    CHECK_STRING(hd_hash_name(start).digits, "99aa06d3014798d86001c324468d497f");
    CHECK(!hd_hash_equal(hd_hash_more(hd_hash_more(start, "ab", 2), "c", 1),
                         hd_hash_more(hd_hash_more(start, "a", 1), "bc", 2)));
}

static void test_files(HdArena *arena) {
    char root[] = "base-XXXXXX";
    if (!CHECK(mkdtemp(root))) return;
    const char *folder = hd_arena_format(arena, "%s/a b/c", root);
    const char *file = hd_arena_format(arena, "%s/file", folder);
    HdText content = {0};
    CHECK_EQUAL(hd_file_read(file, &content), ENOENT);
    CHECK_EQUAL(hd_folder_make(folder, 0700), 0);
    CHECK_EQUAL(hd_folder_make(folder, 0700), 0);
    CHECK_EQUAL(hd_file_write(file, (HdBytes){"a\0b", 3}), 0);
    CHECK_EQUAL(hd_folder_make(file, 0700), ENOTDIR);
    CHECK_EQUAL(hd_file_read(file, &content), 0);
    CHECK(content.size == 3 && memcmp(content.data, "a\0b", 4) == 0);
    CHECK_EQUAL(hd_folder_remove(root), 0);
    CHECK(access(root, F_OK) != 0);
    hd_text_free(&content);
}

static int run(const char *const *argv, HdText *output) {
    HdProcess process;
    int error = hd_process_start(argv, true, &process);
    return error ? -error : hd_process_wait(&process, output);
}

static void test_processes(void) {
    HdText output = {0};
    CHECK_EQUAL(run((const char *[]){"printf", "%s", "$HOME 'a' *", NULL}, &output), 0);
    CHECK_EQUAL(run((const char *[]){"sh", "-c", "echo ! >&2; exit 3", NULL}, &output), 3);
    CHECK_STRING(output.data, "$HOME 'a' *!\n");
    CHECK_EQUAL(run((const char *[]){"sh", "-c", "kill -9 $$", NULL}, &output), 128 + SIGKILL);
    CHECK_EQUAL(run((const char *[]){"./no such program", NULL}, &output), -ENOENT);
    hd_text_free(&output);
}

int main(void) {
    HdArena arena = {0};
    test_arena(&arena);
    test_vector_and_map(&arena);
    test_text();
    test_hash();
    test_files(&arena);
    test_processes();
    hd_arena_free(&arena);
    return check_finish();
}
