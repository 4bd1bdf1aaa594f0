#pragma once

#include "ui/lessons/lesson_column.h"
#include "ui/model/rehearsal.h"

namespace patchlab::ui {

class MainWindow;

/// Gives a lesson in the window, and takes down new steps. A step's words and its view change together.
class Teacher : public QObject {
    Q_OBJECT

public:
    explicit Teacher(MainWindow& window);

    /// From 1. Goes on where the user was, if that was in this one.
    void giveBuiltIn(int number);
    /// Opens the step's picture first, which the user may refuse.
    void give(int step);
    void stop();
    /// Asks for the words, and adds what the window shows after the current step.
    void capture();
    /// Puts what the window shows in the current step's place, with the same words.
    void recapture();
    void reword();
    /// Shows the current step's panels alone, or all of them with their controls.
    void applyFocus();

    [[nodiscard]] bool teaching() const { return teaching_; }
    [[nodiscard]] LessonColumn& column() const { return *column_; }
    [[nodiscard]] QToolButton& allControls() const { return *allControls_; }
    [[nodiscard]] const Rehearsal& rehearsal() const { return rehearsal_; }
    /// The page's maker shows all steps at once, and has nothing to prepare.
    void setRehearsing(bool rehearsing) { rehearsing_ = rehearsing; }
    void quoteNumbers();

private:
    void stage(int index);
    void rehearseIfIdle();
    void keep(void (Lesson::*apply)(LessonStep), const LessonStep& step);
    /// Says why, if the window's state cannot be kept.
    [[nodiscard]] std::optional<Scene> shownScene() const;

    MainWindow& window_;
    Lesson& lesson_;
    LessonColumn* column_;
    QToolButton* allControls_;
    Rehearsal rehearsal_;
    std::optional<int> awaited_; ///< The step whose picture is being opened.
    bool teaching_ = false;
    bool rehearsing_ = true;
    bool rehearsalDue_ = false;
};

} // namespace patchlab::ui
