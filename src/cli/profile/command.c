/* heddle profile: reads the options, runs the program with a folder for its records, and writes the reports.
 */
#include "base/diagnostic.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/profile/profile.h"
#include "cli/tool.h"
#include "core/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_OVER_LIMIT = 87, MOST_REGISTERS = 255 };

/* The outputs come first. */
typedef enum { JSON, HTML, TRACE, GPU, REGISTERS, MAX, MIN, MAX_GROWTH, TIMELINE_ONLY, DIFF, OPTIONS } Option;
enum { OUTPUTS = TRACE + 1 };
static const HdCliOption options[OPTIONS] = {{.name = "--json"},
                                             {.name = "--html"},
                                             {.name = "--trace"},
                                             {.name = "--gpu"},
                                             {.name = "--registers"},
                                             {.name = "--max"},
                                             {.name = "--min"},
                                             {.name = "--max-growth"},
                                             {"--timeline-only", HD_SWITCH},
                                             {"--diff", HD_SWITCH_WITHOUT_PROGRAM}};

typedef struct {
    const char *values[OPTIONS]; /* the last of each */
    HD_VECTOR(HdProfileLimit) limits;
    HdCliRequest given;
} Request;

static bool parse(HdArena *arena, char **argv, Request *out) {
    if (!hd_cli_parse(arena, argv, options, OPTIONS, &out->given)) return false;
    HD_EACH (setting, &out->given.settings) {
        out->values[setting->option] = setting->value;
        HdProfileLimit limit;
        if (setting->option != MAX && setting->option != MIN) continue;
        if (!hd_profile_parse_limit(arena, setting->value, setting->option == MAX, &limit)) return false;
        HD_PUSH(arena, &out->limits, limit);
    }
    return true;
}

/* Leaves `out` alone if the option was not given. */
static bool read_number(const Request *request, Option option, double least, double most, double *out) {
    const char *text = request->values[option];
    char *end = NULL;
    if (text) *out = strtod(text, &end);
    if (!text || (end != text && !*end && *out >= least && *out <= most)) return true;
    return hd_say("%s takes a number from %g to %g, and not '%s'", options[option].name, least, most, text),
           false;
}

static bool keeps_limits(const Request *request, const json_t *profile) {
    bool kept = true;
    HD_EACH (limit, &request->limits) kept &= hd_profile_keeps_limit(profile, limit);
    return kept;
}

static int compare(HdArena *arena, const Request *request) {
    double most_percent = INFINITY;
    for (Option option = 0; option <= REGISTERS; option++)
        if (request->values[option])
            return hd_say("%s does not go with --diff", options[option].name), HD_CLI_MISUSED;
    if (request->given.operands.count != 2 || !read_number(request, MAX_GROWTH, 0, INFINITY, &most_percent))
        return HD_CLI_MISUSED;
    json_t *old = hd_profile_load(request->given.operands.items[0]),
           *new = hd_profile_load(request->given.operands.items[1]);
    int status = HD_EXIT_MISUSED;
    if (old && new) {
        bool kept = hd_profile_compare(arena, old, new, most_percent);
        status = keeps_limits(request, new) && kept ? 0 : EXIT_OVER_LIMIT;
    }
    json_decref(old);
    json_decref(new);
    return status;
}

static bool write_output(HdArena *arena, const HdRun *run, json_t *profile, Option option,
                         const HdCliOutput *output) {
    if (!output->file) return true;
    if (!hd_cli_empty_output(output)) return false;
    if (option == HTML) hd_profile_write_page(arena, run, profile, output->file);
    else if (option == TRACE) hd_profile_write_trace(arena, run, output->file);
    else if (!json_dumpf(profile, output->file, JSON_INDENT(1) | JSON_REAL_PRECISION(9)))
        fputc('\n', output->file);
    return hd_cli_close_output(output);
}

/* Counting needs the cpu device, so that is the default even where there is a GPU. */
static void set_environment(const Request *request, const char *folder) {
    const char *device = getenv("HEDDLE_DEVICE");
    bool counts = !request->values[TIMELINE_ONLY];
    if (counts && (!device || !*device || hd_equal(device, "auto"))) setenv("HEDDLE_DEVICE", "cpu", true);
    if (counts) setenv(HD_PROFILE_COUNTS_VARIABLE, "1", true);
    else unsetenv(HD_PROFILE_COUNTS_VARIABLE);
    setenv(HD_PROFILE_VARIABLE, folder, true);
}

static int report(HdArena *arena, const Request *request, const HdRun *run, json_t *profile,
                  const HdCliOutput *outputs, int status) {
    json_object_set_new(profile, "findings", hd_profile_find_problems(arena, profile));
    json_object_set_new(profile, "status", json_integer(status));
    json_t *command = json_array();
    HD_EACH (operand, &request->given.operands) json_array_append_new(command, hd_json_text(*operand));
    json_object_set_new(profile, "command", command);
    bool written = true;
    for (int option = 0; option < OUTPUTS; option++)
        written &= write_output(arena, run, profile, option, &outputs[option]);

    hd_profile_print(arena, profile, stderr);
    if (json_array_size(json_object_get(profile, "kernels")) && !request->values[TIMELINE_ONLY] &&
        !json_is_true(json_object_get(profile, "counted")))
        hd_say("only the cpu device counts accesses and branches");
    if (!json_is_true(json_object_get(profile, "complete")))
        hd_say("some records were lost, so the profile is incomplete");
    if (status > HD_SIGNALED)
        hd_say("the program was ended by a signal (%s); this is its profile up to then",
               strsignal(status - HD_SIGNALED));
    bool kept = keeps_limits(request, profile);
    return status ? status : !written ? EXIT_FAILURE : kept ? 0 : EXIT_OVER_LIMIT;
}

int hd_cli_profile(HdArena *arena, const char *root, char **argv) {
    Request request = {0};
    double registers = 0;
    if (!parse(arena, argv, &request) || !read_number(&request, REGISTERS, 1, MOST_REGISTERS, &registers))
        return HD_CLI_MISUSED;
    if (request.values[DIFF]) return compare(arena, &request);
    if (request.values[MAX_GROWTH]) return hd_say("--max-growth goes with --diff"), HD_CLI_MISUSED;
    const HdGpuModel *gpu = hd_gpu_model(request.values[GPU] ? request.values[GPU] : "h100");

    HdCliOutput outputs[OUTPUTS] = {0};
    bool ready = gpu;
    for (int option = 0; ready && option < OUTPUTS; option++)
        ready = hd_cli_open_output(&request.given, option, &outputs[option]);
    const char *folder = ready ? hd_cli_temporary_folder(arena) : NULL;
    HdRun run = {0};
    if (folder) set_environment(&request, folder);
    int status = folder ? hd_cli_run_watched(arena, root, &request.given, &run.start) : HD_EXIT_MISUSED;
    run.end = hd_clock_now();
    int error = run.start ? hd_run_open(arena, folder, &run) : 0;
    if (folder) hd_folder_remove(folder);
    if (error) hd_say("cannot read the program's records in '%s': %s", folder, strerror(error));
    if (!run.start || error) {
        for (int option = 0; option < OUTPUTS; option++) hd_cli_abandon_output(&outputs[option]);
        return error ? EXIT_FAILURE : status;
    }
    json_t *profile = hd_profile_summarize(arena, &run, gpu, (uint32_t)registers);
    status = report(arena, &request, &run, profile, outputs, status);
    json_decref(profile);
    hd_run_close(&run);
    return status;
}
