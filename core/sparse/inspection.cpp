#include "core/sparse/inspection.h"

#include "core/image/gaps.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/coders.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

PatchFit fitOf(const SparseFit& fit, const Eigen::MatrixXf& atoms, const Eigen::VectorXf& patch,
               const Eigen::VectorXf& known) {
    const Eigen::VectorXf x = fit.coefficients.cast<float>();
    const Eigen::VectorXf approximation = atoms(Eigen::indexing::all, fit.atoms) * x;
    const Eigen::VectorXf residual = known.cwiseProduct(patch - approximation);
    const double norm = std::max<double>(patch.stableNorm(), DBL_MIN);
    const Eigen::VectorXd relative = x.cast<double>() / norm;
    return {fit.atoms,
            {relative.begin(), relative.end()},
            {approximation.begin(), approximation.end()},
            {residual.begin(), residual.end()},
            residual.stableNorm() / norm};
}

void addFits(const Eigen::MatrixXf& atoms, const Eigen::VectorXf& patch, const Eigen::VectorXf& known, int steps,
             PatchStory& story) {
    const Eigen::MatrixXd seen = (known.asDiagonal() * atoms).cast<double>();
    const Eigen::VectorXd correlations = seen.transpose() * patch.cast<double>();
    const auto gram = seen.transpose().lazyProduct(seen);
    for (const auto& [coder, fits] : {std::pair(Coder::Omp, &story.pursuit),
                                      {Coder::Thresholding, &story.thresholding},
                                      {Coder::Lasso, &story.lasso}}) {
        for (int depth = 0; depth <= steps; ++depth) {
            fits->push_back(
                fitOf(sparseFit(coder, correlations, patch.cast<double>().squaredNorm(), gram, depth, negligibleEnergy),
                      atoms, patch, known));
        }
    }
}

/// Codes by OMP the patches of a strip, as high as a patch, that start at `columns`. Calls `visit(first, block,
/// codes)`.
template <typename Visit>
void codeStrip(const Grid& strip, std::span<const int> columns, const PackedDictionary& dictionary, int steps,
               const Visit& visit) {
    BlockCoder coder(dictionary, steps);
    const PatchShape shape = *shapeWith(dictionary.atoms.columns());
    SignalBlock block(shape.dimension());
    for (std::size_t first = 0; first < columns.size(); first += blockSize) {
        std::vector<PatchAt> patches;
        for (const int x : columns.subspan(first, std::min<std::size_t>(blockSize, columns.size() - first))) {
            patches.push_back(shape.at(strip, x, 0));
        }
        cutPatches(patches, shape, block);
        visit(static_cast<int>(first), block, coder.pursue(block));
    }
}

/// The corners of `count` patches along an axis of `length`. One that would stick out moves back inside.
std::vector<int> cornersAlong(int length, int patchSize, int step, int count) {
    std::vector<int> corners(count);
    for (int i = 0; i < count; ++i) {
        corners[i] = std::min(i * step, length - patchSize);
    }
    return corners;
}

} // namespace

PatchStory explainPatch(const Image& image, const Dictionary& dictionary, int x, int y, int steps) {
    const PatchShape shape = requireShape(dictionary);
    const int side = shape.side;
    const Region region{std::max(0, std::min(x - side / 2, image.width() - side)),
                        std::max(0, std::min(y - side / 2, image.height() - side)), side, side};
    const Image cut = image.cropped(region);
    const Grid plane = planesOfDepth(cut, cut.bounds(), shape.depth).front();
    SignalBlock block(shape.dimension());
    cutPatches(std::array{shape.at(plane, 0, 0)}, shape, block);
    Eigen::VectorXf patch = Eigen::Map<Eigen::VectorXf>(block.vectors.row(0), shape.dimension());
    Eigen::MatrixXf atoms = asMatrix(dictionary);
    const cv::Mat1b gaps = gapsOf(cut, cut.bounds());
    const Eigen::VectorXf known = Eigen::VectorXf::NullaryExpr(
        shape.dimension(), [&](Eigen::Index i) { return gaps(static_cast<int>(i) / shape.depth) == 0 ? 1.0F : 0.0F; });
    if (known.minCoeff() == 0) {
        // The mean and the atoms' norms are those of the known pixels, and the fit extends to the others.
        const Eigen::VectorXf averaging = known / std::max(1.0F, known.sum());
        const float shift = averaging.dot(patch);
        patch = known.array() * (patch.array() - shift);
        block.means[0] += shift;
        atoms.rowwise() -= (averaging.transpose() * atoms).eval();
        atoms.array().rowwise() *=
            (known.transpose() * atoms.cwiseAbs2()).cwiseMax(dependenceThreshold).array().rsqrt().eval();
    }
    PatchStory story{region, block.means[0], {patch.begin(), patch.end()}, patch.cwiseAbs().maxCoeff()};
    addFits(atoms, patch, known, steps, story);
    return story;
}

PatchStory explainSignal(const Image& rows, const Dictionary& dictionary, int x, int y, int steps) {
    const int length = dictionary.dimension();
    const Region region{std::max(0, std::min(x - length / 2, rows.width() - length)),
                        std::clamp(y, 0, rows.height() - 1), length, 1};
    const Eigen::VectorXf signal = Eigen::VectorXf::Map(rows.cropped(region).samples().data(), length);
    PatchStory story{region, 0, {signal.begin(), signal.end()}, signal.cwiseAbs().maxCoeff()};
    addFits(asMatrix(dictionary), signal, Eigen::VectorXf::Ones(length), steps, story);
    return story;
}

Region busiestPatch(const Image& image) {
    constexpr int places = 12;
    const cv::Size size(std::min(8, image.width()), std::min(8, image.height()));
    std::pair<double, Region> best{-1, {}};
    for (int place = 0; place < places * places; ++place) {
        const auto [row, column] = std::div(place, places);
        const Region patch{(image.width() - size.width) * (column + 1) / (places + 1),
                           (image.height() - size.height) * (row + 1) / (places + 1), size.width, size.height};
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(asMat(brightnessPlanes(image, patch).front()), mean, deviation);
        best = deviation[0] > best.first ? std::pair(deviation[0], patch) : best;
    }
    return best.second;
}

AtomPortrait portrayAtom(const Dictionary& dictionary, int atom) {
    constexpr int size = 32;
    const PatchShape shape = requireShape(dictionary);
    const int side = shape.side;
    cv::Mat2f wave = cv::Mat2f::zeros(size, size);
    for (int value = 0; value < shape.dimension(); ++value) {
        const int i = value / shape.depth;
        // Alternating signs move frequency zero to the middle.
        wave(i / side, i % side)[0] += dictionary.atom(atom)[value] * ((i / side + i % side) % 2 == 0 ? 1.0F : -1.0F);
    }
    cv::dft(wave, wave);
    AtomPortrait portrait;
    for (const cv::Vec2f& value : wave) {
        portrait.spectrum.push_back(static_cast<float>(cv::norm(value)));
    }
    cv::normalize(portrait.spectrum, portrait.spectrum, 1, 0, cv::NORM_INF);
    Eigen::VectorXf overlaps = (asMatrix(dictionary).transpose() * asMatrix(dictionary).col(atom)).cwiseAbs();
    overlaps[atom] = -1;
    portrait.overlap = overlaps.maxCoeff(&portrait.nearest);
    return portrait;
}

AtomUse findAtomUse(const Image& image, const Dictionary& dictionary, int atom, int sparsity,
                    const Progress& progress) {
    constexpr double mostPatches = 300'000;
    const PatchShape shape = requireShape(dictionary);
    const int side = shape.side;
    const auto step = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(image.pixelCount()) / mostPatches)));
    Image map((image.width() - side) / step + 1, (image.height() - side) / step + 1);
    const std::vector<int> columns = cornersAlong(image.width(), side, step, map.width());
    const PackedDictionary packed = pack(dictionary);
    parallelFor(map.height(), progress, [&](int row) {
        const Grid strip = planesOfDepth(image, {0, row * step, image.width(), side}, shape.depth).front();
        codeStrip(strip, columns, packed, sparsity, [&](int first, const SignalBlock& block, const SparseCodes& codes) {
            for (int n = 0; n < block.count; ++n) {
                for (int chosen = 0; chosen < codes.steps[n]; ++chosen) {
                    if (codes.atom(chosen, n) == atom) {
                        map.at(first + n, row) = std::abs(codes.coefficients.row(chosen)[n]);
                    }
                }
            }
        });
    });
    std::vector<float> sizes;
    std::ranges::copy_if(map.samples(), std::back_inserter(sizes), [](float size) { return size > 0; });
    if (!sizes.empty()) {
        // In a noisy image nearly all uses fit noise, so only the top percentile shows how large a real one is.
        const auto large = sizes.begin() + std::ssize(sizes) * 99 / 100;
        std::ranges::nth_element(sizes, large);
        std::ranges::transform(map.samples(), map.samples().begin(),
                               [&](float size) { return std::min(1.0F, size / *large); });
    }
    cv::dilate(asMat(map, 0), asMat(map, 0), cv::Mat()); // A lone patch would vanish at small zooms.
    return {std::ssize(sizes), std::ssize(map.samples()), step, std::move(map)};
}

std::vector<double> atomShares(const Image& image, const Dictionary& dictionary, int sparsity,
                               const Progress& progress) {
    constexpr int enoughPatches = 50'000;
    const PatchShape shape = requireShape(dictionary);
    std::vector<Grid> planes;
    for (const Region& region : sampleRegions(image)) {
        std::ranges::move(planesOfDepth(image, region, shape.depth), std::back_inserter(planes));
    }
    const PatchSource patches(std::move(planes), shape, enoughPatches, 0);
    const PackedDictionary packed = pack(dictionary);
    Eigen::ArrayXd total = Eigen::ArrayXd::Zero(dictionary.atomCount());
    parallelReduce(patches.chunkCount(), progress, [&](int chunk) -> Merge {
        Eigen::ArrayXd energies = Eigen::ArrayXd::Zero(dictionary.atomCount());
        BlockCoder coder(packed, sparsity);
        patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            const SparseCodes& codes = coder.pursue(block);
            for (int n = 0; n < block.count; ++n) {
                for (int step = 0; step < codes.steps[n]; ++step) {
                    energies[codes.atom(step, n)] += std::pow(codes.coefficients.row(step)[n], 2);
                }
            }
        });
        return [&total, energies] { total += energies; };
    });
    total /= std::max(total.sum(), std::numeric_limits<double>::min());
    return {total.begin(), total.end()};
}

Image rebuildImage(const Image& image, const Dictionary& dictionary, int atoms, const Progress& progress) {
    const PatchShape shape = requireShape(dictionary);
    const int side = shape.side;
    const std::vector<int> columns = cornersAlong(image.width(), side, side, divideRoundingUp(image.width(), side));
    const std::vector<int> rows = cornersAlong(image.height(), side, side, divideRoundingUp(image.height(), side));
    const PackedDictionary packed = pack(dictionary);
    Image rebuilt = image;
    parallelFor(static_cast<int>(rows.size()), progress, [&](int row) {
        const Region region{0, rows[row], image.width(), side};
        for (int channel = 0; channel < (shape.depth > 1 ? 1 : image.pictureChannels()); ++channel) {
            const Grid strip = shape.depth > 1 ? planesOfDepth(image, region, shape.depth).front()
                                               : finitePlane(image, channel, region);
            codeStrip(strip, columns, packed, std::max(1, atoms),
                      [&](int first, SignalBlock& block, const SparseCodes& codes) {
                          codingKernels().synthesise(codes, block.count, packed.atoms, block.vectors);
                          for (int n = 0; n < block.count; ++n) {
                              for (int i = (row * side - rows[row]) * side; i < side * side; ++i) {
                                  for (int layer = 0; layer < std::min(shape.depth, image.pictureChannels()); ++layer) {
                                      rebuilt.at(columns[first + n] + i % side, rows[row] + i / side, channel + layer) =
                                          block.means[n] +
                                          (atoms > 0 ? block.vectors.row(n)[i * shape.depth + layer] : 0);
                                  }
                              }
                          }
                      });
        }
    });
    if (shape.depth == PatchShape::frames) {
        Image middle(image.width(), image.height(), 1, image.info());
        std::ranges::copy(rebuilt.plane(shape.depth / 2), middle.plane(0).begin());
        return middle;
    }
    return rebuilt;
}

} // namespace patchlab
