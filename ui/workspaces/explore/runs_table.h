#pragma once

#include "ui/model/run_list.h"

#include <QTreeWidget>

namespace patchlab::ui {

/// The runs' figures side by side. A row's check box pins its run, and choosing a row selects it.
class RunsTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit RunsTable(RunList& runs);

    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 4 * fontMetrics().height()}; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

private:
    void refresh();

    RunList& runs_;
};

} // namespace patchlab::ui
