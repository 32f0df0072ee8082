/* A milestone holds handles and no pointers, since a reset destroys its event behind its back. */
#include "core/milestone.h"

static HdEvent *event_of(const HdMilestone *milestone) {
    return hd_object_find(milestone->event, hd_event_destroy);
}

HdStatus hd_milestone_set(HdMilestone *milestone, HdStream *stream) {
    HdEvent *event = event_of(milestone);
    if (!event || event->object.context != stream->object.context) {
        hd_milestone_clear(milestone);
        HD_TRY(hd_event_create(stream->object.context, cudaEventDisableTiming, &event));
    }
    *milestone = (HdMilestone){event->object.handle, stream->object.handle};
    return hd_event_record(event, stream);
}

HdStatus hd_milestone_await(const HdMilestone *milestone, HdStream *stream) {
    HdEvent *event = event_of(milestone);
    return event && milestone->stream != stream->object.handle ? hd_event_await(event, stream) : cudaSuccess;
}

bool hd_milestone_is_passed(const HdMilestone *milestone, bool wait) {
    HdEvent *event = event_of(milestone);
    return !event || hd_event_finish(event, wait) != cudaErrorNotReady;
}

void hd_milestone_clear(HdMilestone *milestone) {
    HdEvent *event = event_of(milestone);
    if (event) hd_event_destroy(&event->object);
    *milestone = (HdMilestone){0};
}
