"""Prints a task for the rotating queue, given a seed and the size of the ring."""

import random
import sys


def main(seed: int, size: int) -> None:
    chance = random.Random(seed)
    targets = chance.sample(range(1, size + 1), chance.randint(1, size))
    print(size, len(targets))
    print(*targets)


main(int(sys.argv[1]), int(sys.argv[2]))
