/* Scene files. docs/classic.md describes the format. */
#ifndef ESF_SCENE_FILE_H
#define ESF_SCENE_FILE_H

#include "core/base/whole_file.h"
#include "core/esfera/scene.h"

typedef struct esf_scene_file {
    esf_scene scene;
    esf_classic_parameters parameters;
} esf_scene_file;

/* Writes an esf_scene_file that has passed its checks. */
esf_writer_fn esf_scene_file_write;

#endif
