/* The rules for make of -M and -MD. A source depends on what any of its passes read. When the inputs become
 * one file, that file has one rule, which also names the objects and the static libraries. */
#include "base/make_rule.h"
#include "cc/build.h"

#include <string.h>

static void add_once(HdBuild *build, HdStrings *files, const char *file) {
    HD_EACH (old, files)
        if (hd_equal(*old, file)) return;
    HD_PUSH(build->arena, files, file);
}

static void add_prerequisites(HdBuild *build, const HdUnit *unit, HdStrings *files) {
    const HdOptions *options = &build->options;
    HdStrings read = {0};
    HD_EACH (pass, &unit->passes) hd_make_rule_read(build->arena, (*pass)->rule, &read);
    add_once(build, files, unit->path);
    HD_EACH (file, &read) {
        if (hd_starts_with(*file, build->workspace.folder)) continue;
        if (!options->skip_system_dependencies ||
            !hd_toolchain_is_system_file(&build->toolchain, &options->system_folders, *file))
            add_once(build, files, *file);
    }
}

static void append_rule(const HdBuild *build, HdText *text, const char *target, const HdStrings *files) {
    if (build->options.dependency_target) hd_text_format(text, "%s", build->options.dependency_target);
    else hd_make_rule_append_name(text, target);
    hd_text_format(text, " :");
    HD_EACH (file, files) {
        hd_text_format(text, "%s", file == files->items ? " " : " \\\n    ");
        hd_make_rule_append_name(text, *file);
    }
    hd_text_format(text, "\n");
    for (size_t i = 1; i < files->count && build->options.phony_dependencies; i++) {
        hd_text_format(text, "\n");
        hd_make_rule_append_name(text, files->items[i]);
        hd_text_format(text, ":\n");
    }
}

static bool write_and_clear(const HdBuild *build, const char *path, HdText *text) {
    bool written = hd_build_write(build, path, hd_text_bytes(text));
    hd_text_free(text);
    return written;
}

static bool write_rule_of_output(HdBuild *build) {
    HdStrings files = {0};
    HD_EACH (unit, &build->units) add_prerequisites(build, unit, &files);
    HD_EACH (library, &build->options.libraries) {
        const char *archive = hd_build_find_archive(build, *library);
        if (archive) add_once(build, &files, archive);
    }
    HdText text = {0};
    append_rule(build, &text, build->output, &files);
    const char *path = build->options.dependency_file;
    return write_and_clear(build, path ? path : hd_build_with_suffix(build, build->output, ".d"), &text);
}

static const char *target_of(HdBuild *build, const HdUnit *unit) {
    if (build->options.phase < HD_PHASE_PREPROCESS) return unit->result;
    const char *slash = strrchr(unit->path, '/'), *folder = build->options.output_folder;
    const char *object = hd_build_with_suffix(build, slash ? slash + 1 : unit->path, ".o");
    return folder ? hd_arena_format(build->arena, "%s/%s", folder, object) : object;
}

bool hd_stage_write_dependencies(HdBuild *build) {
    const HdOptions *options = &build->options;
    bool only = options->phase == HD_PHASE_DEPENDENCIES;
    if (!only && !options->write_dependencies) return true;
    if (options->phase < HD_PHASE_OBJECT) return write_rule_of_output(build);

    bool together = only || options->dependency_file;
    HdText text = {0};
    HD_EACH (unit, &build->units) {
        HdStrings files = {0};
        const char *target = target_of(build, unit);
        add_prerequisites(build, unit, &files);
        append_rule(build, &text, target, &files);
        if (!together && !write_and_clear(build, hd_build_with_suffix(build, target, ".d"), &text))
            return false;
    }
    return !together ||
           write_and_clear(build, options->dependency_file ? options->dependency_file : build->output, &text);
}
