#include "ui/model/batch_queue.h"

#include "core/support/error.h"
#include "ui/model/paths.h"

#include <QColor>
#include <QDir>

namespace patchlab::ui {

BatchQueue::BatchQueue(const Document& document) : options_(document.optionsByFile()) {
    connect(&document, &Document::optionsChanged, this, [this, &document] {
        {
            const std::scoped_lock lock(optionsMutex_);
            options_ = document.optionsByFile();
        }
        if (!reports_.empty()) {
            emit dataChanged(index(0, Status), index(static_cast<int>(reports_.size()) - 1, Status));
        }
    });
}

DenoiseOptions BatchQueue::optionsOf(const QString& path) const {
    std::unique_lock lock(optionsMutex_);
    const Document::OptionsByFile latest = options_;
    lock.unlock();
    return latest(path);
}

bool BatchQueue::isOutdated(int row) const {
    return reports_[row].status == FileStatus::Done && used_[row] != optionsOf(rows_[row]);
}

QStringList BatchQueue::filesOf(const QStringList& paths) const {
    QStringList files;
    for (const QString& path : paths) {
        try {
            const std::filesystem::path input = toPath(path);
            BatchPlan plan{.items = {BatchItem{input}}};
            if (QFileInfo(path).isDir()) {
                plan = planBatch({.inputs = {input}, .output = input, .recursive = recursive_, .overwrite = true});
            }
            for (const BatchItem& item : plan.items) {
                files << toQString(item.input);
            }
        } catch (const Error&) {
            files << path; // Starting says what is wrong with it.
        }
    }
    files.removeDuplicates();
    return files;
}

void BatchQueue::add(const QStringList& paths) {
    inputs_ << paths;
    inputs_.removeDuplicates();
    if (const QStringList files = jobs_.busy() ? filesOf(paths) : QStringList();
        !files.isEmpty()) { // They wait for the next start.
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(files.size()) - 1);
        rows_ << files;
        endInsertRows();
    } else if (!jobs_.busy()) {
        showRows(filesOf(inputs_));
    }
}

void BatchQueue::setRecursive(bool recursive) {
    recursive_ = recursive;
    add(QStringList());
}

void BatchQueue::clear() {
    jobs_.cancel();
    inputs_.clear();
    showRows({});
}

void BatchQueue::showRows(QStringList paths) {
    beginResetModel();
    rows_ = std::move(paths);
    reports_.clear();
    used_.clear();
    endResetModel();
}

void BatchQueue::start(BatchLayout layout, Settings settings) {
    settings.denoise.mask = {};
    settings.denoise.noiseRegion.reset();
    std::ranges::transform(inputs_, std::back_inserter(layout.inputs), toPath);
    jobs_.start([this, layout, settings](const Job& job) {
        const Progress progress = job.progress(tr("Denoising the batch"));
        BatchPlan plan = planBatch(layout);
        QStringList files;
        for (BatchItem& item : plan.items) {
            if (std::error_code absent;
                layout.overwrite && std::filesystem::equivalent(item.input, item.output, absent)) {
                item.refusal =
                    tr("The result would replace the input; choose another folder or a suffix.").toStdString();
            }
            files << toQString(item.input);
        }
        job.post([this, files] { showRows(files); });
        DenoiseOptions current;
        plan.atTurn = [&](BatchItem& item) {
            current = optionsOf(toQString(item.input));
            item.options = current == settings.denoise ? std::nullopt : std::optional(current);
        };
        const auto finished = [&](const FileReport& report) {
            job.post([this, report, current] {
                reports_.push_back(report);
                used_.push_back(current);
                emit dataChanged(index(0, Status), index(rowCount() - 1, Details));
            });
        };
        std::ignore = runBatch(plan, settings, finished, progress);
    });
}

QString BatchQueue::summary() const {
    return reports_.empty() ? QString() : QString::fromStdString(summaryOf(reports_));
}

int BatchQueue::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QString BatchQueue::text(int row, int column) const {
    if (column == File) {
        return QDir(rows_[row]).dirName();
    }
    if (row >= std::ssize(reports_)) {
        return column != Status                              ? QString()
               : jobs_.busy() && row == std::ssize(reports_) ? tr("Working…")
                                                             : tr("Waiting");
    }
    const FileReport& report = reports_[row];
    if (column == Status) {
        return isOutdated(row)
                   ? tr("Changed since")
                   : std::array{tr("Done"), tr("Skipped"), tr("Failed")}.at(static_cast<int>(report.status));
    }
    QStringList sentences{QString::fromStdString(outcomeOf(report))};
    std::ranges::transform(report.outcome.warnings, std::back_inserter(sentences), QString::fromStdString);
    return sentences.join('\n');
}

QVariant BatchQueue::data(const QModelIndex& index, int role) const {
    const int row = index.row();
    if (role == Qt::DisplayRole) {
        return text(row, index.column());
    }
    if (role == Qt::ToolTipRole) {
        return "<p>" + (index.column() == File ? rows_[row] : text(row, Details)).toHtmlEscaped() + "</p>";
    }
    if (role == Qt::DecorationRole && index.column() == Status && row < std::ssize(reports_)) {
        const bool warned = !reports_[row].outcome.warnings.empty() || isOutdated(row);
        return QColor(std::array<QRgb, 3>{warned ? 0xe69f00U : 0x009e73U, 0x9aa1ab, 0xd55e00}.at(
            static_cast<int>(reports_[row].status)));
    }
    return {};
}

QVariant BatchQueue::headerData(int section, Qt::Orientation orientation, int role) const {
    return role == Qt::DisplayRole && orientation == Qt::Horizontal
               ? QVariant(std::array{tr("File"), tr("Status"), tr("Details")}.at(section))
               : QVariant();
}

} // namespace patchlab::ui
