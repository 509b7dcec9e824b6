// The cell at step m of a Hilbert curve of side n, from the smallest quadrant outwards.
#include <cstdint>
#include <iostream>
#include <utility>

int main() {
    std::uint64_t n = 0, m = 0, x = 0, y = 0;
    std::cin >> n >> m;
    for (std::uint64_t half = 1, step = m - 1; half < n; half *= 2, step /= 4) {
        const std::uint64_t quadrant = step % 4;
        if (quadrant == 3) {
            x = half - 1 - x;
            y = half - 1 - y;
        }
        if (quadrant == 0 || quadrant == 3) std::swap(x, y);
        if (quadrant >= 2) x += half;
        if (quadrant == 1 || quadrant == 2) y += half;
    }
    std::cout << x + 1 << ' ' << y + 1 << '\n';
}
