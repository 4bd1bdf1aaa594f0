#pragma once

#include "core/workflow/batch.h"
#include "ui/model/job_runner.h"

#include <QAbstractTableModel>

#include <map>

namespace patchlab::ui {

/// The files of a batch and how each has fared.
class BatchQueue : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { File, Status, Details, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Files and folders. A folder shows as its files.
    void add(const QStringList& paths);
    /// A file with options of its own, in place of the batch's.
    void add(const QString& path, const DenoiseOptions& options);
    void setRecursive(bool recursive);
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
    [[nodiscard]] QStringList filesOf(const QStringList& paths) const;
    void showRows(QStringList paths);
    [[nodiscard]] QString text(int row, int column) const;

    QStringList inputs_;
    std::map<std::filesystem::path, DenoiseOptions> ownOptions_;
    bool recursive_ = false;
    QStringList rows_;
    std::vector<FileReport> reports_; ///< Of the first rows.
    JobRunner jobs_;
};

} // namespace patchlab::ui
