/* Milestones: events that the runtime records for its own ends. Zero is one that has been passed, and so is
 * one whose device was reset. */
#pragma once

#include "core/stream.h"

typedef struct {
    cudaEvent_t event;
    cudaStream_t stream;
} HdMilestone;

/* Moves it to the present end of the stream. */
HdStatus hd_milestone_set(HdMilestone *milestone, HdStream *stream);
/* Makes the stream's later commands wait for it. */
HdStatus hd_milestone_await(const HdMilestone *milestone, HdStream *stream);
bool hd_milestone_is_passed(const HdMilestone *milestone, bool wait);
void hd_milestone_clear(HdMilestone *milestone);
