/* Programs, shared libraries and static libraries, from objects. */
#include "base/text.h"
#include "cc/build.h"

#include <unistd.h>

static void add_objects(const HdBuild *build, HdStrings *argv) {
    HD_EACH (unit, &build->units) HD_ADD(build, argv, unit->result);
}

/* Heddle's libraries come before the user's: -lcudart must lead here, and OpenMP calls must all reach the one
 * runtime that serves both compilers' code. The static runtime adds nothing after the shared one; CMake
 * learns from it what to use in its own links. A program finds libheddle where it was built, or beside
 * itself.
 */
bool hd_stage_link(HdBuild *build) {
    const HdOptions *options = &build->options;
    HdStrings *argv = hd_build_add_step(build, build->toolchain.host_compiler);
    if (options->shared) HD_ADD(build, argv, "-shared");
    hd_add_each(build, argv, "-Xlinker", &options->linker_flags);
    HD_ADD_FORMAT(build, argv, "-L%s/lib64", build->toolchain.toolkit);
    HD_EACH (folder, &options->library_folders) HD_ADD_FORMAT(build, argv, "-L%s", *folder);
    HD_ADD(build, argv, "-Wl,--start-group");
    if (build->device_object) HD_ADD(build, argv, build->device_object);
    add_objects(build, argv);
    if (!options->runtime_library || !hd_equal(options->runtime_library, "none"))
        HD_ADD(build, argv, "-lcudart", "-lcudart_static");
    HD_EACH (library, &options->libraries) HD_ADD_FORMAT(build, argv, "-l%s", *library);
    hd_add_each(build, argv, NULL, &options->host_flags);
    HD_ADD(build, argv, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", "-Wl,--end-group", "-Xlinker");
    HD_ADD_FORMAT(build, argv, "-rpath=%s/lib:$ORIGIN", build->toolchain.root);
    HD_ADD(build, argv, "-o", build->output);
    return hd_build_run_steps(build);
}

bool hd_stage_archive(HdBuild *build) {
    const HdOptions *options = &build->options;
    if (!options->dry_run) unlink(build->output);
    HdStrings *argv = hd_build_add_step(build, options->archiver ? options->archiver : "ar");
    HD_ADD(build, argv, "-qcs");
    hd_add_each(build, argv, NULL, &options->archiver_flags);
    HD_ADD(build, argv, build->output);
    add_objects(build, argv);
    return hd_build_run_steps(build);
}
