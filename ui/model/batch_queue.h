#pragma once

#include "core/workflow/batch.h"
#include "ui/model/job_runner.h"

#include <QAbstractTableModel>

namespace patchlab::ui {

/// The files of a batch and how each has fared.
class BatchQueue : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { File, Status, Details, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Files and folders. A folder shows as its files once the batch starts.
    void add(const QStringList& paths);
    void clear();
    /// `layout` says where the results go; its inputs are the queue's.
    void start(BatchLayout layout, const Settings& settings);

    /// Such as "12 done, 3 skipped, 1 failed"; empty before the first start.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QString pathAt(int row) const { return rows_.at(row); }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void showRows(QStringList paths);
    [[nodiscard]] QString text(int row, int column) const;

    QStringList inputs_;
    QStringList rows_;
    std::vector<FileReport> reports_; ///< Of the first rows.
    JobRunner jobs_;
};

} // namespace patchlab::ui
