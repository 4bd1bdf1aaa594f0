#pragma once

#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/plane_view.h"
#include "ui/workspaces/theory/theory_page.h"

#include <QVariantAnimation>

namespace patchlab::ui {

/// ITKrM in two dimensions, a step at a time.
class PlanePage : public TheoryPage {
    Q_OBJECT

public:
    PlanePage();

    [[nodiscard]] QWidget* controls() const override { return controls_; }
    /// Steps until the atoms rest.
    void run() override;
    [[nodiscard]] Scene scene() const override { return scene_; }
    void stage(const Scene& staged) override;
    [[nodiscard]] Numbers numbers() const override;

private:
    void step();
    void showScene(const QString& event = {});

    PlaneScene scene_;
    int iteration_ = 0;
    PlaneView* view_;
    Sidebar* controls_;
    QComboBox* preset_;
    QLabel* point_;
    QCheckBox* replace_;
    QLabel* state_;
    QPushButton* play_;
    QVariantAnimation summing_;
};

} // namespace patchlab::ui
