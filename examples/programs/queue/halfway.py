"""Wrong: in a ring of odd length, it turns back from one place too soon."""

import sys


def rotations(ring: list[int], targets: list[int]) -> int:
    count = 0
    for target in targets:
        place = ring.index(target)
        count += place if place < len(ring) // 2 else -place % len(ring)
        ring = ring[place + 1 :] + ring[:place]
    return count


size, _, *targets = map(int, sys.stdin.read().split())
print(rotations(list(range(1, size + 1)), targets))
