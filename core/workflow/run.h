#pragma once

#include "core/sparse/decay.h"
#include "core/workflow/history.h"
#include "core/workflow/presets.h"

namespace patchlab {

/// Everything that decides a run's results, beside the image.
struct RunSettings {
    double addedSigma = 0; ///< Noise added to the image, with seed 0. The run sees only the noisy image.
    Recipe recipe;
    int depth = DecayOptions().depth;
    Method method = DenoiseOptions().method;

    bool operator==(const RunSettings&) const = default;
};

/// How well a dictionary codes the image.
struct Measurements {
    Decay decay;
    Decay dctDecay;
    double coherence = 0;
    double conditionNumber = 0;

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
    std::optional<Quality> quality; ///< Only where noise was added, so that there is a reference.

    bool operator==(const RunRecord&) const = default;
};

/// The steps of a run. `input` is the image with the run's noise added.
[[nodiscard]] Iterate learnForRun(const Image& input, const RunSettings& settings, const IterationObserver& observer,
                                  const Progress& progress);
[[nodiscard]] Measurements measureRun(const Image& input, const RunSettings& settings, const Dictionary& dictionary,
                                      const Progress& progress);
[[nodiscard]] DenoiseResult denoiseForRun(const Image& input, const RunSettings& settings, const Dictionary& dictionary,
                                          const Progress& progress);

/// For a reference of unknown range, the peak is its contrast.
[[nodiscard]] Quality qualityOf(const Image& reference, const Image& image, const Progress& progress);

} // namespace patchlab
