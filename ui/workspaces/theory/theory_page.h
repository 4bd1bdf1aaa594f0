#pragma once

#include "core/workflow/lesson.h"
#include "ui/views/lesson_text.h"
#include "ui/views/plot.h"

#include <QVBoxLayout>
#include <QWidget>

namespace patchlab::ui {

/// One tab of Theory. It shows one kind of scene, and answers for the workspace while it is in front.
class TheoryPage : public QWidget {
    Q_OBJECT

public:
    /// For the workspace's column.
    [[nodiscard]] virtual QWidget* controls() const = 0;
    /// The user has chosen its tab.
    virtual void greet() {}
    virtual void run() = 0;
    [[nodiscard]] virtual Scene scene() const = 0;
    virtual void stage(const Scene& scene) = 0;
    [[nodiscard]] virtual Numbers numbers() const = 0;
    [[nodiscard]] virtual bool hasResults() const { return true; }
    [[nodiscard]] virtual const Plot* plot() const { return nullptr; }
    /// The calls that repeat what it shows, if there are any.
    [[nodiscard]] virtual std::string command() const { return {}; }
    [[nodiscard]] virtual bool settling() const { return false; }

signals:
    void resultsChanged();
    void numbersChanged();

protected:
    void setContents(QWidget* panels, QWidget* below = nullptr) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(2);
        column->addWidget(panels, 1);
        if (below != nullptr) {
            column->addWidget(below);
        }
    }
};

} // namespace patchlab::ui
