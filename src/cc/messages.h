/* clang's diagnostics, taken apart. A CUDA file is compiled once for each side, so most come twice. */
#pragma once

#include "base/diagnostic.h"
#include "base/vector.h"

typedef struct {
    HdPlace place;
    const char *text; /* what follows "error: " */
} HdRemark;

typedef struct {
    enum { HD_MESSAGE_OTHER, HD_MESSAGE_WARNING, HD_MESSAGE_ERROR } severity;
    HdRemark main;
    HD_VECTOR(HdRemark) notes;
    const char *printed; /* all of it as clang printed it: includes, excerpts and notes */
    bool hidden;
} HdMessage;

typedef HD_VECTOR(HdMessage) HdMessages;

/* Adds the messages in one run's output, but for those that an earlier run gave. */
void hd_messages_add(HdArena *arena, HdMessages *messages, const char *output);
/* Prints those that are not hidden, up to a limit of errors. */
void hd_messages_print(const HdMessages *messages);
