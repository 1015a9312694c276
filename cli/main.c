#include "cli/frame/dispatch.h"

int main(int argc, const char **argv) {
    return cli_main(argc, argv, NULL);
}
