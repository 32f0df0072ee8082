/* Each conversion is parsed here, to learn the type of its argument, and then formatted by the C library. */
#include "device/engine/print.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SPECIFICATION = 48 };

typedef struct {
    const char *values;
    size_t offset;
    int count;
} Arguments;

static void take(Arguments *arguments, void *out, size_t bytes) {
    arguments->offset = hd_round_up(arguments->offset, bytes);
    memcpy(out, arguments->values + arguments->offset, bytes);
    arguments->offset += bytes;
    arguments->count++;
}

/* conversion = "%" flags [width] ["." precision] [size] type */
typedef struct {
    const char *size, *type; /* where those parts start */
    int stars;
} Conversion;

static const char *skip_number(const char *at, int *stars) {
    if (*at != '*') return at + strspn(at, "0123456789");
    ++*stars;
    return at + 1;
}

static Conversion parse_conversion(const char *percent) {
    Conversion conversion = {0};
    const char *at = skip_number(percent + 1 + strspn(percent + 1, "#0- +"), &conversion.stars);
    conversion.size = *at == '.' ? skip_number(at + 1, &conversion.stars) : at;
    conversion.type = conversion.size + strspn(conversion.size, "hlLjzt");
    return conversion;
}

/* Takes a value of `type`, and formats it after the arguments of any stars. */
#define FORMAT_AS(type) \
    do { \
        type value; \
        take(arguments, &value, sizeof value); \
        if (conversion.stars == 0) hd_text_format(out, specification, value); \
        else if (conversion.stars == 1) hd_text_format(out, specification, stars[0], value); \
        else hd_text_format(out, specification, stars[0], stars[1], value); \
    } while (0)

static void format_conversion(HdText *out, const char *percent, Conversion conversion, Arguments *arguments) {
    char type = *conversion.type;
    bool integer = strchr("diouxX", type);
    bool wide = integer && conversion.size < conversion.type && *conversion.size != 'h';
    const char *size = wide ? "ll" : "";
    if (integer && *conversion.size == 'h') size = conversion.size[1] == 'h' ? "hh" : "h";

    char specification[MAX_SPECIFICATION + 4];
    snprintf(specification, sizeof specification, "%.*s%s%c", (int)(conversion.size - percent), percent, size,
             type);
    int stars[2] = {0};
    for (int i = 0; i < conversion.stars; i++) take(arguments, &stars[i], sizeof *stars);

    if (wide) FORMAT_AS(long long);
    else if (integer || type == 'c') FORMAT_AS(int);
    else if (type == 's' || type == 'p') FORMAT_AS(const char *);
    else FORMAT_AS(double);
}

int hd_print_format(HdText *out, const char *format, const void *values) {
    if (!format) return -1;
    Arguments arguments = {.values = values};
    for (const char *percent; (percent = strchr(format, '%'));) {
        hd_text_append(out, format, (size_t)(percent - format));
        Conversion conversion = parse_conversion(percent);
        char type = *conversion.type;
        format = conversion.type + (type != '\0');
        bool known = type && strchr("cdiouxXpeEfFgGaAs", type) && format - percent < MAX_SPECIFICATION;
        if (type == '%') hd_text_append(out, "%", 1);
        else if (known && values) format_conversion(out, percent, conversion, &arguments);
        else hd_text_append(out, percent, (size_t)(format - percent));
    }
    hd_text_append(out, format, strlen(format));
    return arguments.count;
}

static void write_out(HdOutput *output) {
    fwrite(hd_text_string(&output->text), 1, output->text.size, stdout);
    fflush(stdout);
    hd_text_free(&output->text);
    atomic_store(&output->pending, false);
}

void hd_output_append(HdOutput *output, HdBytes text, size_t limit) {
    pthread_mutex_lock(&output->lock);
    hd_text_append(&output->text, text.data, text.size);
    atomic_store(&output->pending, true);
    if (output->text.size > limit || output->immediate) write_out(output);
    pthread_mutex_unlock(&output->lock);
}

void hd_output_flush(HdOutput *output) {
    if (!atomic_load(&output->pending)) return;
    pthread_mutex_lock(&output->lock);
    write_out(output);
    pthread_mutex_unlock(&output->lock);
}
