"""The queries stay with the grammar, where the package search of pyproject.toml cannot map them."""

from setuptools import find_packages, setup

setup(packages=[*find_packages("server"), "mie_lsp.queries"])
