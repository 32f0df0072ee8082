/* heddle profile: reads the options, runs the program with a folder for its records, and writes the reports.
 */
#include "base/diagnostic.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/profile/profile.h"
#include "cli/program.h"
#include "core/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_MISUSED = 2, EXIT_OVER_LIMIT = 87, SIGNALED = 128, MOST_REGISTERS = 255 };

/* The outputs come first, and the switches last. */
typedef enum { JSON, HTML, TRACE, GPU, REGISTERS, MAX, MIN, MAX_GROWTH, TIMELINE_ONLY, DIFF, OPTIONS } Option;
enum { OUTPUTS = TRACE + 1 };
static const char *const option_names[OPTIONS] = {"--json",          "--html", "--trace", "--gpu",
                                                  "--registers",     "--max",  "--min",   "--max-growth",
                                                  "--timeline-only", "--diff"};

typedef struct {
    const char *values[OPTIONS]; /* the last of each */
    HD_VECTOR(HdProfileLimit) limits;
    HdStrings operands;
} Request;

/* `value` is set for --name=value. */
static Option option_named(const char *word, const char **value) {
    size_t length = strcspn(word, "=");
    Option option = 0;
    while (option < OPTIONS &&
           (strlen(option_names[option]) != length || strncmp(word, option_names[option], length) != 0))
        option++;
    *value = word[length] ? word + length + 1 : NULL;
    return option;
}

/* Among sources, what is no option here is a flag for heddle-cc. What follows a program is its own. */
static bool parse(HdArena *arena, const HdCliArguments *arguments, Request *out) {
    for (size_t i = 0; i < arguments->own.count; i++) {
        const char *word = arguments->own.items[i], *value;
        bool is_programs = out->operands.count && !arguments->has_source && !out->values[DIFF];
        Option option = is_programs ? OPTIONS : option_named(word, &value);
        if (option == OPTIONS) {
            if (*word == '-' && !is_programs && !arguments->has_source)
                return hd_say("there is no option '%s'", word), false;
            HD_PUSH(arena, &out->operands, word);
            continue;
        }
        if (!value && option < TIMELINE_ONLY && ++i == arguments->own.count)
            return hd_say("%s needs a value", word), false;
        out->values[option] = value ? value : arguments->own.items[i];
        HdProfileLimit limit;
        if (option != MAX && option != MIN) continue;
        if (!hd_profile_parse_limit(arena, out->values[option], option == MAX, &limit)) return false;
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
    return hd_say("%s takes a number from %g to %g, and not '%s'", option_names[option], least, most, text),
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
            return hd_say("%s does not go with --diff", option_names[option]), HD_CLI_MISUSED;
    if (request->operands.count != 2 || !read_number(request, MAX_GROWTH, 0, INFINITY, &most_percent))
        return HD_CLI_MISUSED;
    json_t *old = hd_profile_load(request->operands.items[0]),
           *new = hd_profile_load(request->operands.items[1]);
    int status = EXIT_MISUSED;
    if (old && new) {
        bool kept = hd_profile_compare(arena, old, new, most_percent);
        status = keeps_limits(request, new) && kept ? 0 : EXIT_OVER_LIMIT;
    }
    json_decref(old);
    json_decref(new);
    return status;
}

/* ---- Outputs. Each is opened before the run, but keeps what it held until there is something to write. ----
 */

typedef struct {
    const char *path;
    FILE *file;
    bool is_new, is_regular;
} Output;

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return b && !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool open_output(const Request *request, Option option, Output *out) {
    const char *path = request->values[option];
    if (!path) return true;
    bool is_new = access(path, F_OK) != 0, is_taken = false;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status))
        return hd_say("cannot write '%s': %s", path, strerror(errno)), false;
    *out = (Output){path, fdopen(descriptor, "w"), is_new, S_ISREG(status.st_mode)};
    HD_EACH (operand, &request->operands) is_taken |= is_same_file(path, *operand);
    for (Option other = 0; other < option; other++) is_taken |= is_same_file(path, request->values[other]);
    if (is_taken) hd_say("cannot write '%s', which the command also names for another use", path);
    return out->file && !is_taken;
}

static void abandon_output(const Output *output) {
    if (output->file) fclose(output->file);
    if (output->is_new) unlink(output->path);
}

static bool write_output(HdArena *arena, const HdRun *run, json_t *profile, Option option,
                         const Output *output) {
    if (!output->file) return true;
    bool failed = output->is_regular && ftruncate(fileno(output->file), 0);
    if (option == HTML) hd_profile_write_page(arena, run, profile, output->file);
    else if (option == TRACE) hd_profile_write_trace(arena, run, output->file);
    else if (!json_dumpf(profile, output->file, JSON_INDENT(1) | JSON_REAL_PRECISION(9)))
        fputc('\n', output->file);
    failed |= ferror(output->file) != 0;
    failed |= fclose(output->file) != 0;
    if (failed) hd_say("cannot write '%s': %s", output->path, strerror(errno));
    return !failed;
}

/* ---- The run ---- */

/* Counting needs the cpu device, so that is the default even where there is a GPU. */
static void set_environment(const Request *request, const char *folder) {
    const char *device = getenv("HEDDLE_DEVICE");
    bool counts = !request->values[TIMELINE_ONLY];
    if (counts && (!device || !*device || hd_equal(device, "auto"))) setenv("HEDDLE_DEVICE", "cpu", true);
    if (counts) setenv(HD_PROFILE_COUNTS_VARIABLE, "1", true);
    else unsetenv(HD_PROFILE_COUNTS_VARIABLE);
    setenv(HD_PROFILE_VARIABLE, folder, true);
}

/* Returns the program's exit status, and sets the run's times if it started. */
static int run_program(HdArena *arena, const char *root, const Request *request,
                       const HdCliArguments *arguments, const char *folder, HdRun *run) {
    HdStrings words = request->operands;
    HdCliProgram built = {.lock = -1};
    if (arguments->has_source) {
        int status = hd_cli_build_program(arena, root, request->operands, &built);
        if (status) return status;
        words = (HdStrings){0};
        HD_PUSH(arena, &words, built.path);
    } else if (!strchr(words.items[0], '/') && !access(words.items[0], X_OK)) {
        words.items[0] = hd_arena_format(arena, "./%s", words.items[0]);
    }
    HD_EACH (argument, &arguments->programs) HD_PUSH(arena, &words, *argument);
    HD_PUSH(arena, &words, NULL);
    set_environment(request, folder);
    uint64_t start = hd_clock_now();
    HdProcess process;
    bool started = hd_cli_start(words.items, &process);
    if (built.lock >= 0) close(built.lock);
    int status = started ? hd_cli_wait(&process) : EXIT_FAILURE;
    if (started) *run = (HdRun){.start = start, .end = hd_clock_now()};
    if (built.temporary_folder) hd_folder_remove(built.temporary_folder);
    return status;
}

static int report(HdArena *arena, const Request *request, const HdRun *run, json_t *profile,
                  const Output *outputs, int status) {
    json_object_set_new(profile, "findings", hd_profile_find_problems(arena, profile));
    json_object_set_new(profile, "status", json_integer(status));
    json_t *command = json_array();
    HD_EACH (operand, &request->operands) json_array_append_new(command, hd_json_text(*operand));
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
    if (status > SIGNALED)
        hd_say("the program was ended by a signal (%s); this is its profile up to then",
               strsignal(status - SIGNALED));
    bool kept = keeps_limits(request, profile);
    return status ? status : !written ? EXIT_FAILURE : kept ? 0 : EXIT_OVER_LIMIT;
}

int hd_cli_profile(HdArena *arena, const char *root, char **argv) {
    HdCliArguments arguments = hd_cli_split_arguments(arena, argv);
    Request request = {0};
    double registers = 0;
    if (!parse(arena, &arguments, &request) || !request.operands.count ||
        !read_number(&request, REGISTERS, 1, MOST_REGISTERS, &registers))
        return HD_CLI_MISUSED;
    if (request.values[DIFF]) return compare(arena, &request);
    if (request.values[MAX_GROWTH]) return hd_say("--max-growth goes with --diff"), HD_CLI_MISUSED;
    const HdGpuModel *gpu = hd_gpu_model(request.values[GPU] ? request.values[GPU] : "h100");

    Output outputs[OUTPUTS] = {0};
    bool ready = gpu;
    for (int option = 0; ready && option < OUTPUTS; option++)
        ready = open_output(&request, option, &outputs[option]);
    const char *folder = ready ? hd_cli_temporary_folder(arena) : NULL;
    HdRun run = {0};
    int status = folder ? run_program(arena, root, &request, &arguments, folder, &run) : EXIT_MISUSED;
    int error = run.start ? hd_run_open(arena, folder, &run) : 0;
    if (folder) hd_folder_remove(folder);
    if (error) hd_say("cannot read the program's records in '%s': %s", folder, strerror(error));
    if (!run.start || error) {
        for (int option = 0; option < OUTPUTS; option++) abandon_output(&outputs[option]);
        return error ? EXIT_FAILURE : status;
    }
    json_t *profile = hd_profile_summarize(arena, &run, gpu, (uint32_t)registers);
    status = report(arena, &request, &run, profile, outputs, status);
    json_decref(profile);
    hd_run_close(&run);
    return status;
}
