// What the examples share: error checks, options, a clock, a progress line and PNG output.
#pragma once

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <unistd.h>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

inline void check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "error while %s: %s\n", doing, cudaGetErrorString(error));
    exit(1);
}

// One command-line option: a switch, a whole number within limits, or a text.
struct Option {
    const char *name, *help;
    bool *given = nullptr;
    long *number = nullptr, least = 0, most = 0;
    const char **text = nullptr;

    Option(const char *name, bool *given, const char *help) : name(name), help(help), given(given) {}
    Option(const char *name, const char **text, const char *help) : name(name), help(help), text(text) {}
    Option(const char *name, long *number, long least, long most, const char *help)
        : name(name), help(help), number(number), least(least), most(most) {}

    bool take(const char *value) const {
        if (text) return (*text = value);
        char *end;
        *number = strtol(value, &end, 10);
        return end != value && !*end && *number >= least && *number <= most;
    }

    void describe() const {
        printf("  %-10s %-5s %s", name, number ? "N" : text ? "FILE" : "", help);
        if (number) printf(" (default %ld)", *number);
        if (text) printf(" (default %s)", *text);
        putchar('\n');
    }
};

inline void parse_options(int argc, char **argv, const char *summary, std::initializer_list<Option> options) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            printf("usage: %s [OPTION...]\n%s\n\n", argv[0], summary);
            for (const Option &option : options) option.describe();
            exit(0);
        }
        const Option *option = options.begin();
        while (option != options.end() && strcmp(option->name, argv[i]) != 0) option++;
        if (option == options.end()) {
            fprintf(stderr, "unknown option '%s'; see --help\n", argv[i]);
            exit(2);
        }
        if (option->given) {
            *option->given = true;
        } else if (const char *value = argv[++i]; !value || !option->take(value)) {
            if (option->text) fprintf(stderr, "%s needs a file name\n", option->name);
            else
                fprintf(stderr, "%s needs a whole number from %ld to %ld\n", option->name, option->least,
                        option->most);
            exit(2);
        }
    }
}

inline double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Rewrites one line on a terminal; elsewhere prints a line for each tenth of the work.
inline void show_progress(long done, long total, double rate, const char *unit) {
    bool terminal = isatty(STDOUT_FILENO);
    if (!terminal && 10 * done / total == 10 * (done - 1) / total) return;
    printf("%sstep %ld of %ld, %.2f %s%s", terminal ? "\r" : "", done, total, rate, unit,
           terminal && done < total ? " " : "\n");
    fflush(stdout);
}

// A picture of 8-bit red, green and blue. It checks at once that it can be saved, before the work is done.
struct Picture {
    const char *path;
    int width, height;
    std::vector<unsigned char> pixels;

    Picture(const char *path, int width, int height)
        : path(path), width(width), height(height), pixels(3 * width * height) {
        FILE *file = fopen(path, "ab");
        if (!file || fclose(file) != 0) fail();
    }

    void save() const {
        FILE *file = fopen(path, "wb");
        auto append = [](void *to, void *data, int size) { fwrite(data, 1, size, static_cast<FILE *>(to)); };
        if (!file || !stbi_write_png_to_func(append, file, width, height, 3, pixels.data(), 3 * width))
            fail();
        if (ferror(file) || fclose(file) != 0) fail();
    }

    [[noreturn]] void fail() const {
        fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
        exit(1);
    }
};
