// One system modulo a prime with FFPACK's fgesv, on floats, its fastest field for a modulus below 256.
//
// Reads a size and a modulus on a line, then a byte for each coefficient of each equation, and for its
// right side. Checks the solution, and prints the best nanoseconds.
#include <algorithm>
#include <chrono>
#include <fflas-ffpack/fflas-ffpack.h>
#include <givaro/modular-balanced.h>
#include <iostream>
#include <vector>

using Clock = std::chrono::steady_clock;

int main() {
    size_t size = 0;
    int modulus = 0;
    if (!(std::cin >> size >> modulus).ignore()) {
        return 1;
    }
    const Givaro::ModularBalanced<float> field(modulus);
    std::vector<float> matrix(size * size), right(size);
    for (size_t row = 0; row < size; row++) {
        for (size_t col = 0; col < size; col++) {
            field.init(matrix[row * size + col], std::cin.get());
        }
        field.init(right[row], std::cin.get());
    }
    if (!std::cin) {
        return 1;
    }

    const auto end = Clock::now() + std::chrono::seconds(1);
    auto best = Clock::duration::max();
    do {
        std::vector<float> work = matrix, solution = right, product(size);
        int status = 0;
        const auto start = Clock::now();
        FFPACK::fgesv(field, FFLAS::FflasLeft, size, 1, work.data(), size, solution.data(), 1, &status);
        best = std::min(best, Clock::now() - start);

        FFLAS::fgemv(field, FFLAS::FflasNoTrans, size, size, field.one, matrix.data(), size,
                     solution.data(), 1, field.zero, product.data(), 1);
        if (status != 0 || product != right) {
            return 1;
        }
    } while (Clock::now() < end);
    std::cout << std::chrono::nanoseconds(best).count() << '\n';
    return 0;
}
