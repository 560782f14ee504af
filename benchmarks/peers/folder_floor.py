"""The least that a Python program must do to learn that a folder is unchanged: stat every file."""

import os
import sys


def walk(folder):
    descriptor = os.open(folder, os.O_RDONLY)
    for child in os.scandir(descriptor):
        if child.is_dir():
            walk(f"{folder}/{child.name}")
        else:
            child.stat()
    os.close(descriptor)


walk(sys.argv[1])
