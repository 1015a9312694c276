#include "cli/pipeline/folder.h"

#include "cli/frame/messages.h"
#include "cli/pipeline/listed_files.h"
#include "core/base/error.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Renaming the first to the second is the moment at which a run counts as done. The next run
 * discards what a killed one left of the first, and puts in place what it left of the second. */
#define PARTIAL ".esfera-partial"
#define READY ".esfera-ready"

enum {
    LONGEST_STEM = 100
};

static esf_status cannot(const char *action, const char *path) {
    return ESF_FAIL(ESF_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

const char *cli_folder_path(const cli_folder *folder, const char *name) {
    const size_t length = strlen(folder->path);
    const bool has_slash = length > 0 && folder->path[length - 1] == '/';
    return esf_format(folder->arena, "%s%s%s", folder->path, has_slash ? "" : "/", name);
}

static bool make_folder(cli_folder *folder, const char *path) {
    /* Listed first, so that a lack of memory cannot leave it behind. */
    esf_append(folder->arena, &folder->created, path);
    if (folder->arena->failed)
        return false;
    const bool made = mkdir(path, ACCESSPERMS) == 0;
    folder->created.length -= !made;
    return made;
}

static esf_status make_with_parents(cli_folder *folder, const char *path) {
    folder->path = path;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char *part = esf_format(folder->arena, "%.*s", (int)(end - path), path);
        if (access(part, F_OK) != 0 && !make_folder(folder, part) && errno != EEXIST)
            return cannot("create the folder", part);
    }
    return ESF_OK;
}

static const char *numbered(const cli_folder *folder, const char *first, size_t number) {
    return number == 1 ? first : esf_format(folder->arena, "%s-%zu", first, number);
}

static const char *latest_with_checkpoint(const cli_folder *folder, const char *first) {
    const char *latest = NULL, *path = first;
    for (size_t number = 1; access(path, F_OK) == 0; path = numbered(folder, first, ++number))
        if (access(esf_format(folder->arena, "%s/" CLI_CHECKPOINT_FILE, path), F_OK) == 0)
            latest = path;
    return latest;
}

static esf_status make_new(cli_folder *folder, const char *source, bool resume) {
    const char *name = strcmp(source, "-") == 0 ? "stdin" : basename(source);
    char stem[LONGEST_STEM + 1];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    for (char *letter = stem; *letter; letter++)
        if (isascii(*letter) && !isalnum((unsigned char)*letter) && *letter != '_')
            *letter = '-';
    const char *first = esf_format(folder->arena, "esfera-%s", *stem ? stem : "data");
    folder->path = resume ? latest_with_checkpoint(folder, first) : NULL;
    if (folder->path)
        return ESF_OK;
    folder->path = first;
    for (size_t number = 2; !make_folder(folder, folder->path); number++) {
        if (errno != EEXIST || folder->arena->failed)
            return cannot("create the folder", folder->path);
        folder->path = numbered(folder, first, number);
    }
    return ESF_OK;
}

/* Allocates nothing, as it must work when memory has run out. */
static void remove_hidden(const cli_folder *folder, const char *name) {
    const int hidden =
        openat(folder->descriptor, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (hidden < 0)
        return;
    _Alignas(struct dirent64) char entries[BUFSIZ];
    for (ssize_t size; (size = getdents64(hidden, entries, sizeof entries)) > 0;)
        for (const char *place = entries; place < entries + size;) {
            const struct dirent64 *entry = (const void *)place;
            unlinkat(hidden, entry->d_name, 0);
            place += entry->d_reclen;
        }
    close(hidden);
    unlinkat(folder->descriptor, name, AT_REMOVEDIR);
}

static bool look_at(const cli_folder *folder, const char *name, struct stat *file) {
    return fstatat(folder->descriptor, name, file, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_ours(const cli_folder *folder, const char *name) {
    struct stat file;
    return esf_contains(&folder->earlier, name) && look_at(folder, name, &file) &&
           S_ISREG(file.st_mode);
}

static bool is_foreign(const cli_folder *folder, const char *name) {
    struct stat file;
    return look_at(folder, name, &file) && !is_ours(folder, name);
}

static esf_status move_in(const cli_folder *folder, int ready, const char *name) {
    if (is_foreign(folder, name) || renameat(ready, name, folder->descriptor, name) == 0 ||
        errno == ENOENT)
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_IO, "cannot move %s into %s: %s; it lies in " READY " there", name,
                    folder->path, strerror(errno));
}

/* The summary goes last: until then, the earlier one says which files are ours. */
static esf_status put_in_place(const cli_folder *folder, const esf_texts *files) {
    const int ready =
        openat(folder->descriptor, READY, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (ready < 0)
        return cannot("open", cli_folder_path(folder, READY));
    esf_status status = ESF_OK;
    for (size_t i = 0; status == ESF_OK && i < files->length; i++)
        if (strcmp(files->items[i], CLI_SUMMARY_FILE) != 0)
            status = move_in(folder, ready, files->items[i]);
    for (size_t i = 0; status == ESF_OK && i < folder->earlier.length; i++) {
        const char *name = folder->earlier.items[i];
        if (!esf_contains(files, name) && is_ours(folder, name))
            unlinkat(folder->descriptor, name, 0);
    }
    if (status == ESF_OK)
        status = move_in(folder, ready, CLI_SUMMARY_FILE);
    close(ready);
    if (status == ESF_OK)
        remove_hidden(folder, READY);
    return status;
}

static esf_status recover(cli_folder *folder) {
    remove_hidden(folder, PARTIAL);
    esf_texts waiting = {0};
    ESF_TRY(cli_listed_files(cli_folder_path(folder, CLI_SUMMARY_FILE), folder->arena,
                             &folder->earlier));
    ESF_TRY(cli_listed_files(cli_folder_path(folder, READY "/" CLI_SUMMARY_FILE), folder->arena,
                             &waiting));
    if (waiting.length > 0) {
        ESF_TRY(put_in_place(folder, &waiting));
        folder->earlier = waiting;
    }
    unlinkat(folder->descriptor, READY, AT_REMOVEDIR);
    return ESF_OK;
}

static esf_status make_partial(const cli_folder *folder) {
    return mkdirat(folder->descriptor, PARTIAL, ACCESSPERMS) == 0
               ? ESF_OK
               : cannot("write to the folder", folder->path);
}

esf_status cli_folder_open(cli_folder *folder, const char *path, const char *source, bool resume) {
    folder->descriptor = -1;
    ESF_TRY(path ? make_with_parents(folder, path) : make_new(folder, source, resume));
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0)
        return cannot("open the folder", folder->path);
    /* Some network file systems have no locks, which is no reason to refuse them. */
    folder->locked = flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    if (!folder->locked)
        return ESF_FAIL(ESF_ERROR_IO, "another run is writing to %s", folder->path);
    ESF_TRY(recover(folder));
    /* Only a trial: a run that is killed before it writes should leave nothing. */
    ESF_TRY(make_partial(folder));
    unlinkat(folder->descriptor, PARTIAL, AT_REMOVEDIR);
    return cli_folder_reserve(folder, CLI_SUMMARY_FILE);
}

esf_status cli_folder_protect_input(const cli_folder *folder, const char *input) {
    struct stat source, result;
    if ((strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(input, &source)) != 0)
        return ESF_OK;
    for (size_t i = 0; i < folder->earlier.length; i++)
        if (look_at(folder, folder->earlier.items[i], &result) && result.st_dev == source.st_dev &&
            result.st_ino == source.st_ino)
            return ESF_FAIL(ESF_ERROR_IO,
                            "the input %s is among the results in %s, which this run would "
                            "overwrite: choose another folder with -o",
                            input, folder->path);
    return ESF_OK;
}

esf_status cli_folder_reserve(const cli_folder *folder, const char *name) {
    if (!is_foreign(folder, name))
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_IO,
                    "will not overwrite %s, which is not listed as an earlier run's result: move "
                    "it, or choose another folder with -o",
                    cli_folder_path(folder, name));
}

esf_status cli_folder_write(cli_folder *folder, const char *name, esf_writer_fn *writer,
                            const void *subject) {
    if (folder->files.length == 0)
        ESF_TRY(make_partial(folder));
    const char *free_name = esf_format(folder->arena, "%s", name);
    while (is_foreign(folder, free_name))
        free_name = esf_format(folder->arena, "esfera-%s", free_name);
    const char *path = cli_folder_path(folder, esf_format(folder->arena, PARTIAL "/%s", free_name));
    esf_append(folder->arena, &folder->files, free_name);
    ESF_TRY(esf_arena_status(folder->arena));
    if (strcmp(name, free_name) != 0)
        cli_warn("%s is not ours to replace, so ours is called %s", cli_folder_path(folder, name),
                 free_name);
    return esf_write_whole_file(path, writer, subject);
}

/* An earlier result gives way only to one that a power cut would leave whole. */
static esf_status flush_to_disk(const cli_folder *folder, const char *name) {
    const char *path = esf_format(folder->arena, PARTIAL "/%s", name);
    const int file = openat(folder->descriptor, path, O_RDONLY | O_CLOEXEC);
    const esf_status status =
        file >= 0 && fsync(file) == 0 ? ESF_OK : cannot("write", cli_folder_path(folder, name));
    if (file >= 0)
        close(file);
    return status;
}

esf_status cli_folder_write_checkpoint(const cli_folder *folder, bool durable,
                                       esf_writer_fn *writer, const void *subject) {
    static const char partial[] = PARTIAL "/" CLI_CHECKPOINT_FILE;
    ESF_TRY(make_partial(folder));
    ESF_TRY(esf_write_whole_file(cli_folder_path(folder, partial), writer, subject));
    if (durable)
        ESF_TRY(flush_to_disk(folder, CLI_CHECKPOINT_FILE));
    if (renameat(folder->descriptor, partial, folder->descriptor, CLI_CHECKPOINT_FILE) != 0)
        return cannot("write", cli_folder_path(folder, CLI_CHECKPOINT_FILE));
    remove_hidden(folder, PARTIAL);
    return ESF_OK;
}

esf_status cli_folder_commit(cli_folder *folder) {
    for (size_t i = 0; i < folder->files.length; i++)
        if (is_ours(folder, folder->files.items[i]))
            ESF_TRY(flush_to_disk(folder, folder->files.items[i]));
    if (renameat(folder->descriptor, PARTIAL, folder->descriptor, READY) != 0)
        return cannot("write to the folder", folder->path);
    return put_in_place(folder, &folder->files);
}

void cli_folder_close(cli_folder *folder) {
    if (folder->locked)
        remove_hidden(folder, PARTIAL);
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    /* This removes only the empty ones. */
    for (size_t i = folder->created.length; i-- > 0;)
        rmdir(folder->created.items[i]);
}
