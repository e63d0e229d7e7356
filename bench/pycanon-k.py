"""Prints a CSV file's k over all of its columns, as pycanon's manual does it."""

import sys

import pandas
from pycanon import anonymity

data = pandas.read_csv(sys.argv[1], dtype=str)
print(anonymity.k_anonymity(data, list(data.columns)))
