/* Runs the compilers over the sources, in rounds. A CUDA file starts with its host side and one architecture.
 * It is read again after each repair of its dialect, and then once for each further architecture that its
 * text can tell from those already compiled; most files can tell none. Only the last round's messages are
 * shown. */
#include "base/file.h"
#include "base/make_rule.h"
#include "cc/command_lines.h"

#include <string.h>

static HdPass *add_pass(HdBuild *build, HdUnit *unit, bool device, HdArch arch) {
    const char *name = hd_workspace_path(&build->workspace, "%zu-%s%s", unit->index, device ? "sm_" : "host",
                                         device ? hd_arch_name(build->arena, arch) : "");
    HdPass *pass = HD_NEW(build->arena, HdPass);
    *pass = (HdPass){.device = device, .arch = arch, .rule = hd_arena_format(build->arena, "%s.d", name)};
    bool final = unit->language != HD_CUDA || build->options.phase == HD_PHASE_PREPROCESS;
    pass->output = final ? unit->result : hd_arena_format(build->arena, "%s.bc", name);
    HD_PUSH(build->arena, &unit->passes, pass);
    return pass;
}

/* A library under -isystem was written for nvcc as much as the program, so it is repaired too. */
static bool is_system_file(const void *toolchain, const char *path) {
    return hd_toolchain_is_system_file(toolchain, &(HdStrings){0}, path);
}

/* The first architecture is the CPU's, or else the nearest one that the user asked for. */
static void add_first_passes(HdBuild *build, HdUnit *unit) {
    HdPhase phase = build->options.phase;
    if (unit->language == HD_BINARY || unit->language == HD_PTX) return;
    if (unit->language == HD_CUDA) {
        const HdArch *first = build->targets.gpu.items;
        while (first->number < build->targets.cpu.number) first++;
        add_pass(build, unit, true, *first);
        unit->dialect =
            (HdDialect){.arena = build->arena,
                        .copies = hd_workspace_path(&build->workspace, "%zu-repaired", unit->index),
                        .is_system_file = is_system_file,
                        .context = &build->toolchain,
                        .emulation = build->options.emulation && phase <= HD_PHASE_OBJECT};
    }
    if (unit->language != HD_CUDA || phase <= HD_PHASE_OBJECT || phase == HD_PHASE_DEPENDENCIES)
        add_pass(build, unit, false, (HdArch){0});
}

const HdPass *hd_unit_pass_for(const HdUnit *unit, HdArch arch) {
    HD_EACH (pass, &unit->passes)
        if ((*pass)->device && hd_arch_uses_agree(&unit->arch_uses, (*pass)->arch, arch)) return *pass;
    return NULL;
}

static void scan_arch_uses(HdBuild *build, HdUnit *unit, const HdPass *pass) {
    HdStrings files = {0};
    hd_make_rule_read(build->arena, pass->rule, &files);
    HD_EACH (file, &files) {
        HdText text = {0};
        hd_file_read(*file, &text);
        if (strlen(hd_text_string(&text)) < text.size) unit->arch_uses.anything = true;
        hd_arch_uses_scan(build->arena, &unit->arch_uses, hd_text_string(&text));
        hd_text_free(&text);
    }
    HD_EACH (macro, &build->options.macros) hd_arch_uses_scan(build->arena, &unit->arch_uses, *macro);
}

static void add_further_passes(HdBuild *build, HdUnit *unit) {
    const HdTargets *targets = &build->targets;
    bool alone =
        !targets->defaulted && targets->gpu.count == 1 && targets->gpu.items[0].number == targets->cpu.number;
    if (alone || build->options.phase >= HD_PHASE_PREPROCESS) return;
    HD_EACH (pass, &unit->passes)
        if ((*pass)->device && !(*pass)->step.status) scan_arch_uses(build, unit, *pass);
    HD_EACH (arch, &targets->gpu)
        if (!hd_unit_pass_for(unit, *arch)) add_pass(build, unit, true, *arch);
    if (!hd_unit_pass_for(unit, targets->cpu)) add_pass(build, unit, true, targets->cpu)->optional = true;
}

static bool has_failed(const HdUnit *unit) {
    HD_EACH (pass, &unit->passes)
        if ((*pass)->step.status && !(*pass)->optional) return true;
    return false;
}

static HdMessages read_messages(HdBuild *build, HdUnit *unit, bool optional_too) {
    HdMessages messages = {0};
    HD_EACH (pass, &unit->passes)
        if (optional_too || !(*pass)->optional)
            hd_messages_add(build->arena, &messages, (*pass)->step.output);
    return messages;
}

static bool is_in_command(const HdUnit *unit, const char *flag) {
    HD_EACH (pass, &unit->passes)
        HD_EACH (argument, &(*pass)->step.argv)
            if (*argument == flag) return true;
    return false;
}

/* Host flags are mostly written for GCC. Gives whether clang's driver complained of any. */
static bool drop_refused_flags(HdBuild *build, const HdUnit *unit, const HdMessages *messages) {
    bool dropped = false;
    HD_EACH (flag, &build->options.host_flags) {
        const char *quoted = hd_arena_format(build->arena, "'%s'", *flag);
        bool refused = false, known = false;
        HD_EACH (message, messages)
            refused |= message->severity == HD_MESSAGE_ERROR && !message->main.place.line && **flag == '-' &&
                       strstr(message->main.text, quoted);
        HD_EACH (old, &build->refused_flags) known |= *old == *flag;
        dropped |= refused && is_in_command(unit, *flag);
        if (!refused || known) continue;
        HD_PUSH(build->arena, &build->refused_flags, *flag);
        if (!build->options.no_warnings)
            hd_say("warning: %s is ignored in CUDA files: clang does not have it", quoted);
    }
    return dropped;
}

/* Libraries such as Eigen have one way for nvcc and another for clang, and ask about nvcc first. Gives
 * whether a unit that has failed as nvcc includes one, and is to be read as clang from now on. */
static bool turn_to_clang(HdBuild *build, HdUnit *unit) {
    if (unit->as_clang || !has_failed(unit)) return false;
    HdStrings files = {0};
    hd_make_rule_read(build->arena, unit->passes.items[0]->rule, &files);
    HD_EACH (file, &files) {
        HdText text = {0};
        if (!hd_starts_with(*file, build->toolchain.include)) hd_file_read(*file, &text);
        unit->as_clang |= strstr(hd_text_string(&text), "__NVCC__") && strstr(text.data, "__clang__");
        hd_text_free(&text);
    }
    return unit->as_clang;
}

static void plan_next_round(HdBuild *build, HdUnit *unit) {
    HdMessages messages = read_messages(build, unit, true);
    if (drop_refused_flags(build, unit, &messages) || hd_dialect_repair(&unit->dialect, &messages) ||
        turn_to_clang(build, unit)) {
        HD_EACH (pass, &unit->passes) (*pass)->done = false;
    } else if (!has_failed(unit) && !unit->dialect.emulation) {
        add_further_passes(build, unit);
    }
}

/* Gives whether there was anything to run. */
static bool run_round(HdBuild *build) {
    HdSteps steps = {0};
    HD_VECTOR(HdUnit *) active = {0};
    HD_EACH (unit, &build->units) {
        size_t before = steps.count;
        HD_EACH (pass, &unit->passes) {
            if ((*pass)->done) continue;
            (*pass)->done = true;
            (*pass)->step.argv = hd_pass_command(build, unit, *pass);
            HD_PUSH(build->arena, &steps, &(*pass)->step);
        }
        if (steps.count > before && unit->language == HD_CUDA) HD_PUSH(build->arena, &active, unit);
    }
    hd_workspace_run(&build->workspace, &steps);
    HD_EACH (unit, &active) plan_next_round(build, *unit);
    return steps.count;
}

static void show_messages(HdBuild *build, HdUnit *unit) {
    if (unit->language != HD_CUDA) {
        HD_EACH (pass, &unit->passes) fputs((*pass)->step.output, stderr);
        return;
    }
    HdMessages messages = read_messages(build, unit, false);
    HD_EACH (message, &messages)
        message->hidden = message->severity == HD_MESSAGE_WARNING &&
                          (build->options.no_warnings || hd_dialect_asked_for(message));
    hd_messages_print(&messages);
    HD_EACH (warning, &unit->dialect.warnings)
        if (!build->options.no_warnings) hd_diagnose(warning->place, "warning", "%s", warning->text);
}

bool hd_stage_read_sources(HdBuild *build) {
    HD_EACH (unit, &build->units) add_first_passes(build, unit);
    while (run_round(build)) continue;
    bool failed = false;
    HD_EACH (unit, &build->units) {
        show_messages(build, unit);
        failed |= has_failed(unit);
    }
    return !failed;
}
