#pragma once

#include "ui/model/experiment.h"
#include "ui/workspaces/theory/theory_page.h"
#include "ui/workspaces/workspace.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace patchlab::ui {

/// Experiments that need no picture, each on a page of its own.
class TheoryWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit TheoryWorkspace(const Shell& shell);

    void run() override { page().run(); }
    [[nodiscard]] const Plot* plot() const override { return page().plot(); }
    [[nodiscard]] bool hasResults() const override { return page().hasResults(); }
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] bool hasCommand() const override { return hasResults() && !page().command().empty(); }
    [[nodiscard]] Numbers numbers() const override { return page().numbers(); }
    [[nodiscard]] bool settling() const override { return page().settling(); }
    void copyCommand() override;
    [[nodiscard]] Scene scene() const override { return page().scene(); }
    void stage(const Scene& staged) override;

    [[nodiscard]] Experiment& experiment() { return experiment_; }

private:
    [[nodiscard]] TheoryPage& page() const { return *static_cast<TheoryPage*>(pages_->currentWidget()); }
    void addPage(TheoryPage* page, QToolButton* tab);
    void turnTo(int index);

    Experiment experiment_;
    QButtonGroup* tabs_;
    QHBoxLayout* tabRow_;
    QStackedWidget* pages_;
    QStackedWidget* sidebars_;
};

} // namespace patchlab::ui
