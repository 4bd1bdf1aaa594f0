#include "core/kernels/coding.h"
#include "core/kernels/filters.h"
#include "core/kernels/grid_eigen.h"
#include "core/kernels/groups.h"
#include "core/kernels/instruction_sets.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/support/random.h"
#include "tests/support/fixtures.h"

using namespace patchlab;

namespace {

Grid randomGrid(int rows, int columns, int seed = 0) {
    Random random(seed, Stream::Noise, rows, columns);
    Grid grid(rows, columns);
    for (int row = 0; row < rows; ++row) {
        std::generate_n(grid.row(row), columns, [&] { return static_cast<float>(random.normal()); });
    }
    return grid;
}

/// Over whole padded rows, since other kernels rely on the padding staying zero.
float largestGap(const Grid& first, const Grid& second, int rows = -1) {
    float gap = 0;
    for (int row = 0; row < (rows < 0 ? first.rows() : rows); ++row) {
        for (int column = 0; column < first.stride(); ++column) {
            const float difference = std::abs(first.row(row)[column] - second.row(row)[column]);
            gap = std::isnan(difference) ? INFINITY : std::max(gap, difference);
        }
    }
    return gap;
}

std::vector<std::ptrdiff_t> scatteredCorners(const Grid& plane, int patchSize, int count) {
    std::vector<std::ptrdiff_t> corners(count);
    for (int n = 0; n < count; ++n) {
        corners[n] = (plane.rows() - patchSize - n % 5) * plane.stride() + plane.columns() - patchSize - n % 11;
    }
    return corners;
}

} // namespace

/// Compares each fast kernel with its plain version, on every instruction set of this processor.
class KernelsTest : public QObject {
    Q_OBJECT

    const CodingKernels& plainCoding_ = plainCodingKernels();
    const GroupKernels& plainGroups_ = plainGroupKernels();

    /// Calls `check(dictionary, block, correlations, steps)` at sizes that fit no vector.
    template <typename Check>
    void forEachCodingProblem(const Check& check) const {
        for (const auto& [dimension, atoms, steps, count] :
             {std::tuple(64, 63, 3, 48), {64, 256, 5, 47}, {25, 37, 7, 1}, {17, 3, 3, 19}, {169, 301, 12, 33}}) {
            const PackedDictionary dictionary = pack(randomDictionary(dimension, atoms, false, 1));
            SignalBlock block(dimension);
            block.count = count;
            block.vectors = randomGrid(blockSize, dimension);
            asMatrix(block.vectors).row(count / 2) *= count > 1 ? 0.0F : 1.0F;
            for (int n = 0; n < count; ++n) {
                block.energies[n] = asMatrix(block.vectors).row(n).squaredNorm();
            }
            Grid correlations(blockSize, atoms);
            plainCoding_.multiply(block.vectors, count, dictionary.columns, correlations);
            check(dictionary, block, correlations, steps);
        }
    }

    static void compareCodes(const SparseCodes& fast, const SparseCodes& plain, int count) {
        for (int n = 0; n < count; ++n) {
            QCOMPARE(fast.steps[n], plain.steps[n]);
            for (int step = 0; step < plain.steps[n]; ++step) {
                QCOMPARE(fast.atom(step, n), plain.atom(step, n));
                VERIFY_NEAR(fast.coefficients.row(step)[n], plain.coefficients.row(step)[n], 1e-4);
                VERIFY_NEAR(fast.correlations.row(step)[n], plain.correlations.row(step)[n], 0);
                VERIFY_NEAR(fast.residualEnergies.row(step)[n], plain.residualEnergies.row(step)[n], 1e-3);
            }
        }
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("instructionSet");
        for (const std::string& name : instructionSets()) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }

    void init() {
        QFETCH_GLOBAL(QString, instructionSet);
        useInstructionSet(instructionSet.toStdString());
        QCOMPARE(&codingKernels() == &plainCoding_, instructionSet == "SCALAR" || instructionSet == "EMU128");
    }

    void convolve() {
        for (const auto& [rows, columns, terms, radius] : {std::tuple(1, 1, 1, 0), {3, 5, 2, 16}, {20, 83, 5, 7}}) {
            const Grid plane = randomGrid(rows, columns);
            const EvenFilter filter{randomGrid(terms, radius + 1, 1), randomGrid(terms, radius + 1, 2)};
            Grid fast(rows, columns);
            Grid plain(rows, columns);
            filterKernels().convolve(plane, filter, rows / 2, rows, fast.row(0), fast.stride());
            plainFilterKernels().convolve(plane, filter, rows / 2, rows, plain.row(0), plain.stride());
            QCOMPARE_LT(largestGap(fast, plain), 1e-3);
        }
    }

    void sumSquares() {
        for (const auto& [rows, columns, side] : {std::tuple(1, 1, 1), {3, 5, 8}, {20, 83, 17}}) {
            Grid fast = randomGrid(rows, columns);
            Grid plain = fast;
            filterKernels().sumSquares(fast, side);
            plainFilterKernels().sumSquares(plain, side);
            QCOMPARE_LT(largestGap(fast, plain), 1e-4);
        }
    }

    void readLine() {
        const Grid plane = randomGrid(9, 70);
        Grid fast(1, 48);
        Grid plain(1, 48);
        filterKernels().readLine(plane.row(4) + 7, plane.stride() - 2, {4, 3, 2, 1}, plane.row(0), 48, fast.row(0));
        plainFilterKernels().readLine(plane.row(4) + 7, plane.stride() - 2, {4, 3, 2, 1}, plane.row(0), 48,
                                      plain.row(0));
        QCOMPARE_LT(largestGap(fast, plain), 1e-4);
    }

    void resample() {
        const Grid plane = randomGrid(20, 23);
        Grid places = randomGrid(1, 600);
        asMatrix(places) = 30 * asMatrix(places).array() + 10;
        places.row(0)[0] = places.row(0)[1] = 9;
        Grid fast(1, 300);
        Grid plain(1, 300);
        filterKernels().resample(plane, lanczos(), places.row(0), 300, fast.row(0));
        plainFilterKernels().resample(plane, lanczos(), places.row(0), 300, plain.row(0));
        QCOMPARE_LT(largestGap(fast, plain), 1e-5);
        QCOMPARE_LT(std::abs(fast.row(0)[0] - plane.row(9)[9]), 1e-6);
    }

    void fourier() {
        for (const int length : {2, 3, 4, 5, 8, 45, 50, 64, 360}) {
            ComplexGrid fast{randomGrid(length, 19), randomGrid(length, 19, 1)};
            ComplexGrid plain = fast;
            ComplexGrid spare = fast;
            filterKernels().fourier(fast, spare, rootsOfUnity(length));
            plainFilterKernels().fourier(plain, spare, rootsOfUnity(length));
            QCOMPARE_LT(largestGap(fast[0], plain[0]) + largestGap(fast[1], plain[1]), 1e-4);
        }
    }

    void multiplyAndTranspose() {
        for (const auto& [rows, depth, columns] : {std::tuple(1, 1, 1), {48, 64, 63}, {47, 25, 100}, {14, 7, 257}}) {
            const Grid left = randomGrid(rows, depth);
            const Grid right = randomGrid(depth, columns);
            Grid fast(rows, columns);
            Grid plain(rows, columns);
            codingKernels().multiply(left, rows, right, fast);
            plainCoding_.multiply(left, rows, right, plain);
            QCOMPARE_LT(largestGap(fast, plain), 1e-4F);

            fast = plain = Grid(columns, depth);
            groupKernels().transpose(right, fast);
            plainGroups_.transpose(right, plain);
            QCOMPARE(largestGap(fast, plain), 0.0F);

            fast = plain = Grid(1, columns);
            groupKernels().columnEnergies(right, fast);
            plainGroups_.columnEnergies(right, plain);
            QCOMPARE_LT(largestGap(fast, plain), 1e-4F);
        }
    }

    void cutAndAddPatches() {
        const Grid plane = randomGrid(23, 32);
        for (int side = minPatchSize; side <= maxPatchSize; ++side) {
            const int count = side % 2 == 0 ? blockSize : 21;
            const std::vector<std::ptrdiff_t> corners = scatteredCorners(plane, side, count);
            std::vector<PatchAt> patches(count);
            std::ranges::transform(corners, patches.begin(),
                                   [&](std::ptrdiff_t at) { return PatchAt{plane.row(0) + at, plane.stride()}; });
            SignalBlock fast(side * side);
            SignalBlock plain(side * side);
            codingKernels().cutPatches(patches, side, fast);
            plainCoding_.cutPatches(patches, side, plain);
            QCOMPARE_LT(largestGap(fast.vectors, plain.vectors, count), 1e-5F);
            VERIFY_NEAR(fast.means[count - 1], plain.means[count - 1], 1e-5);
            VERIFY_NEAR(fast.energies[count - 1], plain.energies[count - 1], 1e-3);

            Grid fastGroup(count, side * side);
            Grid plainGroup(count, side * side);
            groupKernels().cutGroup(plane, side, corners, fastGroup);
            plainGroups_.cutGroup(plane, side, corners, plainGroup);
            QCOMPARE_LT(largestGap(fastGroup, plainGroup), 1e-5F);

            Grid fastSums = plane;
            Grid plainSums = plane;
            codingKernels().addPatches(plainGroup, side, corners, plain.means, fastSums);
            plainCoding_.addPatches(plainGroup, side, corners, plain.means, plainSums);
            QCOMPARE_LT(largestGap(fastSums, plainSums), 1e-4F);
        }
    }

    void thresholdAndSumResiduals() {
        forEachCodingProblem(
            [&](const PackedDictionary& dictionary, SignalBlock block, const Grid& products, int steps) {
                SparseCodes fast(steps);
                SparseCodes plain(steps);
                codingKernels().threshold(products, block.count, dictionary.gram, fast);
                plainCoding_.threshold(products, block.count, dictionary.gram, plain);
                compareCodes(fast, plain, block.count);

                SignalBlock plainBlock = block;
                Grid fastSums = randomGrid(dictionary.atoms.rows(), dictionary.atoms.columns());
                Grid plainSums = fastSums;
                std::vector<float> fastWeights(dictionary.atoms.rows());
                std::vector<float> plainWeights = fastWeights;
                codingKernels().sumResiduals(block, plain, dictionary.atoms, fastSums, fastWeights);
                plainCoding_.sumResiduals(plainBlock, plain, dictionary.atoms, plainSums, plainWeights);
                QCOMPARE_LT(largestGap(fastSums, plainSums), 1e-4F);
                QCOMPARE_LT(largestGap(block.vectors, plainBlock.vectors, block.count), 1e-5F);
                QCOMPARE(fastWeights, plainWeights);
            });
    }

    void pursueAndSynthesise() {
        forEachCodingProblem(
            [&](const PackedDictionary& dictionary, const SignalBlock& block, const Grid& products, int steps) {
                for (const float target : {0.0F, 0.7F * static_cast<float>(block.vectors.columns())}) {
                    SparseCodes fast(steps);
                    SparseCodes plain(steps);
                    codingKernels().pursue(products, block, dictionary.gram, target, fast);
                    plainCoding_.pursue(products, block, dictionary.gram, target, plain);
                    compareCodes(fast, plain, block.count);

                    Grid fastSignals = block.vectors;
                    Grid plainSignals = block.vectors;
                    codingKernels().synthesise(plain, block.count, dictionary.atoms, fastSignals);
                    plainCoding_.synthesise(plain, block.count, dictionary.atoms, plainSignals);
                    QCOMPARE_LT(largestGap(fastSignals, plainSignals), 1e-5F);
                }
            });
    }

    void dependentAtomsDropOut() {
        const PackedDictionary dictionary = pack(Dictionary(2, {1, 0, -1, 0, 0, 1}));
        Grid correlations(blockSize, 3);
        asMatrix(correlations).row(0) << 2, -2, 1;
        SparseCodes fast(3);
        SparseCodes plain(3);
        codingKernels().threshold(correlations, 1, dictionary.gram, fast);
        plainCoding_.threshold(correlations, 1, dictionary.gram, plain);
        compareCodes(fast, plain, 1);
        QCOMPARE(fast.coefficients.row(1)[0], 0.0F);
    }

    void thresholdTellsTheLastBitAndTakesTheFirstOfEquals() {
        constexpr int atoms = 37;
        constexpr int steps = 4;
        const PackedDictionary dictionary = pack(randomDictionary(64, atoms, false, 1));
        Grid correlations = randomGrid(blockSize, atoms);
        const auto nearOne = [](float value) { return std::copysign(1 + std::round(4 * value) * 0x1p-23F, value); };
        asMatrix(correlations) = asMatrix(correlations).unaryExpr(nearOne);
        SparseCodes fast(steps);
        SparseCodes plain(steps);
        codingKernels().threshold(correlations, blockSize, dictionary.gram, fast);
        plainCoding_.threshold(correlations, blockSize, dictionary.gram, plain);
        compareCodes(fast, plain, blockSize);
    }

    void matchFindsTheNearestPatches() {
        // Whole numbers keep the distances exact, and so both versions break ties alike.
        Grid plane = randomGrid(80, 79);
        asMatrix(plane) = asMatrix(plane).array().round();
        for (const auto& [side, width, height, count] : {std::tuple(6, 64, 64, 64),
                                                         {7, 37, 35, 55},
                                                         {8, 72, 73, 1},
                                                         {11, 3, 5, 15},
                                                         {4, 17, 1, 9},
                                                         {5, 24, 24, 32}}) {
            const std::ptrdiff_t first = (81 - side - height) * plane.stride() + 80 - side - width;
            for (const auto& [searched, pull] : {std::pair(plane, 0.0F), {Grid(80, 79), 0}, {Grid(80, 79), 2}}) {
                for (const bool sampled : {false, true}) {
                    const SearchWindow window{
                        first + height / 2 * plane.stride() + width - 1, first, width, height, pull, sampled};
                    std::vector<std::ptrdiff_t> fast(count);
                    std::vector<std::ptrdiff_t> plain(count);
                    groupKernels().match(searched, side, window, fast);
                    plainGroups_.match(searched, side, window, plain);
                    QCOMPARE(fast, plain);
                    QCOMPARE(std::ranges::count(fast, window.reference), 1);
                }
            }
        }
    }

    void matchWeighsNearnessAgainstLikeness() {
        // Patches of a slope differ by the square of their distance down it.
        Grid slope(40, 40);
        asMatrix(slope).rowwise() = Eigen::RowVectorXf::LinSpaced(40, 0, 39);
        const std::ptrdiff_t middle = 15 * slope.stride() + 15;
        for (const auto& [pull, rows] : {std::pair(1.0F, 4), {25, 2}, {1000, 1}}) {
            std::vector<std::ptrdiff_t> fast(9);
            std::vector<std::ptrdiff_t> plain(9);
            groupKernels().match(slope, 6, {middle, 0, 31, 31, pull}, fast);
            plainGroups_.match(slope, 6, {middle, 0, 31, 31, pull}, plain);
            QCOMPARE(fast, plain);
            QCOMPARE(std::lround(static_cast<double>(fast.back() - middle) / slope.stride()), rows);
        }
    }

    void invertGram() {
        for (const auto& [count, dimension] : {std::pair(1, 36), {15, 49}, {48, 49}, {55, 36}, {64, 64}, {97, 81}}) {
            for (const float ridge : {1e-6F, 1.0F, 1e4F}) {
                const Grid group = randomGrid(count, dimension);
                Grid transposed(dimension, count);
                plainGroups_.transpose(group, transposed);
                Grid fast(count, count);
                Grid plain(count, count);
                groupKernels().invertGram(group, transposed, ridge, fast);
                plainGroups_.invertGram(group, transposed, ridge, plain);
                QCOMPARE_LT(largestGap(fast, plain), ridge < 1 ? 1e-5F : 1e-4F);
            }
        }
    }
};

QTEST_GUILESS_MAIN(KernelsTest)
#include "kernels_test.moc"
