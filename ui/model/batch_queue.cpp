#include "ui/model/batch_queue.h"

#include "core/support/error.h"
#include "ui/model/paths.h"

#include <QColor>
#include <QDir>

namespace patchlab::ui {

namespace {

QStringList filesOf(const QStringList& paths, bool recursive) {
    QStringList files;
    for (const QString& path : paths) {
        try {
            const std::filesystem::path input = toPath(path);
            BatchPlan plan{.items = {BatchItem{input}}};
            if (QFileInfo(path).isDir()) {
                plan = planBatch({.inputs = {input}, .output = input, .recursive = recursive, .overwrite = true});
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

std::optional<FileStamp> stampIfAny(const std::filesystem::path& file) {
    try {
        return stampOf(file);
    } catch (const FileError&) {
        return std::nullopt;
    }
}

} // namespace

BatchQueue::BatchQueue(Document& document) : shoot_(document.shoot()), options_(document.optionsByFile()) {
    connect(&document.edits(), &EditState::changed, this, [this, &document] {
        const std::scoped_lock lock(optionsMutex_);
        options_ = document.optionsByFile();
    });
    connect(&shoot_, &Shoot::marked, this, [this](const QString& path, Shoot::Marks marks) {
        if (marks.saved) {
            unsaved_.remove(path);
        } else {
            unsaved_.insert(path);
        }
        if (const auto row = static_cast<int>(rows_.indexOf(path)); row >= 0) {
            emit dataChanged(index(row, Status), index(row, Status));
        }
    });
    const QueueRecord stored = shoot_.queue();
    recursive_ = stored.recursive;
    std::ranges::transform(stored.inputs, std::back_inserter(inputs_), toQString);
    if (!empty()) {
        list();
    }
}

DenoiseOptions BatchQueue::optionsOf(const QString& path) const {
    std::unique_lock lock(optionsMutex_);
    const Document::OptionsByFile latest = options_;
    lock.unlock();
    return latest(path);
}

bool BatchQueue::isOutdated(int row) const {
    return reports_[row].status == FileStatus::Done && unsaved_.contains(rows_[row]);
}

void BatchQueue::store(const QStringList& inputs) {
    QueueRecord record{.recursive = recursive_};
    std::ranges::transform(inputs, std::back_inserter(record.inputs), toPath);
    shoot_.setQueue(record);
}

void BatchQueue::list() {
    listing_.start([this, inputs = inputs_, recursive = recursive_](const Job& job) {
        std::ignore = job.progress(tr("Listing the files"));
        job.post([this, files = filesOf(inputs, recursive)]() mutable {
            if (!jobs_.busy()) {
                showRows(files);
                return;
            }
            // The new ones wait for the next start.
            files.removeIf(
                [shown = QSet(rows_.begin(), rows_.end())](const QString& file) { return shown.contains(file); });
            beginResetModel();
            rows_ << files;
            waiting_ += QSet(files.begin(), files.end());
            endResetModel();
        });
    });
}

void BatchQueue::add(const QStringList& paths) {
    for (const QString& path : paths) {
        inputs_ << QFileInfo(path).absoluteFilePath();
    }
    inputs_.removeDuplicates();
    store(inputs_);
    list();
}

void BatchQueue::setRecursive(bool recursive) {
    recursive_ = recursive;
    add(QStringList());
}

void BatchQueue::clear() {
    jobs_.cancel();
    listing_.cancel();
    inputs_.clear();
    store(inputs_);
    showRows({});
}

void BatchQueue::showRows(QStringList paths) {
    beginResetModel();
    rows_ = std::move(paths);
    waiting_ = {rows_.begin(), rows_.end()};
    reports_.clear();
    endResetModel();
}

void BatchQueue::showReport(const FileReport& report) {
    waiting_.remove(toQString(report.input));
    unsaved_.remove(toQString(report.input)); // The shoot will say if it has changed meanwhile.
    reports_.push_back(report);
    const auto row = static_cast<int>(reports_.size()) - 1;
    emit dataChanged(index(row, Status), index(std::min(row + 1, rowCount() - 1), Details));
}

void BatchQueue::start(BatchLayout layout, Settings settings) {
    std::ranges::transform(inputs_, std::back_inserter(layout.inputs), toPath);
    listing_.cancel();
    store(inputs_);
    jobs_.start([this, layout, settings, inputs = inputs_](const Job& job) mutable {
        const Progress progress = job.progress(tr("Denoising the batch"));
        settings.denoise = PackedOptions(settings.denoise).withoutPlaces().unpacked();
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
        std::optional<FileStamp> stamp;
        plan.atTurn = [&](BatchItem& item) {
            stamp = stampIfAny(item.input);
            current = optionsOf(toQString(item.input));
            item.options = current == settings.denoise ? std::nullopt : std::optional(current);
        };
        const auto finished = [&](const FileReport& report) {
            job.post([this, report] { showReport(report); });
            if (report.status == FileStatus::Done && stamp) {
                shoot_.noteSaved(toQString(report.input), *stamp, current);
            }
        };
        const BatchResult result = runBatch(plan, settings, finished, progress);
        if (std::ranges::count(result.files, FileStatus::Failed, &FileReport::status) == 0) {
            job.post([this, inputs] { store(inputs_.mid(inputs.size())); });
        }
    });
}

QString BatchQueue::firstFolder() const {
    const QFileInfo first(inputs_.value(0));
    return first.isDir() ? first.filePath() : first.path();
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
    QStringList sentences{QString::fromStdString(outcomeOf(report, "under Noise"))};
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
