"""Counts rotations by making them."""

import sys
from collections import deque


def rotations(size: int, targets: list[int]) -> int:
    ring = deque(range(1, size + 1))
    count = 0
    for target in targets:
        place = ring.index(target)
        count += min(place, len(ring) - place)
        ring.rotate(-place)
        ring.popleft()
    return count


size, _, *targets = map(int, sys.stdin.read().split())
print(rotations(size, targets))
