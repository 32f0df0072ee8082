/* Dynamic parallelism. Clang refuses a launch or a runtime call in device code, so each is led to its
 * counterpart in heddle/device_runtime.h. */
#include "base/text.h"
#include "cc/dialect/repairs.h"

#include <string.h>

static bool is_triple(HdToken first, const char *bracket) {
    return hd_token_is(first, bracket) && hd_token_is(hd_token_step(first, 1), bracket) &&
           hd_token_is(hd_token_step(first, 2), bracket);
}

static void replace_triple(HdToken first, const char *text) {
    size_t start = hd_token_span(first).offset, end = hd_token_span(hd_token_step(first, 2)).offset + 1;
    hd_source_edit(first.source, (HdSpan){start, end - start}, text);
}

/* KERNEL<<<CONFIGURATION>>>(ARGUMENTS), from a word of the kernel's name */
static bool repair_launch(HdToken name) {
    while (hd_token_is(hd_token_step(name, 1), "::")) name.index += 2;
    HdToken open = hd_token_step(name, 1);
    if (!is_triple(open, "<") && hd_token_is(open, "<")) open = hd_token_step(hd_token_partner(open), 1);
    if (!hd_token_is_word(name) || !is_triple(open, "<")) return false;
    HdToken close = hd_token_step(open, 2);
    do close = hd_token_seek(hd_token_step(close, 1), 1, "> ;");
    while (hd_token_is(close, ">") && !(is_triple(close, ">") && hd_token_is(hd_token_step(close, 3), "(")));
    HdToken end = hd_token_partner(hd_token_step(close, 3));
    if (!hd_token_is(close, ">") || !hd_token_exists(end)) return false;
    hd_token_insert_before(hd_start_of_name(name), " __heddle_launch_child((&");
    replace_triple(open, "), (");
    replace_triple(close, "), ");
    hd_token_replace(end, "))");
    return true;
}

static bool has_note(const HdFault *fault, const char *text) {
    HD_EACH (note, &fault->message->notes)
        if (strstr(note->text, text)) return true;
    return false;
}

/* A __host__ __device__ function is left alone: the host, too, would get the repair. */
bool hd_repair_device_launch(const HdFault *fault) {
    const char *text = fault->message->main.text;
    bool refused = hd_starts_with(text, "reference to __global__") ||
                   has_note(fault, "call to __global__ function from");
    return refused && !strstr(text, "__host__") && repair_launch(fault->at);
}

bool hd_repair_device_runtime_call(const HdFault *fault) {
    if (!has_note(fault, "call to __host__ function from") ||
        !hd_starts_with(hd_token_text(fault->at), "cuda") ||
        hd_token_is(hd_token_step(fault->at, -1), ":: . ->"))
        return false;
    hd_token_insert_before(fault->at, " ::__heddle::device_runtime::");
    return true;
}
