#include "ui/model/transfer_question.h"

#include "core/workflow/transfer.h"
#include "ui/model/paths.h"

namespace patchlab::ui {

TransferQuestion::TransferQuestion(const Source& source, const SampleSources& samples, const QStringList& added,
                                   Recipe wanted)
    : open(SourceKey::of(source)), recipe(std::move(wanted)) {
    std::ranges::transform(findSamples(samples), std::back_inserter(others), &QFileInfo::absoluteFilePath);
    others << added;
    others.removeDuplicates();
    others.removeAll(source.path);
    for (const QString& path : QStringList(source.picture ? 1 : 0, source.name) + others) {
        names << QFileInfo(path).completeBaseName();
    }
}

TransferQuestion::Errors TransferQuestion::answer(const Picture& own,
                                                  const std::function<void(const std::vector<double>&)>& row,
                                                  const Progress& progress) const {
    std::vector<Image> pictures;
    if (own) {
        pictures.push_back(own->image());
    }
    std::ranges::transform(others, std::back_inserter(pictures),
                           [](const QString& path) { return readImage(toPath(path)); });
    Errors errors;
    measureTransfer(pictures, recipe, [&](const std::vector<double>& one) { row(errors.emplace_back(one)); }, progress);
    return errors;
}

} // namespace patchlab::ui
