#include "ui/workspaces/explore/explore_numbers.h"

#include "ui/workspaces/captions.h"

namespace patchlab::ui {
namespace {

Numbers numbersOfRun(const Run& run, const Timeline& timeline, const Moment& moment) {
    const RunRecord& record = run.record;
    const Iterate* shown = timeline.shownIterate(run);
    const RunResult* result = moment.resultOf(run);
    const Decay* decay = moment.decayOf(run);
    const auto errorAt = [&](int iteration) {
        return iteration < std::ssize(record.curve) ? QString::number(record.curve[iteration].error, 'f', 3)
                                                    : unknownNumber();
    };
    const auto leftIn = [&](const Decay& one) {
        return percentText(one.residuals.at(std::min<std::size_t>(shown->sparsity, one.residuals.size()) - 1));
    };
    return {{"K", shown != nullptr ? QString::number(shown->dictionary.atomCount()) : unknownNumber()},
            {"S", shown != nullptr ? QString::number(shown->sparsity) : unknownNumber()},
            {"first error", errorAt(0)},
            {"error", errorAt(shown != nullptr ? shown->iteration : 0)},
            {"seconds", record.measurements ? QString::number(record.learningSeconds, 'f', 2) : unknownNumber()},
            {"residual", decay != nullptr ? leftIn(*decay) : unknownNumber()},
            {"DCT residual", record.measurements ? leftIn(record.measurements->dctDecay) : unknownNumber()},
            {"PSNR", decibelsText(result != nullptr ? result->quality : std::nullopt)}};
}

} // namespace

Numbers runNumbers(const Document& document, const RunList& runs, const Timeline& timeline, const Moment& moment) {
    const Document::Input& input = document.input();
    Numbers all{{"iteration", QString::number(timeline.position())},
                {"sigma", QString::number(input.added.sigma)},
                {"noisy PSNR", decibelsText(input.quality)},
                {"missing",
                 percentText(1.0 * input.mask.missingCount() / std::max<std::size_t>(1, input.mask.flags().size()))}};
    for (int number = 1; const Run& run : runs.runs()) {
        const Numbers own = numbersOfRun(run, timeline, moment);
        for (const auto& [name, value] : own.asKeyValueRange()) {
            all[QString("%1 %2").arg(name).arg(number)] = value;
        }
        if (++number; &run == runs.selected()) {
            all.insert(own);
        }
    }
    return all;
}

Numbers inspectionNumbers(const Inspector& inspector, int patchAtoms) {
    const std::optional<PatchStory>& story = inspector.story();
    const auto leftBy = [&](std::vector<PatchFit> PatchStory::* coder) {
        return story ? percentText(((*story).*coder).at(patchAtoms).error) : unknownNumber();
    };
    const AtomUpdate* update = inspector.update().get();
    return {{"patch atoms", atomCountText(patchAtoms)},
            {"picture atoms", inspector.rebuilt() ? atomCountText(inspector.rebuiltAtoms()) : unknownNumber()},
            {"left by OMP", leftBy(&PatchStory::pursuit)},
            {"left by thresholding", leftBy(&PatchStory::thresholding)},
            {"left by LASSO", leftBy(&PatchStory::lasso)},
            {"choosers", update != nullptr ? QString("%L1").arg(update->choosers) : unknownNumber()},
            {"turn", update != nullptr ? QString("%1°").arg(update->degrees, 0, 'f', 1) : unknownNumber()}};
}

} // namespace patchlab::ui
