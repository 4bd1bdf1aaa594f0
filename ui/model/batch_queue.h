#pragma once

#include "core/workflow/batch.h"
#include "ui/model/document.h"

#include <QAbstractTableModel>
#include <QSet>

#include <mutex>

namespace patchlab::ui {

/// The files of a batch and how each has fared. Each is saved as it is set in the document when its turn comes.
/// The shoot keeps the queue until a run has gone through it without a failure.
class BatchQueue : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { File, Status, Details, ColumnCount };

    explicit BatchQueue(Document& document);

    /// Files and folders. A folder shows as its files, a moment later.
    void add(const QStringList& paths);
    void setRecursive(bool recursive);
    void clear();
    /// `layout` says where the results go; its inputs are the queue's. `settings` say how they are saved.
    void start(BatchLayout layout, Settings settings);

    /// Such as "12 done, 3 skipped, 1 failed"; empty before the first start.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] bool empty() const { return inputs_.isEmpty(); }
    [[nodiscard]] bool recursive() const { return recursive_; }
    [[nodiscard]] QString firstFolder() const;
    [[nodiscard]] QString pathAt(int row) const { return rows_.at(row); }
    [[nodiscard]] bool isWaiting(const QString& path) const { return waiting_.contains(path); }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }
    [[nodiscard]] JobRunner& listing() { return listing_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] DenoiseOptions optionsOf(const QString& path) const;
    [[nodiscard]] bool isOutdated(int row) const;
    void store(const QStringList& inputs);
    void list();
    void showRows(QStringList paths);
    void showReport(const FileReport& report);
    [[nodiscard]] QString text(int row, int column) const;

    Shoot& shoot_;
    QStringList inputs_;
    mutable std::mutex optionsMutex_; ///< The worker asks too.
    Document::OptionsByFile options_;
    bool recursive_ = false;
    QStringList rows_;
    std::vector<FileReport> reports_; ///< Of the first rows.
    QSet<QString> waiting_;
    QSet<QString> unsaved_; ///< Those whose settings are not their latest result's.
    JobRunner listing_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
