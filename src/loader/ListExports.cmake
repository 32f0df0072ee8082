# Writes OUTPUT, a header whose macro HD_EXPORTS(X) lists the functions that LIBRARY exports.

execute_process(COMMAND "${NM}" --dynamic --defined-only "${LIBRARY}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TWi] [A-Za-z0-9_]+" functions "${symbols}")
list(TRANSFORM functions REPLACE "^ . (.*)" " \\\\\n    X(\\1)")
string(JOIN "" rows ${functions})
file(WRITE "${OUTPUT}" "#define HD_EXPORTS(X)${rows}\n")
