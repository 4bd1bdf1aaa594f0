#pragma once

#include "ui/views/controls.h"
#include "ui/views/plot_view.h"
#include "ui/workspaces/theory/theory_page.h"
#include "ui/workspaces/workspace.h"

#include <QLineEdit>

namespace patchlab::ui {

/// How often each coder finds a planted support, against its size.
class SupportsPage : public TheoryPage {
    Q_OBJECT

public:
    explicit SupportsPage(const Shell& shell);

    [[nodiscard]] QWidget* controls() const override { return controls_; }
    void greet() override;
    void run() override;
    [[nodiscard]] Scene scene() const override { return started_; }
    void stage(const Scene& staged) override;
    /// Such as "omp at 16".
    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] bool hasResults() const override { return !found_.found.empty(); }
    [[nodiscard]] const Plot* plot() const override { return &plot_->plot(); }
    [[nodiscard]] std::string command() const override;

private:
    void showOptions(const SupportOptions& options);
    void showResults(const SupportResults& results);

    Results& results_;
    MessageBar& messages_;
    SupportOptions started_;
    SupportResults found_;
    Panel* panel_;
    PlotView* plot_;
    Sidebar* controls_;
    QComboBox* truth_;
    QSpinBox* dimension_;
    QSpinBox* atoms_;
    QLineEdit* sparsities_;
    NumberBox* spread_;
    QSpinBox* trials_;
    QSpinBox* seed_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
