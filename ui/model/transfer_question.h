#pragma once

#include "core/workflow/presets.h"
#include "ui/model/samples.h"
#include "ui/model/source.h"

namespace patchlab::ui {

/// How do dictionaries that were learned on the open picture and on others do on all of them?
struct TransferQuestion {
    using Errors = std::vector<std::vector<double>>;

    /// The others are the samples, and those that were `added`.
    TransferQuestion(const Source& source, const SampleSources& samples, const QStringList& added, Recipe wanted);

    /// On a worker thread. `own` is the source's picture, and `row` gets each row as it comes.
    [[nodiscard]] Errors answer(const Picture& own, const std::function<void(const std::vector<double>&)>& row,
                                const Progress& progress) const;

    bool operator==(const TransferQuestion&) const = default;

    SourceKey open;
    QStringList others;
    QStringList names;
    Recipe recipe;
};

} // namespace patchlab::ui
