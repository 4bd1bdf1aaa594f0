#pragma once

#include "core/workflow/batch.h"
#include "ui/model/document.h"

#include <QAbstractTableModel>

#include <mutex>

namespace patchlab::ui {

/// The files of a batch and how each has fared. Each is saved as it is set in the document when its turn comes.
class BatchQueue : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { File, Status, Details, ColumnCount };

    explicit BatchQueue(const Document& document);

    /// Files and folders. A folder shows as its files.
    void add(const QStringList& paths);
    void setRecursive(bool recursive);
    void clear();
    /// `layout` says where the results go; its inputs are the queue's. `settings` say how they are saved.
    void start(BatchLayout layout, Settings settings);

    /// Such as "12 done, 3 skipped, 1 failed"; empty before the first start.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QString pathAt(int row) const { return rows_.at(row); }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] DenoiseOptions optionsOf(const QString& path) const;
    [[nodiscard]] bool isOutdated(int row) const;
    [[nodiscard]] QStringList filesOf(const QStringList& paths) const;
    void showRows(QStringList paths);
    [[nodiscard]] QString text(int row, int column) const;

    QStringList inputs_;
    mutable std::mutex optionsMutex_; ///< The worker asks too.
    Document::OptionsByFile options_;
    bool recursive_ = false;
    QStringList rows_;
    std::vector<FileReport> reports_;  ///< Of the first rows.
    std::vector<DenoiseOptions> used_; ///< For each of those.
    JobRunner jobs_;
};

} // namespace patchlab::ui
