#pragma once

#include "ui/views/controls.h"
#include "ui/views/heat_table.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// The errors of dictionaries that were learned on one picture and are tried on another.
class TransferPage : public QWidget {
    Q_OBJECT

public:
    TransferPage(Workspace& workspace, const Shell& shell, std::function<Recipe()> recipe);

    /// With the document's image, the samples and any that the user has added.
    void fill();

private:
    void showErrors();

    Shell shell_;
    std::function<Recipe()> recipe_;
    QStringList added_;
    QStringList names_;
    std::vector<std::vector<double>> errors_;
    HeatTable* table_;
    QLabel* note_;
    QPushButton* export_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
