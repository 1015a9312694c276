"""Prints the class of each row of a table, and saves the model: cluster_table.py DATA MODEL."""

import sys

import esfera


def main(data_path: str, model_path: str) -> None:
    model = esfera.SphereClustering().fit(data_path)
    model.save(model_path)
    print(*model.labels_, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
