#pragma once

#include "core/workflow/lesson.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

class Lesson;
class MainWindow;

/// A lesson's steps, one at a time, each with a button that sets the window up for it.
class LessonBar : public QWidget {
    Q_OBJECT

public:
    explicit LessonBar(MainWindow& window);

    void showBuiltIn();
    void setUp();
    /// Asks for a title and a caption, and adds what the window shows after the current step.
    void capture();
    /// Puts what the window shows in the current step's place, with the same words.
    void recapture();
    void reword();

private:
    void refresh();
    /// Says why, if the window's state cannot be kept.
    [[nodiscard]] std::optional<LessonStep> shownStep() const;
    void askForWords(const LessonStep& step, void (Lesson::*apply)(LessonStep));

    MainWindow& window_;
    Lesson& lesson_;
    QLabel* title_;
    QLabel* text_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace patchlab::ui
