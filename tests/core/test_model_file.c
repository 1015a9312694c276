#include "core/io/models/file.h"
#include "core/model/model.h"
#include "tests/support/harness.h"

#include <dirent.h>
#include <fenv.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *bytes;
    size_t size;
} file_bytes;

static esf_model *example_model(void) {
    const esf_scaling scaling = {ESF_SCALE_STANDARD,
                                 2,
                                 (const char *const[]){"größe", "\"checksum\":\"0"},
                                 (const double[]){0.1, -1e300},
                                 (const double[]){1.0 / 3, 5e-324},
                                 .distance_unit = 0.7};
    esf_model *model = NULL;
    REQUIRE_OK(esf_model_create("compete", &scaling, &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, 3, 2, (float[]){1, -0.0F, 3, 1e-42F, 5, 6});
    esf_model_set_tensor(model, "unit.class", ESF_INT32, 3, 1, (int32_t[]){1, 0, 1});
    esf_model_set_tensor(model, "unit.rows", ESF_INT64, 3, 1, (int64_t[]){INT64_MAX, 0, 7});
    esf_model_set_tensor(model, "curve", ESF_FLOAT64, 1, 2, (double[]){0.1, 0.2});
    esf_model_set_tensor(model, "nothing", ESF_FLOAT64, 0, 2, NULL);
    esf_model_set_class_names(model, (const char *const[]){"a\nb", "-1"}, 2);
    esf_model_set_seed(model, UINT64_MAX);
    esf_model_set_number(model, ESF_SETTING, "epochs", 10);
    esf_model_set_number(model, ESF_FIGURE, "error", 0.1 + 0.2);
    REQUIRE_OK(esf_model_finish(model, &model));
    return model;
}

/* Frees the model. */
static file_bytes bytes_of(esf_model *model) {
    file_bytes file = {0};
    FILE *stream = open_memstream(&file.bytes, &file.size);
    REQUIRE_OK(esf_model_write(model, stream));
    fclose(stream);
    esf_model_free(model);
    const file_bytes copy = {memcpy(TEST_NEW(char, file.size), file.bytes, file.size), file.size};
    free(file.bytes);
    return copy;
}

static bool same_bytes(file_bytes first, file_bytes second) {
    return first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0;
}

/* The replacement is as long as the text, and the checksum is made right again. */
static esf_status load_edited(const char *text, const char *replacement) {
    const file_bytes file = bytes_of(example_model());
    char *place = memmem(file.bytes, file.size, text, strlen(text));
    REQUIRE(place && strlen(text) == strlen(replacement));
    memmove(place, replacement, strlen(text));
    esf_model_file_seal(file.bytes, file.size);
    esf_model *model = NULL;
    const esf_status status = esf_model_from_bytes(file.bytes, file.size, &model);
    esf_model_free(model);
    return status;
}

static void a_saved_model_comes_back_exactly(void) {
    esf_model *model = example_model(), *loaded = NULL;
    REQUIRE_OK(esf_model_save(model, "model.safetensors"));
    REQUIRE_OK(esf_model_load("model.safetensors", &loaded));
    const esf_scaling *scaling = esf_model_scaling(loaded);
    CU_ASSERT_STRING_EQUAL(scaling->names[0], "größe");
    CU_ASSERT(scaling->factor[0] == 1.0 / 3 && scaling->factor[1] == 5e-324);
    CU_ASSERT_STRING_EQUAL(esf_model_fact(loaded, "seed")->text, "18446744073709551615");
    CU_ASSERT(esf_model_fact(loaded, "error")->number == 0.1 + 0.2);
    CU_ASSERT(esf_model_fact(loaded, "error")->group == ESF_FIGURE);
    CU_ASSERT(*(const int64_t *)esf_model_values(loaded, "unit.rows") == INT64_MAX);
    CU_ASSERT(same_bytes(bytes_of(model), bytes_of(loaded)));
}

static void the_bytes_do_not_depend_on_the_rounding_mode(void) {
    const file_bytes standard = bytes_of(example_model());
    esf_model *model = NULL;
    fesetround(FE_UPWARD);
    const esf_status status = esf_model_from_bytes(standard.bytes, standard.size, &model);
    const file_bytes upward = status == ESF_OK ? bytes_of(model) : (file_bytes){0};
    CU_ASSERT(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
    CU_ASSERT(upward.bytes && same_bytes(standard, upward));
}

static void every_truncation_and_changed_byte_is_refused(void) {
    const file_bytes file = bytes_of(example_model());
    esf_model *model = NULL;
    size_t accepted = 0;
    for (size_t i = 0; i < file.size; i++) {
        accepted += esf_model_from_bytes(file.bytes, i, &model) == ESF_OK;
        const char original = file.bytes[i];
        file.bytes[i] = (char)(original ^ 1 << i % 8);
        accepted += esf_model_from_bytes(file.bytes, file.size, &model) == ESF_OK;
        file.bytes[i] = original;
    }
    CU_ASSERT_EQUAL(accepted, 0);
    EXPECT_ERROR(esf_model_from_bytes(file.bytes, file.size - 1, &model), ESF_ERROR_INPUT,
                 "truncated");
    EXPECT_ERROR(esf_model_from_bytes(file.bytes, 100, &model), ESF_ERROR_INPUT, "truncated");
    memset(file.bytes, 0xff, ESF_MODEL_PREFIX_BYTES);
    EXPECT_ERROR(esf_model_from_bytes(file.bytes, file.size, &model), ESF_ERROR_INPUT,
                 "not an Esfera model");
}

static void a_right_checksum_does_not_excuse_wrong_contents(void) {
    CU_ASSERT_EQUAL(load_edited("epochs", "rounds"), ESF_OK);
    EXPECT_ERROR(load_edited("version\":\"1", "version\":\"3"), ESF_ERROR_UNSUPPORTED, "newer");
    EXPECT_ERROR(load_edited("compete", "compute"), ESF_ERROR_UNSUPPORTED, "compute");
    EXPECT_ERROR(load_edited("esfera", "others"), ESF_ERROR_INPUT, "not an Esfera model");
    EXPECT_ERROR(load_edited("[3,2]", "[9,2]"), ESF_ERROR_INPUT, "tensors");
    EXPECT_ERROR(load_edited("[3,2]", "[2,3]"), ESF_ERROR_INPUT, "shape");
    EXPECT_ERROR(load_edited("I32", "I16"), ESF_ERROR_INPUT, "tensors");
    EXPECT_ERROR(load_edited("standard", "whatever"), ESF_ERROR_INPUT, "scaling");
}

/* Versions of jansson disagree on where an exponent starts. */
static void reals_have_one_spelling(void) {
    const double offsets[] = {2.5e16, 1e17, -3, 0x1p-20, 0.1};
    const esf_scaling scaling = {ESF_SCALE_NONE,
                                 5,
                                 (const char *const[]){"a", "b", "c", "d", "e"},
                                 offsets,
                                 (const double[]){1, 1, 1, 1, 1},
                                 .distance_unit = 1};
    esf_model *model = NULL;
    REQUIRE_OK(esf_model_create("compete", &scaling, &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, 1, 5, (float[5]){0});
    REQUIRE_OK(esf_model_finish(model, &model));
    const file_bytes file = bytes_of(model);
    const char *text = "[25000000000000000.0,1e17,-3.0,9.5367431640625e-7,0.10000000000000001]";
    CU_ASSERT_PTR_NOT_NULL(memmem(file.bytes, file.size, text, strlen(text)));
}

static size_t entries_in(const char *path) {
    DIR *folder = opendir(path);
    REQUIRE(folder);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static void a_failed_save_keeps_the_earlier_file(void) {
    esf_model *model = example_model(), *loaded = NULL;
    REQUIRE(mkdir("kept", S_IRWXU) == 0);
    REQUIRE_OK(esf_model_save(model, "kept/model"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    const esf_status status = esf_model_save(model, "kept/model");
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_ERROR(status, ESF_ERROR_IO, "cannot write kept/model: File too large");
    CU_ASSERT_EQUAL(entries_in("kept"), 1);
    CU_ASSERT_EQUAL(esf_model_load("kept/model", &loaded), ESF_OK);
    esf_model_free(loaded);
    EXPECT_ERROR(esf_model_save(model, "absent/model"), ESF_ERROR_IO, "No such file");
    EXPECT_ERROR(esf_model_load("kept", &loaded), ESF_ERROR_IO, "this is a folder");
    esf_model_free(model);
}

static void saving_through_a_link_keeps_the_link_and_the_permissions(void) {
    esf_model *model = example_model();
    REQUIRE_OK(esf_model_save(model, "private"));
    REQUIRE(chmod("private", S_IRUSR | S_IWUSR) == 0 && symlink("private", "link") == 0);
    REQUIRE_OK(esf_model_save(model, "link"));
    struct stat file;
    CU_ASSERT(lstat("link", &file) == 0 && S_ISLNK(file.st_mode));
    CU_ASSERT(stat("private", &file) == 0 && (file.st_mode & ACCESSPERMS) == (S_IRUSR | S_IWUSR));
    esf_model_free(model);
}

TEST_MAIN(TEST(reals_have_one_spelling), TEST(a_saved_model_comes_back_exactly),
          TEST(the_bytes_do_not_depend_on_the_rounding_mode),
          TEST(every_truncation_and_changed_byte_is_refused),
          TEST(a_right_checksum_does_not_excuse_wrong_contents),
          TEST(a_failed_save_keeps_the_earlier_file),
          TEST(saving_through_a_link_keeps_the_link_and_the_permissions))
