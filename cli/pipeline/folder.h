/* The output folder. Files gather in a hidden folder inside it, and take their places together at
 * the end. Its summary.json lists the files that are ours to replace; no other is ever touched. */
#ifndef ESF_CLI_FOLDER_H
#define ESF_CLI_FOLDER_H

#include "core/base/texts.h"
#include "core/base/whole_file.h"

#define CLI_SUMMARY_FILE "summary.json"
#define CLI_CHECKPOINT_FILE "esfera.checkpoint"

typedef struct cli_folder {
    esf_arena *arena;
    const char *path;
    int descriptor; /* holds the lock; negative before that */
    bool locked;
    esf_texts created; /* the folders that this run made, outermost first */
    esf_texts earlier; /* the files of the run before */
    esf_texts files;   /* this run's, so far */
} cli_folder;

/* Makes the folder `path` if need be or, if that is NULL, a new one named after the file `source`.
 * With `resume`, the latest of that name with a checkpoint comes before a new one. Fails if it
 * cannot be written to. Close the folder even then. */
esf_status cli_folder_open(cli_folder *folder, const char *path, const char *source, bool resume);

/* Fail if the run would replace or remove this input, or find another's file under this name. */
esf_status cli_folder_protect_input(const cli_folder *folder, const char *input);
esf_status cli_folder_reserve(const cli_folder *folder, const char *name);

/* A file whose name someone else's has taken gets another, which ends the list of `files`. */
esf_status cli_folder_write(cli_folder *folder, const char *name, esf_writer_fn *writer,
                            const void *subject);

/* Puts the checkpoint in its place at once; if `durable`, safe from a power cut. It comes before
 * any file. */
esf_status cli_folder_write_checkpoint(const cli_folder *folder, bool durable,
                                       esf_writer_fn *writer, const void *subject);

/* The summary must be among the files. */
esf_status cli_folder_commit(cli_folder *folder);

/* Takes back whatever was not committed. */
void cli_folder_close(cli_folder *folder);

const char *cli_folder_path(const cli_folder *folder, const char *name);

#endif
