/* NVTX: ranges, marks and names for the timeline of `heddle profile`. All domains share that one timeline,
 * and it shows no colours, categories or payloads. */
#ifndef HEDDLE_NVTX_H
#define HEDDLE_NVTX_H

#include "../heddle/annotations.h"

#include <stddef.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define HEDDLE_NVTX static __inline__ __attribute__((unused))

HEDDLE_NVTX int64_t __heddle_nvtx(HdAnnotation what, uint64_t subject, const void *text, int is_wide) {
#ifndef NVTX_DISABLE
    if (__heddle_annotate) return __heddle_annotate(what, subject, text, is_wide);
#endif
    (void)subject, (void)text, (void)is_wide;
    return what == HD_ANNOTATE_PUSH || what == HD_ANNOTATE_POP ? NVTX_NO_PUSH_POP_TRACKING : 0;
}

HEDDLE_NVTX int64_t __heddle_nvtx_event(HdAnnotation what, const nvtxEventAttributes_t *event) {
    int type = event ? event->messageType : 0;
    return __heddle_nvtx(what, 0, type ? event->message.ascii : "", type == NVTX_MESSAGE_TYPE_UNICODE);
}

/* An event has four forms: with narrow text, with wide text, with attributes, and in a domain. */
#define HEDDLE_NVTX_EVENT(Result, name, what) \
    HEDDLE_NVTX Result nvtx##name##A(const char *text) { return (Result)__heddle_nvtx(what, 0, text, 0); } \
    HEDDLE_NVTX Result nvtx##name##W(const wchar_t *text) { \
        return (Result)__heddle_nvtx(what, 0, text, 1); \
    } \
    HEDDLE_NVTX Result nvtx##name##Ex(const nvtxEventAttributes_t *event) { \
        return (Result)__heddle_nvtx_event(what, event); \
    } \
    HEDDLE_NVTX Result nvtxDomain##name##Ex(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) { \
        (void)domain; \
        return (Result)__heddle_nvtx_event(what, event); \
    }

#define HEDDLE_NVTX_NAME(name, Subject, what) \
    HEDDLE_NVTX void name##A(Subject subject, const char *text) { \
        __heddle_nvtx(what, (uintptr_t)subject, text, 0); \
    } \
    HEDDLE_NVTX void name##W(Subject subject, const wchar_t *text) { \
        __heddle_nvtx(what, (uintptr_t)subject, text, 1); \
    }

/* For what the timeline does not show. */
#define HEDDLE_NVTX_UNSHOWN(name, Subject) \
    HEDDLE_NVTX void name##A(Subject subject, const char *text) { (void)subject, (void)text; } \
    HEDDLE_NVTX void name##W(Subject subject, const wchar_t *text) { (void)subject, (void)text; }

#define HEDDLE_NVTX_STRINGS(suffix, Character, is_wide) \
    HEDDLE_NVTX nvtxDomainHandle_t nvtxDomainCreate##suffix(const Character *name) { \
        return (nvtxDomainHandle_t)(uintptr_t)__heddle_nvtx(HD_ANNOTATE_KEEP, 0, name, is_wide); \
    } \
    HEDDLE_NVTX nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain, \
                                                                    const Character *text) { \
        (void)domain; \
        return (nvtxStringHandle_t)(uintptr_t)__heddle_nvtx(HD_ANNOTATE_KEEP, 0, text, is_wide); \
    } \
    HEDDLE_NVTX void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain, uint32_t category, \
                                                    const Character *name) { \
        (void)domain, (void)category, (void)name; \
    }

HEDDLE_NVTX_EVENT(void, Mark, HD_ANNOTATE_MARK)
HEDDLE_NVTX_EVENT(int, RangePush, HD_ANNOTATE_PUSH)
HEDDLE_NVTX_EVENT(nvtxRangeId_t, RangeStart, HD_ANNOTATE_START)
HEDDLE_NVTX_NAME(nvtxNameOsThread, uint32_t, HD_ANNOTATE_NAME_THREAD)
HEDDLE_NVTX_UNSHOWN(nvtxNameCategory, uint32_t)
HEDDLE_NVTX_STRINGS(A, char, 0)
HEDDLE_NVTX_STRINGS(W, wchar_t, 1)

HEDDLE_NVTX int nvtxRangePop(void) { return (int)__heddle_nvtx(HD_ANNOTATE_POP, 0, "", 0); }
HEDDLE_NVTX void nvtxRangeEnd(nvtxRangeId_t range) { __heddle_nvtx(HD_ANNOTATE_END, range, "", 0); }
HEDDLE_NVTX int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return (void)domain, nvtxRangePop(); }
HEDDLE_NVTX void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {
    (void)domain, nvtxRangeEnd(range);
}
HEDDLE_NVTX void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }
HEDDLE_NVTX void nvtxInitialize(const void *reserved) { (void)reserved; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA

#endif
