#include "cli/json.h"

#include <stdlib.h>
#include <string.h>

json_t *hd_json_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (!plain) return string;
    for (char *next = plain; *next; next++)
        if (*next & 0x80) *next = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

const char *hd_json_string(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

double hd_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void hd_json_add(json_t *object, const char *key, uint64_t amount) {
    json_object_set_new(
        object, key, json_integer((json_int_t)(json_integer_value(json_object_get(object, key)) + amount)));
}

typedef struct {
    json_t *item;
    double key;
    size_t index;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? 1 : -1) : (a->index > b->index) - (a->index < b->index);
}

void hd_json_sort(json_t *array, const char *key) {
    HdArena arena = {0};
    size_t count = json_array_size(array);
    Ranked *ranked = HD_NEW_ARRAY(&arena, Ranked, count + 1);
    HD_JSON_EACH(item, array)
    ranked[item_index] = (Ranked){json_incref(item), hd_json_number(item, key), item_index};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) json_array_set_new(array, i, ranked[i].item);
    hd_arena_free(&arena);
}
