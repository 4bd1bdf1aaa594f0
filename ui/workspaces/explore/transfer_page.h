#pragma once

#include "ui/views/controls.h"
#include "ui/views/heat_table.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// The errors of dictionaries that were learned on one picture and are tried on another.
class TransferPage : public QWidget {
    Q_OBJECT

public:
    TransferPage(const Shell& shell, std::function<Recipe()> recipe);

    /// With the document's image, the samples and any that the user has added. `known` results may serve.
    void fill(bool known = false);
    /// Such as "camera on coffee", and "DCT on coffee".
    [[nodiscard]] Numbers numbers() const;

signals:
    void changed();

private:
    void showErrors();
    [[nodiscard]] std::string csv() const;

    Shell shell_;
    std::function<Recipe()> recipe_;
    QStringList added_;
    QStringList names_;
    TransferQuestion::Errors errors_;
    HeatTable* table_;
    QLabel* note_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
