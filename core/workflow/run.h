#pragma once

#include "core/image/mask.h"
#include "core/sparse/decay.h"
#include "core/workflow/history.h"
#include "core/workflow/learning_curve.h"

namespace patchlab {

/// Everything that decides a run's results, beside the image.
struct RunSettings {
    double addedSigma = 0; ///< Noise added to the image, with seed 0. The run sees only the noisy image.
    Recipe recipe;
    int depth = DecayOptions().depth;
    Method method = Method::Sparse; ///< The group filter would hide what the dictionary is worth.
    Mask mask;                      ///< The pixels that the run does not see, and fills.
    double addedBlur = 0; ///< The deviation of a Gaussian blur that comes before the noise, and that the run undoes.

    /// There is then a clean picture to measure the result against.
    [[nodiscard]] bool damaged() const { return addedSigma > 0 || addedBlur > 0 || mask.any(); }

    bool operator==(const RunSettings&) const = default;
};

/// How well a dictionary codes the image.
struct Measurements {
    Decay decay;
    Decay dctDecay;
    double coherence = 0;
    double conditionNumber = 0;
    bool onNoisyImage = false;      ///< As in studies of format 1. Otherwise they are of the image without added noise.
    std::vector<double> atomShares; ///< Only for the denoising preset.

    /// The picture hardly uses it.
    [[nodiscard]] bool isIdle(int atom) const {
        constexpr double ofAnEvenShare = 0.05;
        return atom > 0 && atom < std::ssize(atomShares) && atomShares[atom] * atomShares.size() < ofAnEvenShare;
    }
    bool operator==(const Measurements&) const = default;
};

struct Quality {
    double psnr = 0;
    double ssim = 0;

    bool operator==(const Quality&) const = default;
};

/// Learning, measuring and denoising one image, as far as it has come.
struct RunRecord {
    std::string name;
    RunSettings settings;
    History history;
    double learningSeconds = 0;
    std::optional<Measurements> measurements;
    std::optional<Quality> quality; ///< Only where noise was added or pixels erased, so that there is a reference.
    std::vector<CurvePoint> curve;  ///< From iteration 0.
    bool ownName = false;           ///< The name stays, whatever other runs there are.

    /// Whether learning has not come to its end. Of a run that is over, that means it was cancelled.
    [[nodiscard]] bool unfinished() const {
        return history.empty() || history.latest().iteration < iterationsOf(settings.recipe);
    }

    bool operator==(const RunRecord&) const = default;
};

struct RunPicture {
    Image denoised; ///< Of signals, their reconstruction.
    std::optional<Quality> quality;
    double removedDeviation = 0;
};

/// Is told of a run as it goes. `begin` names a stage and gives the progress for it.
struct RunObserver {
    enum class Stage { Learning, Measuring, Denoising };

    std::function<Progress(Stage)> begin;
    CurveObserver iterated;
    std::function<void(const Measurements&)> measured;
};

/// An image, and the same with a run's noise added.
struct CleanAndNoisy {
    const Image& clean;
    const Image& noisy;
};

/// Does whatever the record lacks with the `patches`, and denoises the `picture`. They differ only for space-time
/// atoms, whose patches come from a volume.
/// @throws Cancelled
[[nodiscard]] RunPicture completeRun(CleanAndNoisy patches, CleanAndNoisy picture, const RunRecord& record,
                                     const RunObserver& observer);

/// What the run sees of a clean image, but for the gaps of its mask.
[[nodiscard]] Image withAddedDamage(const Image& clean, double sigma, double blur, const Progress& progress);

/// The steps of that.
[[nodiscard]] Iterate learnForRun(const Image& clean, const Image& input, const RunSettings& settings,
                                  const CurveObserver& observer, const Progress& progress);
[[nodiscard]] Recipe recipeOf(const RunSettings& settings);
[[nodiscard]] Decay decayIn(const Image& image, const Recipe& recipe, const Dictionary& dictionary,
                            const DecayOptions& options, const Progress& progress);
[[nodiscard]] Measurements measureRun(const Image& clean, const RunSettings& settings, const Dictionary& dictionary,
                                      const Progress& progress);
[[nodiscard]] RunPicture pictureForRun(const Image& clean, const Image& input, const RunSettings& settings,
                                       const Dictionary& dictionary, const Progress& progress);
[[nodiscard]] DenoiseOptions denoisingOf(const RunSettings& settings, const Dictionary& dictionary);

/// For a reference of unknown range, the peak is its contrast.
[[nodiscard]] Quality qualityOf(const Image& reference, const Image& image, const Progress& progress);

} // namespace patchlab
