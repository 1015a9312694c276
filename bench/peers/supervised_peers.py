# apt: dataset-fashion-mnist libfann-dev
# pip: scikit-learn
"""Times the supervised networks on Fashion-MNIST beside scikit-learn and FANN.

Esfera's time starts from the float32 array, so it includes scaling and held-out scoring."""

import ctypes
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import binding
import harness
import numpy as np
import samples
import threadpoolctl
from binding import Floats
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier

Classes = NDArray[Any]
Examples = tuple[Floats, Classes]
Side = Callable[[], harness.SelfTimed]
CLASSES = 10
HIDDEN = 128
MAX_HIDDEN_LAYERS = 32


class Target(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("rows", ctypes.c_size_t),
        ("class_of_row", ctypes.c_void_p),
        ("classes", ctypes.c_size_t),
        ("class_names", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
    )


class Training(ctypes.Structure):
    _fields_ = (
        ("seed", ctypes.c_uint64),
        ("epochs", ctypes.c_size_t),
        ("trials", ctypes.c_size_t),
        ("holdout", ctypes.c_double),
        ("rate", ctypes.c_double),
        ("constant_rate", ctypes.c_bool),
        ("patience", ctypes.c_size_t),
    )


class LinearOptions(ctypes.Structure):
    _fields_ = (
        ("training", Training),
        ("fixed_threshold", ctypes.c_bool),
        ("threshold", ctypes.c_double),
    )


class MlpOptions(ctypes.Structure):
    _fields_ = (
        ("training", Training),
        ("hidden", ctypes.c_size_t * MAX_HIDDEN_LAYERS),
        ("batch", ctypes.c_size_t),
        ("optimiser", ctypes.c_int),
        ("decay", ctypes.c_double),
        ("tolerance", ctypes.c_double),
    )


binding.library.esf_linear_defaults.restype = LinearOptions
binding.library.esf_mlp_defaults.restype = MlpOptions


def esfera(
    network: str,
    epochs: int,
    seed: int,
    threads: int,
    train: Examples,
    test: Floats,
    **changes: Any,
) -> harness.SelfTimed:
    if network == "mlp":
        options = binding.library.esf_mlp_defaults()
        options.hidden[0] = HIDDEN
    else:
        options = binding.library.esf_linear_defaults()
    options.training.epochs, options.training.seed = epochs, seed
    for name, value in changes.items():
        setattr(options, name, value)
    context = binding.Context(threads=threads)
    start = time.perf_counter()
    classes = train[1].astype(np.int32)
    target = Target(rows=len(classes), class_of_row=classes.ctypes.data, classes=CLASSES)
    with (
        binding.dataset(train[0], context, "auto") as data,
        binding.handle("model", f"esf_{network}", data, target, options, context) as model,
    ):
        seconds = time.perf_counter() - start
        return harness.SelfTimed(seconds, binding.predict(model, test, context, "class_index"))


def scikit_learn(estimator: Any, train: Examples, test: Floats) -> harness.SelfTimed:
    start = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator.fit(*train)
    return harness.SelfTimed(time.perf_counter() - start, estimator.predict(test))


class FannData(ctypes.Structure):
    _fields_ = (
        ("error", ctypes.c_int),
        ("error_log", ctypes.c_void_p),
        ("error_text", ctypes.c_char_p),
        ("rows", ctypes.c_uint),
        ("inputs", ctypes.c_uint),
        ("outputs", ctypes.c_uint),
        ("input", ctypes.POINTER(ctypes.c_void_p)),
        ("output", ctypes.POINTER(ctypes.c_void_p)),
    )


FANN_LINEAR, FANN_TANH, FANN_INCREMENTAL, FANN_PLAIN_ERROR = 0, 5, 0, 0
FANN_RATE = 0.03  # the best of 0.003, 0.01, 0.03 and 0.1; its default, 0.7, diverges


def fann(epochs: int, train: Examples, test: Floats) -> harness.SelfTimed:
    """The same tanh and linear layers. Only the epochs are timed."""
    library = ctypes.CDLL("libfloatfann.so")
    library.fann_create_standard_array.restype = ctypes.c_void_p
    library.fann_create_train.restype = ctypes.POINTER(FannData)
    library.fann_run.restype = ctypes.POINTER(ctypes.c_float * CLASSES)
    rows, wanted = train[0], 2 * np.eye(CLASSES, dtype=np.float32)[train[1]] - 1
    data = library.fann_create_train(*rows.shape, CLASSES)
    ctypes.memmove(data.contents.input[0], rows.ctypes.data, rows.nbytes)
    ctypes.memmove(data.contents.output[0], wanted.ctypes.data, wanted.nbytes)
    widths = (ctypes.c_uint * 3)(rows.shape[1], HIDDEN, CLASSES)
    network = ctypes.c_void_p(library.fann_create_standard_array(len(widths), widths))
    library.fann_set_activation_function_hidden(network, FANN_TANH)
    library.fann_set_activation_function_output(network, FANN_LINEAR)
    library.fann_set_training_algorithm(network, FANN_INCREMENTAL)
    library.fann_set_train_error_function(network, FANN_PLAIN_ERROR)
    library.fann_set_learning_rate(network, ctypes.c_float(FANN_RATE))
    start = time.perf_counter()
    for _ in range(epochs):
        library.fann_train_epoch(network, data)
    seconds = time.perf_counter() - start
    answers = [
        np.argmax(library.fann_run(network, binding.as_argument(row)).contents) for row in test
    ]
    library.fann_destroy(network)
    library.fann_destroy_train(data)
    return harness.SelfTimed(seconds, np.array(answers))


def workloads(seed: int, threads: int, train: Examples, test: Floats) -> dict[str, dict[str, Side]]:
    def ours(network: str, epochs: int, **changes: Any) -> Side:
        return partial(esfera, network, epochs, seed, threads, train, test, **changes)

    mlp = MLPClassifier((HIDDEN,), activation="tanh", max_iter=10, random_state=seed)
    perceptron = Perceptron(max_iter=5, tol=None, random_state=seed, n_jobs=threads)
    found: dict[str, dict[str, Side]] = {
        "mlp": {
            harness.ESFERA: ours("mlp", 10),
            f"{harness.ESFERA} tolerance 0": ours("mlp", 10, tolerance=0),
            "scikit-learn": partial(scikit_learn, mlp, train, test),
        }
    }
    if threads == 1:  # a rule that learns after every row cannot use more
        found["perceptron"] = {
            harness.ESFERA: ours("perceptron", 5),
            "scikit-learn": partial(scikit_learn, perceptron, train, test),
        }
        found["batch-1"] = {
            harness.ESFERA: ours("mlp", 1, batch=1),
            "fann": partial(fann, 1, train, test),
        }
    return found


def main() -> None:
    parser = harness.arguments(__doc__, "supervised")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    results = harness.Results(
        "supervised", "Training on Fashion-MNIST against scikit-learn and FANN", ["scikit-learn"]
    )
    train, (test, truth) = samples.fashion(), samples.fashion("t10k")

    def accuracy(answers: Classes) -> dict[str, float]:
        return {"test accuracy": float(np.mean(answers == truth))}

    for threads in options.threads:
        for name, sides in workloads(options.seed, threads, train, test).items():
            if options.only in name:
                with threadpoolctl.threadpool_limits(threads):
                    timings = harness.interleave(sides, options.rounds, 15.0)
                results.add(name, timings, accuracy, threads)
    results.save(options.output)


if __name__ == "__main__":
    main()
