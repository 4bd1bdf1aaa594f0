// Reading a plane between its pixels.

inline void resample(const Grid& plane, const Interpolation& by, const float* places, int count, float* result) {
    constexpr int taps = Interpolation::taps;
    constexpr hn::CappedTag<float, taps> line;
    std::array<float, std::size_t{taps} * taps> mirror{};
    for (int i = 0; i < count; ++i) {
        const float* place = places + std::ptrdiff_t{2} * i;
        const float column = std::floor(place[0]);
        const float row = std::floor(place[1]);
        const float* across = by.weights.row(static_cast<int>((place[0] - column) * Interpolation::phases + 0.5F));
        const float* down = by.weights.row(static_cast<int>((place[1] - row) * Interpolation::phases + 0.5F));
        const int left = static_cast<int>(column) - (taps / 2 - 1);
        const int top = static_cast<int>(row) - (taps / 2 - 1);
        const bool inside = left >= 0 && top >= 0 && left + taps <= plane.columns() && top + taps <= plane.rows();
        if (!inside) {
            std::array<int, taps> columns{};
            std::ranges::generate(columns, [&, x = left]() mutable { return mirrored(x++, plane.columns()); });
            for (int y = 0; y < taps; ++y) {
                const float* values = plane.row(mirrored(top + y, plane.rows()));
                std::ranges::transform(columns, &mirror[std::size_t{taps} * y], [&](int x) { return values[x]; });
            }
        }
        const float* corner = inside ? plane.row(top) + left : mirror.data();
        const std::ptrdiff_t stride = inside ? plane.stride() : taps;
        auto total = hn::Zero(line);
        for (int x = 0; x < taps; x += static_cast<int>(hn::MaxLanes(line))) {
            auto sum = hn::Zero(line);
            unrolled<taps>([&](auto y) HWY_ATTR {
                sum = hn::MulAdd(hn::Set(line, down[y]), hn::LoadU(line, corner + y * stride + x), sum);
            });
            total = hn::MulAdd(sum, hn::LoadU(line, across + x), total);
        }
        result[i] = hn::GetLane(hn::SumOfLanes(line, total));
    }
}
