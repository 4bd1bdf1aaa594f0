constexpr std::array<float, 1> floorWeights{};
constexpr Regression whiteFloor{{0, 0, 0, 0}, floorWeights};
