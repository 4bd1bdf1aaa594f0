#pragma once

#include "ui/views/controls.h"
#include "ui/views/lesson_text.h"
#include "ui/views/panel.h"
#include "ui/views/plane_view.h"

#include <QVariantAnimation>

namespace patchlab::ui {

/// ITKrM in two dimensions, a step at a time.
class PlanePage : public Panel {
    Q_OBJECT

public:
    PlanePage();

    /// For the workspace's column.
    [[nodiscard]] Sidebar* controls() const { return controls_; }
    [[nodiscard]] const PlaneScene& scene() const { return scene_; }
    void stage(const PlaneScene& scene);
    /// Steps until the atoms rest.
    void play();
    [[nodiscard]] Numbers numbers() const;

signals:
    void changed();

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
