#include "core/prototype/prototypes.h"

const esf_network esf_compete_network = {"compete", esf_prototypes_check, esf_prototypes_outputs,
                                         esf_prototypes_prepare, NULL};
